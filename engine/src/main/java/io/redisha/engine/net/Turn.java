package io.redisha.engine.net;

import java.util.function.BooleanSupplier;

/** A stretch of upkeep that is short enough for no client to notice it. */
public final class Turn {
    private static final long NANOS = 1_000_000;

    /** Ends a turn where the clock stands still, as it does in the simulator. */
    private static final int MAX_STEPS = 2048;

    private Turn() {}

    /** Takes steps for as long as they return true. Returns whether the time ran out first. */
    public static boolean take(EventLoop loop, BooleanSupplier step) {
        return take(loop, NANOS, step);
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
