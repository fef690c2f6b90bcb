package io.redisha.engine.command;

final class StringCommands {
    private StringCommands() {}

    static void register(CommandTable table) {}
}
