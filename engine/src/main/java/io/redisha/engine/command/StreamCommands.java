package io.redisha.engine.command;

import io.redisha.engine.config.TypeSettings;

final class StreamCommands {
    private StreamCommands() {}

    static void register(CommandTable table, TypeSettings settings) {}
}
