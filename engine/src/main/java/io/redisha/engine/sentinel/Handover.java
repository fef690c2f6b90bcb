package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import org.jspecify.annotations.Nullable;

/**
 * Has a live master run FAILOVER: it holds writes until the replica has them all, then the two swap roles. No write is
 * lost. A master that lacks the command gets a {@link DirectPromotion} of its replica, as under Redis Sentinel.
 */
final class Handover implements Promotion {
    /** How long the master may hold writes. Redis learns a replica's offset only once a second. */
    private static final long CATCH_UP_MILLIS = 2_000;

    /** After this long, a handover is taken to be stuck. */
    static final long LIMIT_MILLIS = CATCH_UP_MILLIS + 1_000;

    private static final long POLL_MILLIS = 3;

    /** A RedisHA node announces its promotion, so polling only has to notice a failure. */
    private static final long ENGINE_POLL_MILLIS = 100;

    private final Context context;
    private final Node master;
    private final Node chosen;
    private final String chosenRunId;
    private final long deadline;
    private long acceptedMark = Context.NEVER;
    private boolean refused;
    private boolean lacksCommand;
    private @Nullable Promotion fallback;

    Handover(Node master, Node chosen) {
        this.context = master.context;
        this.master = master;
        this.chosen = chosen;
        chosenRunId = chosen.info().runId();
        deadline = context.now() + LIMIT_MILLIS;
        Address target = master.info().replicas().stream()
                .filter(chosen::isAt)
                .findFirst()
                .orElse(chosen.address);
        master.connection.send(
                this::onAnswer,
                master.nameOf("FAILOVER"),
                "TO",
                target.host(),
                Integer.toString(target.port()),
                "TIMEOUT",
                Long.toString(CATCH_UP_MILLIS));
    }

    private void onAnswer(Answer answer) {
        if (answer.isError()) {
            context.effects().warn(master.address + " refuses to hand over: " + answer.text());
            refused = true;
            lacksCommand = answer.isError("ERR unknown command") || answer.isError("NOPERM");
        } else {
            acceptedMark = context.mark();
        }
    }

    @Override
    public Progress advance() {
        if (lacksCommand) {
            if (fallback == null) {
                fallback = new DirectPromotion(chosen);
            }
            return fallback.advance();
        }
        long period = chosen.info().isEngine() ? ENGINE_POLL_MILLIS : POLL_MILLIS;
        chosen.poll(period);
        master.poll(period);
        if (chosen.info().isMaster() && chosen.info().runId().equals(chosenRunId)) {
            if (!forwardsClients()) {
                chosen.settleRole();
            }
            return Progress.DONE;
        }
        boolean gaveUp = master.hasReportedSince(acceptedMark)
                && master.info().isMaster()
                && !master.info().isHandingOver();
        return refused || gaveUp || master.isRefusing() || context.reached(deadline)
                ? Progress.FAILED
                : Progress.PENDING;
    }

    @Override
    public void onAnnounced() {
        if (fallback != null) {
            return;
        }
        if (!forwardsClients()) {
            master.settleRole();
        } else if (!master.info().needsElection()) {
            master.storeRole();
            chosen.storeRole();
        }
    }

    /** A RedisHA master passes its clients' commands on to its successor, so no connection of either may be cut. */
    private boolean forwardsClients() {
        return master.info().isEngine();
    }

    @Override
    public long term() {
        return chosen.info().term();
    }

    @Override
    public void abandon() {
        if (!refused) {
            master.tell("FAILOVER", "ABORT");
        }
    }
}
