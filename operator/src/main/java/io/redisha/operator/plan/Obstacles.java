package io.redisha.operator.plan;

import io.redisha.operator.resources.PodTemplates;
import io.redisha.operator.topology.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What keeps a group from its spec until a person acts. */
public final class Obstacles {
    /** Pods that restart together block an election until the last is back, which needs nobody. */
    private static final Duration ELECTION_PATIENCE = Duration.ofSeconds(15);

    private static final String UNBLOCKING = "Bring back what is missing: an empty pod will do, so if its node is gone"
            + " for good, cordon the node, delete the volume claim with --wait=false and then the pod with --force."
            + " To go on without it and accept a possible loss, use kubectl redisha force-promote";

    private Obstacles() {}

    /** @param unreadyFor how long writes have been failing */
    public static Optional<Cause> first(Situation situation, Duration unreadyFor) {
        return situation
                .volumes()
                .damaged()
                .or(situation.claims()::obstacle)
                .or(situation.volumes()::failing)
                .or(() -> situation.migration().obstacle(unreadyFor))
                .or(() ->
                        blockedElection(situation.topology()).filter(_ -> unreadyFor.compareTo(ELECTION_PATIENCE) >= 0))
                .or(() -> refusedConfig(situation))
                .or(() -> failingPod(situation.topology()))
                .or(() -> situation.surroundings().creationFailure().map(why -> new Cause("PodCannotRun", why)))
                .or(() -> situation.memory().obstacle(situation.inForce()))
                .or(() -> PodTemplates.sentinelShortfall(situation.spec().sentinel())
                        .map(MemoryPlan::tooSmall))
                .or(() -> restartWouldLoseData(situation))
                .or(() -> noSuccessor(situation));
    }

    /** A node of the latest term speaks, as it knows the voters best. */
    private static Optional<Cause> blockedElection(Topology topology) {
        if (topology.master().isPresent()) {
            return Optional.empty();
        }
        String trouble =
                failingPod(topology).map(failing -> ". " + failing.message()).orElse("");
        return topology.nodes().stream()
                .flatMap(node -> Topology.quorum(node)
                        .filter(quorum -> !quorum.blocked().isEmpty())
                        .stream()
                        .map(quorum -> Map.entry(node.name(), quorum)))
                .max(Comparator.comparingLong(blocked -> blocked.getValue().term()))
                .map(blocked -> new Cause(
                        "ElectionBlocked",
                        "No master can be elected. %s says: %s. %s%s"
                                .formatted(blocked.getKey(), blocked.getValue().blocked(), UNBLOCKING, trouble)));
    }

    private static Optional<Cause> refusedConfig(Situation situation) {
        var refusals = new ArrayList<String>();
        situation.spec().settings().forEach((name, value) -> {
            if (situation.ledger().verdict(name, value).orElse(null) instanceof Verdict.Refused(String error)) {
                refusals.add("The engine refuses spec.config." + name + ": " + error);
            }
        });
        return refusals.isEmpty()
                ? Optional.empty()
                : Optional.of(new Cause("ConfigRefused", String.join("; ", refusals)));
    }

    private static Optional<Cause> failingPod(Topology topology) {
        return Stream.concat(topology.nodes().stream(), topology.sentinels().stream())
                .filter(member -> !member.answers() && member.pod().trouble() != null && !Volumes.isDamaged(member))
                .findFirst()
                .map(member -> new Cause(
                        "PodCannotRun", member.name() + " " + member.pod().trouble()));
    }

    private static Optional<Cause> noSuccessor(Situation situation) {
        return situation
                .topology()
                .master()
                .filter(master -> situation.inForce().replicas() > 1
                        && situation.outdatedPods().equals(List.of(master.pod()))
                        && !situation.hasSuccessor(master.pod()))
                .map(master -> new Cause(
                        "NoSuccessor",
                        master.name() + " must restart, but spec.replication.priorities lets no other pod be master."
                                + " Raise one above 0, or delete the pod to accept a pause in writes"));
    }

    private static Optional<Cause> restartWouldLoseData(Situation situation) {
        return situation
                .topology()
                .master()
                .filter(master -> situation.dataLivesInOneProcess()
                        && situation.outdatedPods().contains(master.pod()))
                .map(master -> new Cause(
                        "RestartWouldLoseData",
                        master.name() + " must restart, but holds the only copy of the data and has no volume."
                                + " Add replicas, or delete the pod to accept the loss"));
    }
}
