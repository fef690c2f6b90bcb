package io.redisha.engine.store;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongPredicate;

/** A reusable list of records. They are valid until their keys change. */
public final class Handles {
    private long[] handles = new long[64];
    private int size;

    /** Keeps the compiler from dropping the loads of {@link #prefetch}. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    public void add(long handle) {
        addIfNegative(handle, -1);
    }

    /** Adds the handle only if the condition is negative, with no branch on that. */
    void addIfNegative(long handle, long condition) {
        if (size == handles.length) {
            handles = Arrays.copyOf(handles, 2 * size);
        }
        handles[size] = handle;
        size += (int) (condition >>> (Long.SIZE - 1));
    }

    public long get(int index) {
        return handles[Objects.checkIndex(index, size)];
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    public void removeIf(LongPredicate unwanted) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (!unwanted.test(handles[i])) {
                handles[kept++] = handles[i];
            }
        }
        size = kept;
    }

    /** Loads the word at each address in a loop so tight that the cache misses overlap. */
    void prefetch() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += Memory.getLong(handles[i]);
        }
        prefetched = sum;
    }

    /** As {@link #prefetch}, and the next cache line of each record, since most straddle two. */
    void prefetchRecords() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += Memory.getLong(handles[i]) + Memory.loadAhead(handles[i]);
        }
        prefetched = sum;
    }
}
