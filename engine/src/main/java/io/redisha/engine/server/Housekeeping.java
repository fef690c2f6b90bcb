package io.redisha.engine.server;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Keyspace;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Deletes expired keys and frees flushed ones, a millisecond at a time so that clients never wait for it. */
final class Housekeeping {
    private static final long TURN_MILLIS = 1;
    private static final int STEPS_IN_TURN = 64;

    /** Leaves most of the time to clients even when there is much to do. */
    private static final Duration BETWEEN_TURNS = Duration.ofMillis(2);

    private final EventLoop loop;
    private final Keyspace keyspace;
    private final Runnable prepareKeyspace;
    private EventLoop.@Nullable Timer nextTurn;
    private int database;

    Housekeeping(EventLoop loop, Keyspace keyspace, Runnable prepareKeyspace) {
        this.loop = loop;
        this.keyspace = keyspace;
        this.prepareKeyspace = prepareKeyspace;
    }

    /** Goes once through the databases, staying with each for as long as that pays. */
    void start() {
        if (nextTurn == null) {
            database = 0;
            takeTurn();
        }
    }

    void stop() {
        if (nextTurn != null) {
            nextTurn.cancel();
        }
    }

    private void takeTurn() {
        nextTurn = null;
        prepareKeyspace.run();
        long deadline = loop.monotonicMillis() + TURN_MILLIS;
        for (int steps = 0; steps < STEPS_IN_TURN && loop.monotonicMillis() <= deadline; steps++) {
            boolean reclaimed = keyspace.reclaim();
            if (!expire() && !reclaimed) {
                return;
            }
        }
        nextTurn = loop.schedule(BETWEEN_TURNS, this::takeTurn);
    }

    private boolean expire() {
        int count = keyspace.expiryRule() == ExpiryRule.DELETE
                ? keyspace.databases().size()
                : 0;
        while (database < count && keyspace.database(database).expiringSize() == 0) {
            database++;
        }
        if (database < count && !keyspace.expireSome(keyspace.database(database))) {
            database++;
        }
        return database < count;
    }
}
