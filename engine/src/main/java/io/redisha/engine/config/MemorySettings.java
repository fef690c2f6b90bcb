package io.redisha.engine.config;

public final class MemorySettings {
    public final Setting<String> policy;

    MemorySettings(Registry registry) {
        policy = registry.live("maxmemory-policy", Format.only("noeviction"), "noeviction");
    }
}
