package io.redisha.engine.command;

/** The commands that need nothing but the keyspace. */
public final class DataCommands {
    private DataCommands() {}

    public static void register(CommandTable table) {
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
    }
}
