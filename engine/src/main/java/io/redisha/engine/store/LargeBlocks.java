package io.redisha.engine.store;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The blocks that are too large for a page, from {@code malloc}. The system takes long to get memory back, so only a
 * few megabytes are freed in a row. Further blocks are marked as dying, and then shortened and freed step by step.
 */
final class LargeBlocks {
    private static final long STEP_BYTES = 1024 * 1024;
    private static final long MAX_BURST_BYTES = 4 * STEP_BYTES;
    private static final long LEAST_TRIM_BYTES = 8 * 1024 * 1024;
    private static final int LEAST_TRIM_FRACTION = 32;

    private record Dying(long block, long size) {}

    private final Deque<Dying> dying = new ArrayDeque<>();
    private long bytes;
    private long peakBytesSinceTrim;
    private long diedCount;

    /** What has been freed and not taken again since {@link #freeSome} last had nothing to do. */
    private long burstBytes;

    long allocate(long size) {
        // Each allocation first frees as much, so that no client can make dying blocks pile up.
        long limit = bytes - size;
        while (!dying.isEmpty() && bytes > limit) {
            freeSome();
        }
        long block = SystemMemory.allocate(size);
        burstBytes = Math.max(0, burstBytes - size);
        add(size);
        return block;
    }

    long reallocate(long block, long size, long newSize) {
        long resized = SystemMemory.reallocate(block, newSize);
        add(newSize - size);
        return resized;
    }

    void free(long block, long size) {
        if (burstBytes + size >= MAX_BURST_BYTES) {
            dying.add(new Dying(block, size));
        } else {
            burstBytes += size;
            release(block, size);
        }
    }

    /** Returns false if no block is dying. */
    boolean freeSome() {
        Dying first = dying.poll();
        if (first == null) {
            burstBytes = 0;
            return false;
        }
        long rest = first.size() - STEP_BYTES;
        if (rest > STEP_BYTES) {
            dying.addFirst(new Dying(reallocate(first.block(), first.size(), rest), rest));
        } else {
            release(first.block(), first.size());
            diedCount++;
        }
        return true;
    }

    void freeDying() {
        while (!dying.isEmpty()) {
            freeSome();
        }
    }

    /** Returns true once for each time that enough has been freed to be worth a {@link SystemMemory#trim}. */
    boolean claimTrim() {
        boolean due = peakBytesSinceTrim - bytes > Math.max(LEAST_TRIM_BYTES, bytes / LEAST_TRIM_FRACTION);
        if (due) {
            peakBytesSinceTrim = bytes;
        }
        return due;
    }

    long bytes() {
        return bytes;
    }

    int dyingCount() {
        return dying.size();
    }

    long diedCount() {
        return diedCount;
    }

    private void release(long block, long size) {
        SystemMemory.free(block);
        bytes -= size;
    }

    private void add(long size) {
        bytes += size;
        peakBytesSinceTrim = Math.max(peakBytesSinceTrim, bytes);
    }
}
