package io.redisha.engine.server;

import io.redisha.engine.net.EventLoop;
import java.util.function.BooleanSupplier;

/** A stretch of upkeep that is short enough for no client to notice it. */
final class Turn {
    private static final long NANOS = 1_000_000;

    /** Ends a turn where the clock stands still, as it does in the simulator. */
    private static final int MAX_STEPS = 2048;

    private Turn() {}

    /** Takes steps for as long as they return true. Returns whether the time ran out first. */
    static boolean take(EventLoop loop, BooleanSupplier step) {
        long start = loop.monotonicNanos();
        for (int steps = 1; step.getAsBoolean(); steps++) {
            if (steps == MAX_STEPS || loop.monotonicNanos() - start > NANOS) {
                return true;
            }
        }
        return false;
    }
}
