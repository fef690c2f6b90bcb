package io.redisha.engine.config;

/** The limits of Lua scripts and functions. */
public final class ScriptSettings {
    private static final long MIB = 1024 * 1024;

    /** 0 for never. */
    public final Setting<Long> busyMillis;

    public final Setting<Long> maxMemory;

    ScriptSettings(Registry registry) {
        busyMillis = registry.alias("lua-time-limit", registry.live("busy-reply-threshold", Format.atLeast(0), 5000L));
        // At most 1 GiB, so that no table or string can reach a size that Lua refuses with an error of its own.
        maxMemory = registry.live("script-max-memory", Format.memory(MIB, 1024 * MIB), 64 * MIB);
    }
}
