package io.redisha.engine.command;

final class LcsCommand {
    private LcsCommand() {}

    static void register(CommandTable table) {}
}
