package io.redisha.engine.command;

final class BitCommands {
    private BitCommands() {}

    static void register(CommandTable table) {}
}
