package io.redisha.engine.command;

import io.redisha.engine.config.TypeSettings;

/** The commands that need nothing but the keyspace. */
public final class DataCommands {
    private DataCommands() {}

    public static void register(CommandTable table, TypeSettings settings) {
        KeyCommands.register(table);
        KeySearchCommands.register(table);
        ExpiryCommands.register(table);
        DatabaseCommands.register(table);
        StringCommands.register(table);
        CounterCommands.register(table);
        NewerMasterCommands.register(table);
        ListCommands.register(table);
        SetCommands.register(table);
        SortedSetCommands.register(table);
        HashCommands.register(table);
        BlockingPops.register(table);
        StreamCommands.register(table, settings);
        BitCommands.register(table);
        HyperLogLogCommands.register(table, settings);
        GeoCommands.register(table);
        SortCommand.register(table);
        LcsCommand.register(table);
    }
}
