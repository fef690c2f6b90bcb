package io.redisha.engine.net;

import java.util.function.BooleanSupplier;

/** A stretch of upkeep that is short enough for no client to notice it. */
public final class Turn {
    private static final long SHORTEST_NANOS = 100_000;
    private static final long LONGEST_NANOS = 1_000_000;

    /** Ends a turn where the clock stands still, as it does in the simulator. */
    private static final int MAX_STEPS = 2048;

    private Turn() {}

    /**
     * The length of a turn that has earned so much time. Light traffic waits only for the shortest, and heavy traffic,
     * whose rounds take longer, cannot starve the upkeep.
     */
    public static long nanosFor(long earnedNanos) {
        return Math.clamp(earnedNanos, SHORTEST_NANOS, LONGEST_NANOS);
    }

    /** Takes steps for as long as they return true. Returns whether the time ran out first. */
    public static boolean take(EventLoop loop, BooleanSupplier step) {
        return take(loop, LONGEST_NANOS, step);
    }

    public static boolean take(EventLoop loop, long nanos, BooleanSupplier step) {
        long start = loop.monotonicNanos();
        for (int steps = 1; step.getAsBoolean(); steps++) {
            if (steps == MAX_STEPS || loop.monotonicNanos() - start > nanos) {
                return true;
            }
        }
        return false;
    }
}
