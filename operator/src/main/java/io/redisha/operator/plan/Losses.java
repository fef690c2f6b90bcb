package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.RedisHAStatus.History;
import io.redisha.operator.plan.Conditions.Finding;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.QuorumReport;
import io.redisha.operator.topology.Topology;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices that acknowledged writes may be gone, and says so until a person accepts that. A group that has lost
 * everything cannot know it, so the status remembers which group there was and, as only a quorum has a group's ID, which
 * master the data began with.
 */
record Losses(RedisHA resource) {
    static final String CONDITION = "PossibleDataLoss";
    /** Its value names one loss, so an annotation that is left in place cannot hide the next. */
    static final String ACCEPTANCE = "redisha.io/accept-loss";

    @Nullable
    History history(Topology topology) {
        Optional<History> known = Optional.ofNullable(resource.getStatus()).map(RedisHAStatus::history);
        return topology.master()
                .flatMap(Member::answer)
                .filter(master -> master.quorum() == null || master.quorum().hasCommitted())
                .map(master -> extend(known.orElse(new History(null, 0, null, null)), master))
                .or(() -> known)
                .map(this::lessAccepted)
                .orElse(null);
    }

    Finding finding(@Nullable History history) {
        if (history == null || history.possibleLoss() == null) {
            return new Finding(false, "NoLossToReport", "No possible loss of acknowledged writes awaits acceptance");
        }
        String advice =
                " Check or restore the data, then clear this with: kubectl -n %s annotate --overwrite rha %s %s=%s"
                        .formatted(
                                resource.getMetadata().getNamespace(),
                                resource.getMetadata().getName(),
                                ACCEPTANCE,
                                history.possibleLoss());
        return history.lossTerm() == 0
                ? new Finding(true, "GroupStartedAfresh", "No pod had the group's data, so it started afresh." + advice)
                : new Finding(
                        true,
                        "VotersLostState",
                        "Term " + history.lossTerm() + " began with too few of the old voters, so acknowledged writes"
                                + " may be missing." + advice);
    }

    private static History extend(History known, NodeReport master) {
        String origin = known.origin() == null || master.lineage().first()
                ? master.lineage().id()
                : known.origin();
        boolean newOrigin = known.origin() != null && !origin.equals(known.origin());
        QuorumReport quorum = master.quorum();
        if (quorum == null) {
            return newOrigin
                    ? new History(null, 0, origin, origin)
                    : new History(known.group(), known.lossTerm(), origin, known.possibleLoss());
        }
        boolean afresh = known.group() == null ? newOrigin : !quorum.group().equals(known.group());
        return afresh || quorum.lossTerm() > known.lossTerm()
                ? new History(quorum.group(), quorum.lossTerm(), origin, quorum.group() + "-" + quorum.lossTerm())
                : new History(quorum.group(), known.lossTerm(), origin, known.possibleLoss());
    }

    private History lessAccepted(History history) {
        String accepted = resource.getMetadata().getAnnotations().get(ACCEPTANCE);
        return accepted != null && accepted.equals(history.possibleLoss())
                ? new History(history.group(), history.lossTerm(), history.origin(), null)
                : history;
    }
}
