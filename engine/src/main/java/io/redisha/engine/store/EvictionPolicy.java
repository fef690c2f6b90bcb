package io.redisha.engine.store;

import io.redisha.engine.store.Usage.Measure;
import java.util.Locale;

/** Which keys go when memory is full. */
public enum EvictionPolicy {
    NOEVICTION(false, Measure.NONE),
    ALLKEYS_LRU(true, Measure.RECENCY),
    ALLKEYS_LFU(true, Measure.FREQUENCY),
    ALLKEYS_RANDOM(true, Measure.NONE),
    VOLATILE_LRU(false, Measure.RECENCY),
    VOLATILE_LFU(false, Measure.FREQUENCY),
    VOLATILE_RANDOM(false, Measure.NONE),
    VOLATILE_TTL(false, Measure.NONE);

    private final boolean takesAllKeys;
    private final Measure measure;

    EvictionPolicy(boolean takesAllKeys, Measure measure) {
        this.takesAllKeys = takesAllKeys;
        this.measure = measure;
    }

    /** @param name a value of {@code maxmemory-policy} */
    public static EvictionPolicy named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    public Measure measure() {
        return measure;
    }

    boolean takesAllKeys() {
        return takesAllKeys;
    }
}
