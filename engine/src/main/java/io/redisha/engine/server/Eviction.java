package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.KeyEvent;
import io.redisha.engine.config.MemorySettings;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Turn;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.EvictionPolicy;
import io.redisha.engine.store.Evictor;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Keyspace;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds the data to {@code maxmemory}, by freeing garbage and, when there is none, by evicting keys.
 *
 * <p>Each command first frees what the writes before it took. A greater excess, as when the limit is lowered, goes in
 * turns between commands. So the data never grows while it is over the limit, and yet no command pays for all of it.
 */
final class Eviction implements Feature {
    /** Pages may take this share beyond the limit before writes have to help with compacting them. */
    private static final int SLACK_FRACTION = 16;

    private static final long LEAST_SLACK_BYTES = 8 * 1024 * 1024;
    private static final int EVICTIONS_FOR_COMPACTION_STEP = 4;

    private final DataNode node;
    private final Server server;
    private final Keyspace keyspace;
    private final Evictor evictor;
    private final BooleanSupplier stepToCeiling = this::stepToCeiling;
    private long limitBytes;

    /** What a write must get back to: the limit, or as near as the turns have come to it. */
    private long ceilingBytes;

    private EventLoop.@Nullable Timer nextTurn;
    private boolean exhausted;
    private boolean behind;
    private long evictedCount;

    Eviction(DataNode node) {
        this.node = node;
        server = node.server;
        keyspace = server.keyspace;
        evictor = new Evictor(keyspace, this::onEvicted);
        // Keys that are loaded before any command has run are stamped with this time.
        keyspace.setTime(server.loop.unixMillis(), ExpiryRule.HIDE);
        configure();
        server.settings.onChange(() -> {
            configure();
            scheduleTurn();
        });
    }

    /** Evicts as needed and allowed. Returns false if commands that take more memory are to be refused. */
    boolean makeRoom() {
        if (!isLimited()) {
            exhausted = false;
            return true;
        }
        boolean betweenCommands = !server.dispatcher.isNested();
        if (betweenCommands && isCrowded()) {
            keyspace.compaction().advance();
        }
        if (keyspace.usedBytes() <= limitBytes) {
            exhausted = false;
        } else if (betweenCommands && keyspace.expiryRule() == ExpiryRule.DELETE) {
            behind = freeSome() && keyspace.usedBytes() > ceilingBytes && free(stepToCeiling);
            scheduleTurn();
        }
        return !exhausted;
    }

    /** A read also frees what the last write took, but is not slowed down once that has proved a long job. */
    void beforeRead() {
        if (isLimited()
                && keyspace.usedBytes() > ceilingBytes
                && !behind
                && !exhausted
                && !server.heldReplies.isFull()) {
            makeRoom();
        }
    }

    /** Whether commands that take more memory are to wait, because a turn was too short to free what the last took. */
    boolean isBehind() {
        return behind;
    }

    @Override
    public void tick() {
        if (keyspace.expiryRule() != ExpiryRule.DELETE) {
            // What a node took on as a replica must not hold up its first writes as master.
            ceilingBytes = Math.max(limitBytes, keyspace.usedBytes());
        }
        if (node.replication.isLoading()) {
            keyspace.setTime(server.loop.unixMillis(), keyspace.expiryRule());
        } else {
            scheduleTurn();
        }
    }

    @Override
    public void describe(Info info) {
        info.add("stats", out -> out.field("evicted_keys", evictedCount));
        info.add("memory", out -> out.field("maxmemory_exhausted", exhausted && keyspace.usedBytes() > limitBytes));
    }

    @Override
    public void resetStatistics() {
        evictedCount = 0;
    }

    @Override
    public void close() {
        if (nextTurn != null) {
            nextTurn.cancel();
        }
    }

    private void configure() {
        MemorySettings settings = server.settings.memory;
        EvictionPolicy policy = EvictionPolicy.named(settings.policy.get());
        evictor.configure(policy, settings.samples.get());
        Duration decay = Duration.ofMinutes(settings.lfuDecayMinutes.get());
        keyspace.usage().configure(policy.measure(), settings.lfuLogFactor.get(), decay);
        long maxMemory = server.settings.maxMemory.get();
        limitBytes = maxMemory == 0 ? Long.MAX_VALUE : maxMemory;
        ceilingBytes = Math.max(limitBytes, keyspace.usedBytes());
    }

    private void scheduleTurn() {
        if (nextTurn == null && keyspace.usedBytes() > limitBytes) {
            nextTurn = server.loop.schedule(Duration.ZERO, this::takeTurn);
        }
    }

    private void takeTurn() {
        nextTurn = null;
        boolean more = mayEvictNow() && free(() -> keyspace.usedBytes() > limitBytes && freeSome());
        if (more) {
            scheduleTurn();
        }
        if (behind && (!more || keyspace.usedBytes() <= ceilingBytes)) {
            behind = false;
            server.clients.retryPostponed();
        }
        ceilingBytes = Math.max(limitBytes, Math.min(ceilingBytes, keyspace.usedBytes()));
    }

    private boolean mayEvictNow() {
        if (!node.replication.hasStarted() || node.replication.isLoading()) {
            return false;
        }
        node.prepareKeyspace();
        // Deletions must not pile up faster than the replicas confirm them.
        return keyspace.expiryRule() == ExpiryRule.DELETE && !server.heldReplies.isFull();
    }

    /** Returns whether the turn ended with work left. */
    private boolean free(BooleanSupplier step) {
        long startMillis = server.loop.monotonicMillis();
        boolean more = Turn.take(server.loop, step);
        server.spikes.consider("eviction-cycle", server.loop.monotonicMillis() - startMillis);
        return more;
    }

    private boolean stepToCeiling() {
        return freeSome() && keyspace.usedBytes() > ceilingBytes;
    }

    private boolean freeSome() {
        exhausted = !keyspace.reclaim() && !evictor.evictOne();
        // Small keys that go at random leave room that the larger values which push them out cannot use.
        if (!exhausted && evictedCount % EVICTIONS_FOR_COMPACTION_STEP == 0 && isCrowded()) {
            keyspace.compaction().advance();
        }
        return !exhausted;
    }

    private boolean isLimited() {
        return limitBytes != Long.MAX_VALUE;
    }

    private boolean isCrowded() {
        return keyspace.reservedBytes() - ceilingBytes > Math.max(LEAST_SLACK_BYTES, limitBytes / SLACK_FRACTION);
    }

    private void onEvicted(Database database, Slice key) {
        evictedCount++;
        server.writes.onRemoved(database, key, KeyEvent.EVICTED);
    }
}
