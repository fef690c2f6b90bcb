package io.redisha.engine.command;

import io.redisha.engine.config.TypeSettings;

final class HyperLogLogCommands {
    private HyperLogLogCommands() {}

    static void register(CommandTable table, TypeSettings settings) {}
}
