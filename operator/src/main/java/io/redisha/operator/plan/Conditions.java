package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.ReplicationSpec;
import io.redisha.operator.api.Units;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The findings behind Ready, Degraded, FailoverPossible and BacklogSufficient. */
final class Conditions {
    /** @param holds null if it cannot be known */
    record Finding(@Nullable Boolean holds, Cause cause) {
        Finding(@Nullable Boolean holds, String reason, String message) {
            this(holds, new Cause(reason, message));
        }

        String status() {
            if (holds == null) {
                return "Unknown";
            }
            return holds ? "True" : "False";
        }
    }

    private static final String NO_MASTER = "NoMaster";
    private static final String FAILOVER_IMPOSSIBLE = "FailoverImpossible";

    private Conditions() {}

    static Finding ready(Topology topology) {
        Member<NodeReport> master = topology.master().orElse(null);
        NodeReport report = master == null ? null : master.report();
        if (master == null || report == null) {
            return new Finding(false, NO_MASTER, "No node is master");
        }
        Optional<Cause> diskFailure = Volumes.failure(master.name(), report.disk());
        if (diskFailure.isPresent() && report.disk().refusesWrites()) {
            return new Finding(false, diskFailure.get());
        }
        if (!report.hasEnoughReplicas()) {
            return new Finding(
                    false,
                    "NotEnoughReplicas",
                    "%s refuses writes: it lacks the replicas that minReplicasToWrite (%d) asks for"
                            .formatted(master.name(), report.setting(Settings.MIN_REPLICAS_TO_WRITE)));
        }
        if (report.full()) {
            return new Finding(false, "OutOfMemory", master.name() + " refuses writes: the data has reached maxMemory");
        }
        if (master.pod().phase() != PodState.Phase.READY) {
            return new Finding(false, "MasterNotReady", master.name() + " is master, but its pod is not ready");
        }
        return new Finding(true, "AcceptingWrites", master.name() + " accepts writes");
    }

    static Finding degraded(Situation situation) {
        SortedMap<String, String> ailing = situation.ailing();
        if (ailing.isEmpty()) {
            return new Finding(false, "AllMembersHealthy", "Every data pod and sentinel is healthy");
        }
        String details = Health.describe(ailing);
        return failoverObstacle(situation)
                .map(why ->
                        new Finding(true, FAILOVER_IMPOSSIBLE, "Failover is impossible, as " + why + ": " + details))
                .orElseGet(() -> new Finding(true, "MembersUnhealthy", details));
    }

    static Finding failoverPossible(Situation situation) {
        Optional<Member<NodeReport>> master = situation.topology().master();
        if (master.isEmpty()) {
            return new Finding(null, NO_MASTER, "There is no master to replace");
        }
        if (!situation.hasSuccessor(master.get().pod())) {
            return new Finding(false, "NoSuccessor", "There is no other pod with a priority above 0");
        }
        return failoverObstacle(situation)
                .map(why -> new Finding(false, FAILOVER_IMPOSSIBLE, "Failover is impossible, as " + why))
                .orElseGet(() -> new Finding(true, "SuccessorReady", "A replica can take over"));
    }

    private static Optional<String> failoverObstacle(Situation situation) {
        Topology topology = situation.topology();
        long answering = topology.sentinels().stream().filter(Member::answers).count();
        int needed = situation.spec().sentinel().neededAmong(situation.inForce().peers());
        if (answering < needed) {
            return Optional.of(answering + " of the " + needed + " sentinels that it needs answer");
        }
        if (topology.master().isEmpty() || situation.inForce().members() == 1) {
            return Optional.empty();
        }
        List<Member<NodeReport>> inSync =
                topology.nodes().stream().filter(topology::inSync).toList();
        if (inSync.stream()
                .noneMatch(node -> situation.settings().priority(node.pod().ordinal()) > 0)) {
            return Optional.of(inSync.isEmpty() ? "no replica is in sync" : "each replica in sync has priority 0");
        }
        int w = situation.inForce().minReplicasToWrite();
        return topology.masterQuorum()
                .map(quorum -> Math.max(quorum.voters().size() - w, w + 1))
                .filter(electors -> inSync.size() < electors)
                .map(electors -> "an election needs " + electors + " replicas, with " + inSync.size() + " in sync");
    }

    static Finding backlogSufficient(
            ReplicationSpec replication, RedisHAStatus.@Nullable Backlog backlog, long writeRate) {
        if (backlog == null) {
            return new Finding(null, NO_MASTER, "There is no master to measure");
        }
        Long covered = backlog.coversSeconds();
        if (covered == null || covered >= replication.reconnectWindow().toSeconds()) {
            return new Finding(
                    true, "CoversReconnectTime", "The backlog covers reconnectTime at the last hour's peak write rate");
        }
        // The next power of two, so that the message does not change with every sample.
        String rate = Units.format(2 * Long.highestOneBit(writeRate));
        return new Finding(
                false,
                "WriteRateTooHigh",
                "The backlog does not cover reconnectTime at the last hour's peak write rate."
                        + " Raise spec.replication.writeRate to " + rate);
    }
}
