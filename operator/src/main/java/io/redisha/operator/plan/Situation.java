package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InForce;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that a decision rests on.
 *
 * @param revisions each StatefulSet's newest pod revision; absent until its controller has seen the latest template
 */
public record Situation(
        Settings settings,
        Topology topology,
        Ledger ledger,
        Map<Component, String> revisions,
        Surroundings surroundings) {
    RedisHASpec spec() {
        return settings.spec();
    }

    InForce inForce() {
        return settings.inForce();
    }

    Health health() {
        return new Health(settings.names(), topology);
    }

    Migration migration() {
        return new Migration(this);
    }

    Volumes volumes() {
        return new Volumes(settings.names(), topology);
    }

    MemoryPlan memory() {
        return new MemoryPlan(spec(), topology, ledger);
    }

    ClaimGrowth claims() {
        return new ClaimGrowth(spec(), surroundings.claims(), ledger.claimRefusals());
    }

    /** What a rollout lets finish first: it would change the template again, or the sentinels' majority. */
    Optional<Cause> changeBeforeRollout() {
        if (memory().isShrinking(inForce())) {
            return Optional.of(
                    new Cause("Shrinking", "Smaller pods wait until the data and its logs fit in spec.maxMemory"));
        }
        int wanted = spec().sentinel().replicas();
        return inForce().peers() == wanted && inForce().sentinels() == wanted
                ? Optional.empty()
                : Optional.of(new Cause(
                        "ScalingSentinels", "Going to " + wanted + " sentinels, by one each time that all agree"));
    }

    /** What is under way with nothing left for the operator to do. */
    Optional<Cause> awaited() {
        return changeBeforeRollout()
                .or(() -> new Resizing(this)
                        .pods().stream()
                                .findFirst()
                                .map(pod -> new Cause(
                                        "Resizing", "Waiting for the node of " + pod.name() + " to grant its memory")))
                .or(claims()::awaited);
    }

    boolean isChanging() {
        return !outdatedPods().isEmpty()
                || inForce().replicas() != spec().replicas()
                || awaited().isPresent();
    }

    SortedMap<String, String> ailing() {
        return health().ailing(inForce().members(), sentinelsExpected());
    }

    /** While paused, an edit has made no pods. */
    private int sentinelsExpected() {
        return Math.min(spec().sentinel().replicas(), inForce().sentinels());
    }

    /** Those that need a restart: sentinels, then replicas, then the master. */
    List<PodState> outdatedPods() {
        List<PodState> growing = new Resizing(this).pods();
        Stream<Member<NodeReport>> masterLast =
                topology.nodes().stream().sorted(Comparator.comparing(topology::isMaster));
        return Stream.concat(
                        outdated(Component.SENTINEL, topology.sentinels().stream()),
                        outdated(Component.DATA, masterLast))
                .filter(pod -> !growing.contains(pod))
                .toList();
    }

    /** Whether restarting the master would destroy the only copy of the data. */
    boolean dataLivesInOneProcess() {
        return inForce().replicas() == 1 && spec().storage().ephemeral();
    }

    /** Whether a switchover has any replica to choose. */
    boolean hasSuccessor(PodState master) {
        return IntStream.range(0, inForce().members())
                .anyMatch(ordinal -> ordinal != master.ordinal() && settings.priority(ordinal) > 0);
    }

    Stream<PodState> outdated(Component component, Stream<? extends Member<?>> members) {
        String newest = revisions.get(component);
        return members.map(member -> member.pod())
                .filter(pod ->
                        newest != null && !newest.equals(pod.revision()) && pod.phase() != PodState.Phase.TERMINATING);
    }
}
