package io.redisha.engine.command;

final class HashCommands {
    private HashCommands() {}

    static void register(CommandTable table) {}
}
