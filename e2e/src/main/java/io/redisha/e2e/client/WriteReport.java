package io.redisha.e2e.client;

import java.util.List;

/**
 * @param failed writes that got an error or no answer
 * @param outageMillis the longest time with no acknowledgement, from the first one on
 * @param outages each such time that a client would notice
 */
public record WriteReport(
        Route route,
        int acknowledged,
        int failed,
        int reads,
        long outageMillis,
        List<Outage> outages,
        List<Anomaly> anomalies) {
    public record Outage(long fromEpochMillis, long toEpochMillis) {}

    public int count(Anomaly.Kind kind) {
        return (int)
                anomalies.stream().filter(anomaly -> anomaly.kind() == kind).count();
    }

    public int lost() {
        return count(Anomaly.Kind.LOST);
    }
}
