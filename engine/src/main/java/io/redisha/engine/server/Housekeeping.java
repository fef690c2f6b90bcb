package io.redisha.engine.server;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Turn;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Garbage;
import io.redisha.engine.store.Keyspace;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Deletes expired keys, frees garbage and compacts pages, a turn at a time so that clients never wait for it. */
final class Housekeeping {
    /** Leaves most of the time to clients even when there is much to do. */
    private static final Duration BETWEEN_TURNS = Duration.ofNanos(200_000);

    /** Each round looks at one more step of a database for every so many expiring keys, even if it finds nothing. */
    private static final int KEYS_FOR_STEP = 16 * 1024;

    private static final int MAX_FRUITLESS_STEPS = 64;

    private final EventLoop loop;
    private final Keyspace keyspace;
    private final Spikes spikes;
    private final Runnable prepareKeyspace;
    private EventLoop.@Nullable Timer nextTurn;
    private long turnEndedAtNanos;
    private boolean urgent;
    private int database;
    private int fruitlessSteps;

    Housekeeping(EventLoop loop, Keyspace keyspace, Spikes spikes, Runnable prepareKeyspace) {
        this.loop = loop;
        this.keyspace = keyspace;
        this.spikes = spikes;
        this.prepareKeyspace = prepareKeyspace;
    }

    /** Starts a round, which goes once through the databases and stays with each for as long as that pays. */
    void start() {
        if (database == keyspace.databaseCount()) {
            database = 0;
        }
        if (keyspace.garbage().claimTrim()) {
            loop.offload(Garbage::trimHeap, _ -> {});
        }
        if (nextTurn == null) {
            takeTurn(0);
        }
    }

    void stop() {
        if (nextTurn != null) {
            nextTurn.cancel();
        }
    }

    private void takeNextTurn() {
        long clientNanos = loop.monotonicNanos() - turnEndedAtNanos;
        takeTurn(urgent ? clientNanos : clientNanos / 2);
    }

    private void takeTurn(long earnedNanos) {
        nextTurn = null;
        prepareKeyspace.run();
        long startMillis = loop.monotonicMillis();
        boolean more = Turn.take(loop, Turn.nanosFor(earnedNanos), this::step);
        spikes.consider("expire-cycle", loop.monotonicMillis() - startMillis);
        if (more) {
            turnEndedAtNanos = loop.monotonicNanos();
            urgent = keyspace.garbage().isAwaited() || keyspace.compaction().isUrgent();
            nextTurn = loop.schedule(urgent ? Duration.ZERO : BETWEEN_TURNS, this::takeNextTurn);
        }
        keyspace.garbage().notifyIfEmpty();
    }

    private boolean step() {
        // Garbage cannot be moved, and freeing it may leave nothing to compact.
        boolean tidied = keyspace.reclaim() || keyspace.compaction().advance();
        return expire() || tidied;
    }

    private boolean expire() {
        int count = keyspace.databaseCount();
        while (database < count
                && (keyspace.expiryRule() != ExpiryRule.DELETE
                        || keyspace.database(database).expiringSize() == 0)) {
            database++;
        }
        if (database == count) {
            return false;
        }
        Database current = keyspace.database(database);
        if (!keyspace.expireSome(current)
                && ++fruitlessSteps > Math.min(MAX_FRUITLESS_STEPS, current.expiringSize() / KEYS_FOR_STEP)) {
            fruitlessSteps = 0;
            database++;
        }
        return true;
    }
}
