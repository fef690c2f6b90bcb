package io.redisha.operator.reconcile;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.plan.Failovers.Failover;
import io.redisha.operator.plan.Failovers.Occasion;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** What the leading operator tells Prometheus. A group's series end with the group. */
public final class OperatorMetrics {
    /** One group's latest figures. Its reconciles write them while a scrape reads. */
    static final class Figures {
        private final Map<Occasion, Long> failovers = new ConcurrentHashMap<>();
        private volatile List<RedisHAStatus.Condition> conditions = List.of();
        private volatile int replicasInSync;
        private volatile long peakWriteRate;
        private volatile double lastFailoverSeconds = Double.NaN;

        void onStatus(RedisHAStatus status) {
            conditions = status.conditions();
            replicasInSync = status.replicasInSync();
        }

        void onWriteRate(long bytesInSecond) {
            peakWriteRate = bytesInSecond;
        }

        void onFailover(Failover failover) {
            failovers.merge(failover.occasion(), 1L, Long::sum);
            lastFailoverSeconds = failover.millis() < 0 ? Double.NaN : failover.millis() / 1000.0;
        }
    }

    private final PrometheusRegistry registry;
    private final Map<ResourceID, Figures> groups = new ConcurrentHashMap<>();
    private final Histogram reconciles;

    public OperatorMetrics(PrometheusRegistry registry) {
        this.registry = registry;
        reconciles = Histogram.builder()
                .name("redisha_reconcile_seconds")
                .help("Reconciles of RedisHA resources")
                .labelNames("outcome")
                .classicOnly()
                .withoutExemplars()
                .register(registry);
        gauge("redisha_replicas_in_sync", "Replicas that follow the master", group -> group.replicasInSync);
        gauge("redisha_peak_write_rate_bytes", "The last hour's peak, a second", group -> group.peakWriteRate);
        gauge("redisha_last_failover_seconds", "How long the last failover took", group -> group.lastFailoverSeconds);
        registerConditions();
        registerFailovers();
    }

    Figures of(ResourceID group) {
        return groups.computeIfAbsent(group, _ -> new Figures());
    }

    void forget(ResourceID group) {
        groups.remove(group);
    }

    <T> T timed(Supplier<T> reconcile) {
        long start = System.nanoTime();
        String outcome = "error";
        try {
            T result = reconcile.get();
            outcome = "ok";
            return result;
        } finally {
            reconciles.labelValues(outcome).observe((System.nanoTime() - start) / 1e9);
        }
    }

    private void gauge(String name, String help, ToDoubleFunction<Figures> figure) {
        GaugeWithCallback.builder()
                .name(name)
                .help(help)
                .labelNames("namespace", "redisha")
                .callback(out -> groups.forEach(
                        (id, group) -> out.call(figure.applyAsDouble(group), namespace(id), id.getName())))
                .register(registry);
    }

    private void registerConditions() {
        GaugeWithCallback.builder()
                .name("redisha_condition")
                .help("1 if a condition is True and 0 if it is False")
                .labelNames("namespace", "redisha", "type", "reason")
                .callback(out -> groups.forEach((id, group) -> group.conditions.stream()
                        .filter(condition -> !condition.status().equals("Unknown"))
                        .forEach(condition -> out.call(
                                condition.status().equals("True") ? 1 : 0,
                                namespace(id),
                                id.getName(),
                                condition.type(),
                                condition.reason()))))
                .register(registry);
    }

    /** Every series starts at 0, or Prometheus would miss its first increase. */
    private void registerFailovers() {
        CounterWithCallback.builder()
                .name("redisha_failovers_total")
                .help("Changes of master")
                .labelNames("namespace", "redisha", "cause")
                .callback(out -> groups.forEach((id, group) -> {
                    for (Occasion occasion : Occasion.values()) {
                        String cause = occasion.name().toLowerCase(Locale.ROOT);
                        out.call(
                                group.failovers.getOrDefault(occasion, 0L).doubleValue(),
                                namespace(id),
                                id.getName(),
                                cause);
                    }
                }))
                .register(registry);
    }

    private static String namespace(ResourceID id) {
        return id.getNamespace().orElseThrow();
    }
}
