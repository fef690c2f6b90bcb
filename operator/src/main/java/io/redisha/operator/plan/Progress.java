package io.redisha.operator.plan;

import io.redisha.operator.api.Units;
import io.redisha.operator.topology.PodState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Notices a change that has stopped moving, though nothing names an error. Not thread-safe. */
public final class Progress {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    /** One pod's turn may hold a load and a full sync. */
    private static final long SLOW_BYTES_PER_SECOND = 8 * Units.MI;

    private int workLeftHash;
    private Instant since = Instant.MAX;

    /** @param step what the operator is doing or awaiting */
    public Optional<Cause> overdue(Situation situation, Step step, Instant now) {
        if (situation.spec().paused() || !situation.isChanging()) {
            since = Instant.MAX;
            return Optional.empty();
        }
        List<String> outdated =
                situation.outdatedPods().stream().map(PodState::uid).toList();
        int hash = Objects.hash(situation.spec(), situation.inForce(), outdated);
        if (hash != workLeftHash || now.isBefore(since)) {
            workLeftHash = hash;
            since = now;
        }
        Duration patience = PATIENCE.plusSeconds(situation.inForce().sizing().data() / SLOW_BYTES_PER_SECOND);
        return now.isAfter(since.plus(patience))
                ? Optional.of(new Cause(
                        "NoProgress",
                        "The change has not moved for over " + patience.toMinutes() + " minutes. "
                                + step.cause().message()))
                : Optional.empty();
    }
}
