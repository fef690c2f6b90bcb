package io.redisha.engine.server;

import java.util.Arrays;

/** Counts of durations, each within an eighth of its true value. */
final class Histogram {
    private static final int STEP_BITS = 3;
    private static final int STEPS = 1 << STEP_BITS;
    private static final long LONGEST_NANOS = 1L << 36;

    private final long[] counts = new long[bucketOf(LONGEST_NANOS) + 1];
    private long total;

    void add(long nanos, long count) {
        counts[bucketOf(Math.clamp(nanos, 0, LONGEST_NANOS))] += count;
        total += count;
    }

    long total() {
        return total;
    }

    long nanosAt(double percentile) {
        long wanted = Math.max(1, (long) Math.ceil(total * percentile / 100));
        int bucket = 0;
        long seen = counts[0];
        while (seen < wanted && bucket + 1 < counts.length) {
            bucket++;
            seen += counts[bucket];
        }
        return startOf(bucket + 1) - 1;
    }

    /** @param nanos a power of two */
    long countBelow(long nanos) {
        return Arrays.stream(counts, 0, Math.min(counts.length, bucketOf(nanos)))
                .sum();
    }

    private static int bucketOf(long nanos) {
        int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(nanos) - STEP_BITS);
        return shift * STEPS + (int) (nanos >>> shift);
    }

    private static long startOf(int bucket) {
        int shift = Math.max(0, bucket / STEPS - 1);
        return (long) (bucket - shift * STEPS) << shift;
    }
}
