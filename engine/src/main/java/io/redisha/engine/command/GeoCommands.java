package io.redisha.engine.command;

final class GeoCommands {
    private GeoCommands() {}

    static void register(CommandTable table) {}
}
