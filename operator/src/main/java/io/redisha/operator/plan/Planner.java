package io.redisha.operator.plan;

import io.redisha.operator.resources.Component;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Report;
import io.redisha.operator.topology.Topology;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Chooses the one next safe step: what disturbs nothing first, then repairs, scaling down and restarts. */
public final class Planner {
    private final Situation situation;
    private final Topology topology;

    private Planner(Situation situation) {
        this.situation = situation;
        this.topology = situation.topology();
    }

    public static Step next(Situation situation) {
        if (situation.spec().paused()) {
            return new Step.Paused();
        }
        var planner = new Planner(situation);
        return planner.correctNodes()
                .or(planner::correctSentinels)
                .or(planner::tryNewConfig)
                .or(planner::applyConfig)
                .or(situation.claims()::next)
                .or(new Resizing(situation)::next)
                .or(() -> situation.memory().compact(situation.inForce()))
                .or(planner::replaceLostMember)
                .or(planner::replaceStuckPod)
                .or(situation.volumes()::rebuild)
                .or(situation.migration()::next)
                .or(planner::scaleDown)
                .or(planner::rollOut)
                .orElseGet(planner::rest);
    }

    /** The master goes first, as it is the one that changes the voters. */
    private Optional<Step> correctNodes() {
        List<Member<NodeReport>> masterFirst = topology.nodes().stream()
                .sorted(Comparator.comparing(node -> !topology.isMaster(node)))
                .toList();
        Map<String, String> limits = situation.memory().liveSettings(situation.inForce());
        return firstStep(masterFirst, (pod, report) -> {
            var wanted = new TreeMap<>(limits);
            wanted.putAll(situation.settings().liveOnNode(pod.ordinal()));
            return drift(wanted, report).map(settings -> new Step.Configure(pod, settings));
        });
    }

    private Optional<Step> correctSentinels() {
        return firstStep(
                topology.sentinels(),
                (pod, report) -> drift(situation.settings().liveOnSentinel(), report)
                        .map(settings -> new Step.Tune(pod, settings)));
    }

    private Optional<Step> tryNewConfig() {
        return situation.spec().settings().entrySet().stream()
                .filter(entry ->
                        !entry.getValue().equals(situation.inForce().config().get(entry.getKey())))
                .filter(entry -> situation
                        .ledger()
                        .verdict(entry.getKey(), entry.getValue())
                        .isEmpty())
                .filter(entry -> !situation.memory().lacksRoomFor(entry.getKey(), situation.inForce()))
                .findFirst()
                .flatMap(entry -> topology.master()
                        .or(() -> topology.nodes().stream()
                                .filter(node -> Topology.source(node).isPresent())
                                .findFirst())
                        .map(node -> new Step.TrySetting(node.pod(), entry.getKey(), entry.getValue())));
    }

    private Optional<Step> applyConfig() {
        Map<String, String> config = situation.inForce().config();
        return firstStep(
                topology.nodes(),
                (pod, report) -> config.isEmpty()
                                || !report.steady()
                                || situation.ledger().hasConfig(report, config)
                        ? Optional.empty()
                        : Optional.of(new Step.ApplyConfig(pod, report.runId(), config)));
    }

    /** A master that commits without the member has every acknowledged write, so nothing is lost with it. */
    private Optional<Step> replaceLostMember() {
        return Stream.concat(topology.nodes().stream(), topology.sentinels().stream())
                .filter(topology::commitsWithout)
                .flatMap(member -> Stream.ofNullable(
                                situation.surroundings().losses().get(member.name()))
                        .<Step>map(loss -> new Step.Replace(member.pod(), loss)))
                .findFirst();
    }

    /** A pod with no process loses nothing, as its volume stays, and would never be healthy enough for its turn. */
    private Optional<Step> replaceStuckPod() {
        return situation.outdatedPods().stream()
                .filter(pod -> pod.phase() == PodState.Phase.PENDING || pod.phase() == PodState.Phase.CRASHING)
                .filter(pod ->
                        topology.nodes().stream().noneMatch(node -> node.pod().equals(pod) && node.answers()))
                .findFirst()
                .map(Step.Restart::new);
    }

    private Optional<Step> scaleDown() {
        int staying = situation.spec().replicas();
        if (situation.inForce().replicas() <= staying) {
            return Optional.empty();
        }
        Map<String, String> ailing =
                situation.health().ailing(staying, situation.spec().sentinel().replicas());
        return topology.master()
                .filter(master -> ailing.isEmpty() && master.pod().ordinal() >= staying)
                .map(master -> switchOver(master.pod(), "it is scaled away"))
                .or(() -> Optional.of(waitFor("ScalingDown", "Scaling down waits for the pods that stay", ailing)));
    }

    private Optional<Step> rollOut() {
        List<PodState> outdated = situation.outdatedPods();
        // Until both revisions are known, a data pod could go ahead of the sentinels.
        if (outdated.isEmpty()
                || !knowsRevisions()
                || situation.changeBeforeRollout().isPresent()) {
            return Optional.empty();
        }
        SortedMap<String, String> ailing = situation.ailing();
        Optional<PodState> master = topology.master().map(Member::pod);
        Optional<PodState> next = outdated.stream()
                .filter(pod -> Set.of(pod.name()).containsAll(ailing.keySet()))
                .findFirst();
        if (master.isEmpty() || !topology.commits() || next.isEmpty()) {
            return Optional.of(waitFor(
                    "RollingOut",
                    "The rollout waits until a master commits and the other members are healthy",
                    ailing));
        }
        if (!next.equals(master)) {
            return next.map(Step.Restart::new);
        }
        if (situation.dataLivesInOneProcess()) {
            return Optional.empty();
        }
        if (situation.inForce().replicas() == 1) {
            return master.map(Step.Restart::new);
        }
        return master.filter(situation::hasSuccessor).map(pod -> switchOver(pod, "it restarts"));
    }

    private boolean knowsRevisions() {
        return situation.revisions().size() == Component.values().length;
    }

    private Step rest() {
        if (!knowsRevisions()) {
            return new Step.Wait(new Cause("Applying", "Kubernetes has yet to take up the StatefulSets"));
        }
        SortedMap<String, String> ailing = situation.ailing();
        return situation
                .awaited()
                .map(cause -> waitFor(cause.reason(), cause.message(), ailing))
                .orElseGet(() -> ailing.isEmpty()
                        ? new Step.Idle()
                        : waitFor("WaitingForMembers", "Waiting for members", ailing));
    }

    private Step switchOver(PodState master, String before) {
        var cause =
                new Cause("SwitchingOver", "Asking the sentinels to replace " + master.name() + " before " + before);
        return new Step.Switchover(topology.sentinels().getFirst().pod(), cause);
    }

    private static Step waitFor(String reason, String what, Map<String, String> ailing) {
        return new Step.Wait(new Cause(reason, ailing.isEmpty() ? what : what + ": " + Health.describe(ailing)));
    }

    private static Optional<Map<String, String>> drift(Map<String, String> wanted, Report report) {
        var drift = new TreeMap<>(wanted);
        drift.entrySet().removeAll(report.settings().entrySet());
        return drift.isEmpty() ? Optional.empty() : Optional.of(drift);
    }

    private static <R extends Report> Optional<Step> firstStep(
            List<Member<R>> members, BiFunction<PodState, R, Optional<Step>> step) {
        return members.stream()
                .filter(member -> member.pod().phase() != PodState.Phase.TERMINATING)
                .flatMap(member -> member.answer().flatMap(report -> step.apply(member.pod(), report)).stream())
                .findFirst();
    }
}
