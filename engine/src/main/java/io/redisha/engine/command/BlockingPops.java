package io.redisha.engine.command;

final class BlockingPops {
    private BlockingPops() {}

    static void register(CommandTable table) {}
}
