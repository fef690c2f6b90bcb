package io.redisha.engine.command;

final class SortedSetCommands {
    private SortedSetCommands() {}

    static void register(CommandTable table) {}
}
