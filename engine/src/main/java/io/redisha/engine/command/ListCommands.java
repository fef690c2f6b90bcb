package io.redisha.engine.command;

final class ListCommands {
    private ListCommands() {}

    static void register(CommandTable table) {}
}
