package io.redisha.e2e.bench;

import java.util.function.LongSupplier;

/**
 * The clock of a thread that spins and never waits for the server. If much time passes between two ticks, the thread was
 * held up by its own JVM's collector or compiler, or by the kernel. The clock leaves such time out.
 */
final class OwnClock {
    /** Several times what the system call between two ticks takes. */
    private static final long LONGEST_TICK_NANOS = 150_000;

    private final LongSupplier source;
    private long lastReading;
    private long nanos;
    private long stalledNanos;

    OwnClock(LongSupplier source) {
        this.source = source;
        lastReading = source.getAsLong();
    }

    long tick() {
        long passed = read();
        if (passed > LONGEST_TICK_NANOS) {
            stalledNanos += passed;
        } else {
            nanos += passed;
        }
        return nanos;
    }

    /** Goes on from the last tick, after the thread did something else. */
    long resume() {
        read();
        return nanos;
    }

    long stalledNanos() {
        return stalledNanos;
    }

    private long read() {
        long before = lastReading;
        lastReading = source.getAsLong();
        return lastReading - before;
    }
}
