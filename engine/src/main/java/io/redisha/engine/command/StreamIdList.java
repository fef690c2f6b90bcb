package io.redisha.engine.command;

import io.redisha.engine.store.StreamId;
import java.util.Arrays;

/** A reusable list of IDs, for a reply whose size is known only once the work is done. */
final class StreamIdList {
    private static final int KEPT_IDS = 256;

    private final StreamId id = new StreamId();
    private long[] parts = new long[2 * KEPT_IDS];
    private int size;

    void clear() {
        size = 0;
        if (parts.length > 2 * KEPT_IDS) {
            parts = new long[2 * KEPT_IDS];
        }
    }

    void add(StreamId added) {
        if (2 * size == parts.length) {
            parts = Arrays.copyOf(parts, 2 * parts.length);
        }
        parts[2 * size] = added.millis();
        parts[2 * size + 1] = added.sequence();
        size++;
    }

    int size() {
        return size;
    }

    /** In a holder that the next call reuses. */
    StreamId get(int index) {
        return id.set(parts[2 * index], parts[2 * index + 1]);
    }
}
