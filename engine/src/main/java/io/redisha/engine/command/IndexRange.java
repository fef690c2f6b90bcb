package io.redisha.engine.command;

/** The elements that inclusive {@code start} and {@code stop} indexes select. Negative ones count from the end. */
record IndexRange(long first, long count) {
    static IndexRange of(long start, long stop, long size) {
        long first = Math.clamp(start < 0 ? size + start : start, 0, size);
        long last = Math.clamp(stop < 0 ? size + stop : stop, -1, size - 1);
        return new IndexRange(first, Math.max(0, last - first + 1));
    }
}
