package io.redisha.engine.command;

final class SortCommand {
    private SortCommand() {}

    static void register(CommandTable table) {}
}
