package io.redisha.e2e.client;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The fate of one writer's numbered writes. Thread-safe. */
public final class Ledger {
    private final Map<Integer, Long> acknowledgedNanos = new HashMap<>();
    private int failed;

    synchronized void acknowledge(int number, long nowNanos) {
        acknowledgedNanos.put(number, nowNanos);
    }

    synchronized void fail() {
        failed++;
    }

    synchronized int acknowledged() {
        return acknowledgedNanos.size();
    }

    /** When each of the stored writes was acknowledged, if it was. */
    synchronized List<Long> survivorNanos(List<String> stored) {
        return stored.stream()
                .distinct()
                .map(number -> acknowledgedNanos.get(Integer.valueOf(number)))
                .filter(Objects::nonNull)
                .toList();
    }

    synchronized WriteReport report(Route route, List<String> stored, long stoppedNanos) {
        Collection<Long> times = acknowledgedNanos.values();
        long outageNanos = times.isEmpty() ? 0 : longestGapNanos(Collections.min(times), times, stoppedNanos);
        int lost = acknowledged() - survivorNanos(stored).size();
        return new WriteReport(
                route,
                acknowledged(),
                failed,
                lost,
                Duration.ofNanos(outageNanos).toMillis());
    }

    /** The longest stretch between two moments that has none of the times in it. */
    public static long longestGapNanos(long fromNanos, Collection<Long> times, long toNanos) {
        long longest = 0;
        long last = fromNanos;
        for (long time : times.stream()
                .filter(time -> fromNanos < time && time < toNanos)
                .sorted()
                .toList()) {
            longest = Math.max(longest, time - last);
            last = time;
        }
        return Math.max(longest, toNanos - last);
    }
}
