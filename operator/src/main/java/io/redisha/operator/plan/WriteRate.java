package io.redisha.operator.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** The rate at which the replication offset has lately grown. Not thread-safe. */
public final class WriteRate {
    private static final int SAMPLES_PER_WINDOW = 30;

    private record Sample(Instant time, long offset) {}

    private final Deque<Sample> samples = new ArrayDeque<>();

    /** Takes a sample, and returns the bytes a second over the last {@code window}. */
    public long observe(Instant now, long offset, Duration window) {
        if (!samples.isEmpty() && offset < samples.getLast().offset()) {
            samples.clear();
        }
        if (samples.isEmpty() || now.isAfter(samples.getLast().time().plus(window.dividedBy(SAMPLES_PER_WINDOW)))) {
            samples.addLast(new Sample(now, offset));
        }
        // One sample from before the window stays, so that the span covers it.
        Sample oldest = samples.removeFirst();
        while (!samples.isEmpty() && !samples.getFirst().time().isAfter(now.minus(window))) {
            oldest = samples.removeFirst();
        }
        samples.addFirst(oldest);
        long millis =
                Math.max(window.toMillis(), Duration.between(oldest.time(), now).toMillis());
        return (offset - oldest.offset()) * 1000 / millis;
    }
}
