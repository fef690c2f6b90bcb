package io.redisha.engine.command;

final class SetCommands {
    private SetCommands() {}

    static void register(CommandTable table) {}
}
