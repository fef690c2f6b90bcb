package io.redisha.engine.server;

final class DumpCommands implements Feature {
    DumpCommands(DataNode node) {}
}
