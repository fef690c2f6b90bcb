package io.redisha.operator.topology;

import io.redisha.operator.resources.Component;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches one group in the background, so that a reconcile reads the topology without waiting. Answers are kept by pod
 * UID and address: a pod that is made again under the same name inherits nothing.
 */
public final class Monitor implements AutoCloseable {
    private record Target(String uid, @Nullable String ip) {
        static Target of(PodState pod) {
            return new Target(pod.uid(), pod.ip());
        }
    }

    private static final String ROLE_CHANNEL = "__redisha__:role";

    private final Wire wire;
    private final Runnable onChange;
    private final Map<Target, Poller<NodeReport>> nodes = new ConcurrentHashMap<>();
    private final Map<Target, Poller<SentinelReport>> sentinels = new ConcurrentHashMap<>();
    private final Map<Target, Subscription> roleChanges = new ConcurrentHashMap<>();
    private final Map<Target, Subscription> sentinelEvents = new ConcurrentHashMap<>();

    public Monitor(Wire wire, Runnable onChange) {
        this.wire = wire;
        this.onChange = onChange;
    }

    /** Watches these pods from now on, and returns what is known of them so far. */
    public Topology observe(List<PodState> nodePods, List<PodState> sentinelPods) {
        track(
                nodes,
                nodePods,
                Poller::close,
                pod -> new Poller<>(
                        () -> wire.connect(pod, Component.DATA), jedis -> wire.askNode(jedis, pod), this::changed));
        track(
                sentinels,
                sentinelPods,
                Poller::close,
                pod -> new Poller<>(() -> wire.connect(pod, Component.SENTINEL), wire::askSentinel, this::changed));
        track(
                roleChanges,
                nodePods,
                Subscription::close,
                pod -> new Subscription(() -> wire.connect(pod, Component.DATA), ROLE_CHANNEL, this::askAll));
        track(
                sentinelEvents,
                sentinelPods,
                Subscription::close,
                pod -> new Subscription(() -> wire.connect(pod, Component.SENTINEL), "*", this::askAll));
        return latest(nodePods, sentinelPods);
    }

    /** What is known of these pods now. Any thread may ask. */
    public Topology latest(List<PodState> nodePods, List<PodState> sentinelPods) {
        // Read before the answers, which can then only be newer.
        boolean current = pollers().allMatch(Poller::isCurrent);
        return new Topology(members(nodes, nodePods), members(sentinels, sentinelPods), current);
    }

    /** Call after acting on the group, so that the next step does not rest on answers from before. */
    public void outdate() {
        pollers().forEach(Poller::outdate);
    }

    @Override
    public void close() {
        observe(List.of(), List.of());
    }

    /** One member's news is likely to be news of the others too. */
    private void changed() {
        onChange.run();
        askAll();
    }

    private void askAll() {
        pollers().forEach(Poller::askNow);
    }

    private Stream<Poller<?>> pollers() {
        return Stream.concat(nodes.values().stream(), sentinels.values().stream());
    }

    private static <W> void track(
            Map<Target, W> watchers, List<PodState> pods, Consumer<W> stop, Function<PodState, W> start) {
        Set<Target> gone = new HashSet<>(watchers.keySet());
        for (PodState pod : pods) {
            if (pod.ip() != null) {
                gone.remove(Target.of(pod));
                watchers.computeIfAbsent(Target.of(pod), _ -> start.apply(pod));
            }
        }
        gone.forEach(target -> stop.accept(watchers.remove(target)));
    }

    private static <R extends Report> List<Member<R>> members(Map<Target, Poller<R>> pollers, List<PodState> pods) {
        return pods.stream()
                .map(pod -> {
                    Poller<R> poller = pollers.get(Target.of(pod));
                    return poller == null ? new Member<R>(pod, null, "has not started") : poller.member(pod);
                })
                .toList();
    }
}
