package io.redisha.engine.command;

final class KeyCommands {
    private KeyCommands() {}

    static void register(CommandTable table) {}
}
