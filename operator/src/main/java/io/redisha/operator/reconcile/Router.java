package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.redisha.operator.plan.Routing;
import io.redisha.operator.plan.Routing.Relabel;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one group's role labels, and the master's as soon as an answer changes. A failover also brings events and a status to
 * write, and clients must not wait for the reconcile that is busy with those.
 */
final class Router {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);
    /** After this, a cached pod that lacks the label we gave it has lost it, and is not merely behind. */
    private static final Duration CACHE_LAG = Duration.ofSeconds(2);

    private record Written(@Nullable String role, Instant time) {}

    private final BiFunction<List<PodState>, List<PodState>, Topology> latest;
    private final AtomicBoolean queued = new AtomicBoolean();
    private final Map<String, Written> written = new HashMap<>();
    private List<PodState> nodes = List.of();
    private List<PodState> sentinels = List.of();
    private Consumer<Relabel> relabel = _ -> {};

    /** @param latest the newest answers of these data pods and sentinels */
    Router(BiFunction<List<PodState>, List<PodState>, Topology> latest) {
        this.latest = latest;
    }

    /** Routes these pods now, and keeps them for {@link #wake}. */
    synchronized void route(List<PodState> nodes, List<PodState> sentinels, Consumer<Relabel> relabel, Instant now) {
        this.nodes = nodes;
        this.sentinels = sentinels;
        this.relabel = relabel;
        written.values().removeIf(label -> now.isAfter(label.time().plus(CACHE_LAG)));
        route(_ -> true);
    }

    /** Returns at once. A failure is left to the reconcile that the same news brings. */
    void wake() {
        if (queued.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> {
                try {
                    // Replicas look out of sync for a moment in every failover, and are better left in their Service.
                    route(change -> Names.MASTER.equals(change.role())
                            || Names.MASTER.equals(change.pod().role()));
                } catch (KubernetesClientException e) {
                    LOG.debug("Cannot move a role label", e);
                }
            });
        }
    }

    synchronized void stop() {
        nodes = List.of();
    }

    private synchronized void route(Predicate<Relabel> wanted) {
        queued.set(false);
        List<PodState> labelled = nodes.stream()
                .map(pod -> Optional.ofNullable(written.get(pod.uid()))
                        .map(label -> pod.withRole(label.role()))
                        .orElse(pod))
                .toList();
        for (Relabel change : Routing.changes(latest.apply(labelled, sentinels))) {
            if (wanted.test(change)) {
                relabel.accept(change);
                written.put(change.pod().uid(), new Written(change.role(), Instant.now()));
            }
        }
    }
}
