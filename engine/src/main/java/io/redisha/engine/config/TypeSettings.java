package io.redisha.engine.config;

/** The sizes at which values change form, as far as clients can tell. */
public final class TypeSettings {
    public final Setting<Long> streamNodeBytes;
    public final Setting<Integer> streamNodeEntries;
    public final Setting<Long> sparseHyperLogLogBytes;

    TypeSettings(Registry registry) {
        streamNodeBytes = registry.live("stream-node-max-bytes", Format.BYTES, 4096L);
        streamNodeEntries = registry.live("stream-node-max-entries", Format.COUNT, 100);
        sparseHyperLogLogBytes = registry.live("hll-sparse-max-bytes", Format.BYTES, 3000L);
    }
}
