package io.redisha.e2e.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A stretch of time with no acknowledgement in it. */
public record Gap(long fromNanos, long toNanos) {
    /** The stretches into which the times cut the one between two moments. */
    static List<Gap> all(long fromNanos, Collection<Long> times, long toNanos) {
        List<Gap> gaps = new ArrayList<>();
        long last = fromNanos;
        for (long time : times.stream()
                .filter(time -> fromNanos < time && time < toNanos)
                .sorted()
                .toList()) {
            gaps.add(new Gap(last, time));
            last = time;
        }
        gaps.add(new Gap(last, toNanos));
        return gaps;
    }

    public static Duration longest(long fromNanos, Collection<Long> times, long toNanos) {
        return all(fromNanos, times, toNanos).stream()
                .map(Gap::length)
                .max(Duration::compareTo)
                .orElseThrow();
    }

    Duration length() {
        return Duration.ofNanos(toNanos - fromNanos);
    }
}
