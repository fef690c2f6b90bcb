package io.redisha.operator.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The peak rate at which the replication offset has lately grown. It is measured over a whole reconnectTime, as a
 * shorter burst asks no more of the backlog than its share of that. Not thread-safe.
 */
public final class WriteRate {
    private static final int SAMPLES_PER_WINDOW = 30;
    /** Long enough for a person to see what a burst did. */
    private static final Duration MEMORY = Duration.ofHours(1);

    private record Sample(Instant time, long offset) {}

    private record Peak(Instant time, long rate) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    /** Each is later and lower than the one before, and takes over when that is forgotten. */
    private final Deque<Peak> peaks = new ArrayDeque<>();

    private String process = "";

    /** @param known the peak that an earlier operator left in the status */
    public WriteRate(Instant now, long known) {
        peaks.add(new Peak(now, known));
    }

    /** Takes a sample, and returns the peak in bytes a second. Offsets of different processes are not compared. */
    public long observe(Instant now, String runId, long offset, Duration window) {
        if (!runId.equals(process)
                || (!samples.isEmpty() && offset < samples.getLast().offset())) {
            process = runId;
            samples.clear();
        }
        long rate = rate(now, offset, window);
        peaks.removeIf(peak -> peak.rate() <= rate || now.isAfter(peak.time().plus(MEMORY)));
        peaks.addLast(new Peak(now, rate));
        return peaks.getFirst().rate();
    }

    /** Call when there is no master: a node can take another's offset before it leads again. */
    public void interrupt() {
        samples.clear();
    }

    private long rate(Instant now, long offset, Duration window) {
        if (samples.isEmpty() || now.isAfter(samples.getLast().time().plus(window.dividedBy(SAMPLES_PER_WINDOW)))) {
            samples.addLast(new Sample(now, offset));
        }
        // One sample from before the window stays, so that the span covers it.
        Sample oldest = samples.removeFirst();
        while (!samples.isEmpty() && !samples.getFirst().time().isAfter(now.minus(window))) {
            oldest = samples.removeFirst();
        }
        samples.addFirst(oldest);
        // Of what was written between that sample and the next, only the window's share counts.
        Sample next = samples.stream().skip(1).findFirst().orElse(new Sample(now, offset));
        double before =
                Math.max(0, Duration.between(oldest.time(), now.minus(window)).toMillis());
        double share = before
                / Math.max(1, Duration.between(oldest.time(), next.time()).toMillis());
        long written = offset - oldest.offset() - Math.round(share * (next.offset() - oldest.offset()));
        return written * 1000 / window.toMillis();
    }
}
