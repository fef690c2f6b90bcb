package io.redisha.engine.server;

final class DebugCommands implements Feature {
    DebugCommands(DataNode node) {}
}
