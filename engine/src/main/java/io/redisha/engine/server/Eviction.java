package io.redisha.engine.server;

import io.redisha.engine.config.Settings;

final class Eviction implements Feature {
    private final DataNode node;

    Eviction(DataNode node) {
        this.node = node;
    }

    /** Evicts as needed and allowed. Returns false if commands that take more memory are to be refused. */
    boolean makeRoom() {
        long maxMemory = node.server.settings.maxMemory.get();
        return maxMemory == 0 || node.server.keyspace.usedBytes() <= maxMemory;
    }

    @Override
    public void describe(Info info) {
        Settings settings = node.server.settings;
        info.add(
                "memory",
                out -> out.field("used_memory", node.server.keyspace.usedBytes())
                        .field("allocator_resident", node.server.keyspace.reservedBytes())
                        .field("maxmemory", settings.maxMemory.get())
                        .field("maxmemory_policy", settings.memory.policy.get()));
    }
}
