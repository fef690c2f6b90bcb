package io.redisha.e2e.client;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;

/** The fate of one writer's numbered writes. Thread-safe. */
final class Ledger {
    private final BitSet acknowledged = new BitSet();
    private int failed;
    private long lastAcknowledgedNanos;
    private long longestGapNanos;

    synchronized void acknowledge(int number, long nowNanos) {
        longestGapNanos = longestGapNanos(nowNanos);
        lastAcknowledgedNanos = nowNanos;
        acknowledged.set(number);
    }

    synchronized void fail() {
        failed++;
    }

    synchronized int acknowledged() {
        return acknowledged.cardinality();
    }

    synchronized WriteReport report(Route route, List<String> stored, long stoppedNanos) {
        var lost = (BitSet) acknowledged.clone();
        stored.forEach(number -> lost.clear(Integer.parseInt(number)));
        long outageMillis = Duration.ofNanos(longestGapNanos(stoppedNanos)).toMillis();
        return new WriteReport(route, acknowledged(), failed, lost.cardinality(), outageMillis);
    }

    private long longestGapNanos(long nowNanos) {
        return acknowledged.isEmpty() ? 0 : Math.max(longestGapNanos, nowNanos - lastAcknowledgedNanos);
    }
}
