package io.redisha.operator.plan;

import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Notices that a group has another master, and finds out what became of the one before. Not thread-safe. */
public final class Failovers {
    /** The former master's last answer may be from before its end, until the next question has timed out. */
    private static final Duration ANSWERS_ARE_FRESH_AFTER = Duration.ofSeconds(3);

    public enum Occasion {
        ASKED("handed over, as it was asked to"),
        POD_DELETED("was deleted"),
        PROCESS_ENDED("lost its process"),
        CUT_OFF("was cut off from its replicas"),
        SILENT("stopped answering");

        private final String words;

        Occasion(String words) {
            this.words = words;
        }

        public boolean isPlanned() {
            return this == ASKED || this == POD_DELETED;
        }
    }

    /** @param millis since the successor last heard from the former master, or negative if it never did */
    public record Failover(String former, Occasion occasion, String successor, long millis) {
        public Cause cause() {
            String duration = millis < 0 ? "" : " " + millis + " ms after it last heard from it";
            return new Cause(
                    "FailedOver", "%s %s. %s took over%s".formatted(former, occasion.words, successor, duration));
        }
    }

    /** The pod's UID and the run ID are unknown of a master that only an earlier operator saw. */
    private record Reign(
            String pod, @Nullable String uid, @Nullable String runId) {}

    private record Change(Reign former, String successor, long millis, boolean sawCutOff, Instant time) {}

    private @Nullable Reign reign;
    private @Nullable Change unexplained;
    private boolean sawCutOff;

    /** @param master the pod that the status names */
    public Failovers(@Nullable String master) {
        reign = master == null ? null : new Reign(master, null, null);
    }

    /**
     * Returns each failover once, as soon as its occasion is known.
     *
     * @param isDeleted asks the API server, since a deleted master can hand over before the pods' cache shows why
     */
    public Optional<Failover> observe(Topology topology, Predicate<PodState> isDeleted, Instant now) {
        Optional<Member<NodeReport>> master = topology.master();
        Reign former = reign;
        boolean moved = former != null
                && master.filter(node -> !node.name().equals(former.pod())).isPresent();
        Optional<Failover> overtaken = moved ? explain(topology, isDeleted, true) : Optional.empty();
        if (former != null) {
            sawCutOff |= member(topology, former).filter(Failovers::isCutOff).isPresent();
        }
        master.ifPresent(node -> node.answer().ifPresent(report -> {
            if (moved && former != null) {
                unexplained = new Change(former, node.name(), report.tally().takeoverMillis(), sawCutOff, now);
            }
            sawCutOff &= !moved && isCutOff(node);
            reign = new Reign(node.name(), node.pod().uid(), report.runId());
        }));
        return overtaken.or(() -> explain(
                topology,
                isDeleted,
                unexplained != null && now.isAfter(unexplained.time().plus(ANSWERS_ARE_FRESH_AFTER))));
    }

    private Optional<Failover> explain(Topology topology, Predicate<PodState> isDeleted, boolean waitNoLonger) {
        Change change = unexplained;
        if (change == null) {
            return Optional.empty();
        }
        Occasion occasion = member(topology, change.former())
                .map(former -> occasion(change, former, isDeleted))
                .orElse(Occasion.POD_DELETED);
        if (!waitNoLonger && (occasion == Occasion.SILENT || occasion == Occasion.CUT_OFF)) {
            return Optional.empty();
        }
        unexplained = null;
        return Optional.of(new Failover(change.former().pod(), occasion, change.successor(), change.millis()));
    }

    private static Occasion occasion(Change change, Member<NodeReport> former, Predicate<PodState> isDeleted) {
        Reign reign = change.former();
        PodState pod = former.pod();
        if (pod.phase() == PodState.Phase.TERMINATING || differs(reign.uid(), pod.uid())) {
            return Occasion.POD_DELETED;
        }
        if (pod.phase() == PodState.Phase.CRASHING || former.says(report -> differs(reign.runId(), report.runId()))) {
            return Occasion.PROCESS_ENDED;
        }
        if (!former.answers()) {
            return Occasion.SILENT;
        }
        if (change.sawCutOff() || former.says(report -> report.activity() != NodeReport.Activity.FOLLOWING)) {
            return Occasion.CUT_OFF;
        }
        return isDeleted.test(pod) ? Occasion.POD_DELETED : Occasion.ASKED;
    }

    private static boolean isCutOff(Member<NodeReport> node) {
        return node.says(report -> report.isMaster() && !report.handingOver() && !report.hasEnoughReplicas());
    }

    private static boolean differs(@Nullable String known, String seen) {
        return known != null && !known.equals(seen);
    }

    private static Optional<Member<NodeReport>> member(Topology topology, Reign reign) {
        return topology.nodes().stream()
                .filter(node -> node.name().equals(reign.pod()))
                .findFirst();
    }
}
