package io.redisha.engine.replication;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.quorum.Member;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replica's side: keeps a {@link MasterLink} to the chosen master, and connects again when it breaks. */
final class Upstream {
    private static final Logger LOG = LoggerFactory.getLogger(Upstream.class);
    private static final long STILL_UP = -1;
    private static final long FIRST_RETRY_MILLIS = 10;
    private static final long LAST_RETRY_MILLIS = 500;

    /** A full sync costs the master much, so one that keeps failing is tried less often. */
    private static final long LAST_SYNC_RETRY_MILLIS = 10_000;

    /** A source serves production, and forks for each. */
    private static final long FIRST_SOURCE_RETRY_MILLIS = 1000;

    private static final long LAST_SOURCE_RETRY_MILLIS = 300_000;

    private final Node node;
    private final ReplicationStream stream;
    private final Replicas replicas;
    private final Member member;
    private final Supplier<AppendLog> log;
    private final BooleanSupplier hasSource;
    private final Replication.Host host;
    private @Nullable Address master;
    private @Nullable MasterLink link;
    private EventLoop.@Nullable Timer retry;
    private long retryMillis = FIRST_RETRY_MILLIS;
    private @Nullable Address syncFailedWith;
    private long syncRetryMillis = FIRST_RETRY_MILLIS;
    private long nextSyncAtMillis;
    private String lastFailure = "";
    private String syncFailure = "";
    private boolean loading;
    private boolean dataDropped;
    private boolean synced;
    private boolean wasUp;

    /** {@link #STILL_UP} from the start of a stream until its end is noted. */
    private long downSinceMillis;

    private long followedAtMillis;
    private long lastContactMillis;
    private long takeoverMillis = -1;

    Upstream(
            Node node,
            ReplicationStream stream,
            Replicas replicas,
            Member member,
            Supplier<AppendLog> log,
            BooleanSupplier hasSource,
            Replication.Host host) {
        this.node = node;
        this.stream = stream;
        this.replicas = replicas;
        this.member = member;
        this.log = log;
        this.hasSource = hasSource;
        this.host = host;
    }

    @Nullable
    Address master() {
        return master;
    }

    MasterLink.State state() {
        return link == null ? MasterLink.State.CLOSED : link.state();
    }

    long heardAtMillis() {
        return link == null ? followedAtMillis : link.heardAtMillis();
    }

    boolean isUp() {
        return state() == MasterLink.State.STREAMING;
    }

    boolean isSyncing() {
        return state() == MasterLink.State.RECEIVING || state() == MasterLink.State.LOADING;
    }

    /** Whether the keyspace holds part of a snapshot. */
    boolean isLoading() {
        return loading;
    }

    /** Whether the old data has gone and no snapshot has taken its place. */
    boolean isDataDropped() {
        return dataDropped;
    }

    /** Whether the data has been a master's, or in step with one, since the process started. */
    boolean hasSynced() {
        return synced;
    }

    void onPromoted() {
        stop();
        synced = true;
        dataDropped = false;
        takeoverMillis = wasUp ? node.nowMillis() - lastContactMillis : -1;
    }

    /** From the last word of the former master until this node's promotion, or -1 if it had followed none. */
    long takeoverMillis() {
        return takeoverMillis;
    }

    void markUnsynced() {
        synced = false;
    }

    /** Whether the master is a {@link Source}, and so no member of the group. */
    boolean followsSource() {
        return hasSource.getAsBoolean();
    }

    /** Why the link last broke, or "" if it has been up since. */
    String lastFailure() {
        return lastFailure;
    }

    /** Why the master's data could not be taken, or "" if it has been since. */
    String syncFailure() {
        return syncFailure;
    }

    void forgetSyncFailures() {
        syncFailedWith = null;
        syncFailure = "";
        syncRetryMillis = FIRST_RETRY_MILLIS;
    }

    void follow(Address master) {
        stop();
        this.master = master;
        followedAtMillis = node.nowMillis();
        connect();
    }

    void stop() {
        noteDown();
        MasterLink old = link;
        link = null;
        if (old != null) {
            old.close();
        }
        if (retry != null) {
            retry.cancel();
        }
        master = null;
        retryMillis = FIRST_RETRY_MILLIS;
        lastFailure = "";
    }

    private void connect() {
        long waitMillis = requireNonNull(master).equals(syncFailedWith) ? nextSyncAtMillis - node.nowMillis() : 0;
        if (waitMillis > 0) {
            retry = node.loop().schedule(Duration.ofMillis(waitMillis), this::connect);
        } else {
            link = new MasterLink(this, node, stream, member, log.get(), master);
        }
    }

    /** The delay outlasts {@link #stop}, since a master keeps inviting a voter that is not attached. */
    void onSyncFailed(String reason) {
        syncFailedWith = master;
        syncFailure = reason;
        if (followsSource()) {
            syncRetryMillis = Math.max(syncRetryMillis, FIRST_SOURCE_RETRY_MILLIS);
        }
        nextSyncAtMillis = node.nowMillis() + syncRetryMillis;
        syncRetryMillis = Math.min(2 * syncRetryMillis, lastSyncRetryMillis());
    }

    private long lastSyncRetryMillis() {
        return followsSource() ? LAST_SOURCE_RETRY_MILLIS : LAST_SYNC_RETRY_MILLIS;
    }

    void tick() {
        if (link != null) {
            link.tick();
        }
    }

    void onDurable() {
        if (link != null) {
            link.keepPace();
        }
    }

    /** A copy of a source is loaded straight from the link, where it can be stopped if it outgrows the memory. */
    boolean hasDataToLose() {
        return !followsSource()
                && (!node.keyspace().isEmpty() || member.marker().hasVoters());
    }

    void onContinued(String historyId) {
        if (!historyId.equals(stream.history().id())) {
            if (followsSource()) {
                stream.followRenaming(historyId);
            } else {
                stream.fork(historyId);
            }
            // They learn the new name by reconnecting.
            replicas.disconnectAll();
        }
    }

    void onLoadStart() {
        loading = true;
        dataDropped = true;
        host.beforeDataReplaced();
        forgetHistory();
    }

    /** @throws IllegalArgumentException if the snapshot's fields cannot be read */
    void onLoaded(String historyId, long offset, Map<String, String> aux) {
        Marker marker = Replication.markerIn(aux);
        stream.restart(historyId, offset, aux);
        node.settings().events.adopt(aux);
        member.onMarker(marker);
        loading = false;
        dataDropped = false;
    }

    /** A load has failed half way, or a command has. */
    void onDataLost() {
        loading = false;

        forgetHistory();
        member.onDataLost();
    }

    void forgetHistory() {
        synced = false;
        replicas.disconnectAll();
        stream.forget();
    }

    Applier onStreaming(Link connection, Applier.Listener listener) {
        synced = true;
        wasUp = true;
        syncFailure = "";
        if (node.nowMillis() - nextSyncAtMillis > lastSyncRetryMillis()) {
            syncRetryMillis = FIRST_RETRY_MILLIS;
        }
        downSinceMillis = STILL_UP;
        retryMillis = FIRST_RETRY_MILLIS;
        lastFailure = "";
        host.onSynced();
        return host.openApplier(connection, stream.database(), listener);
    }

    @SuppressWarnings("ReferenceEquality")
    void onBroken(MasterLink broken, String reason) {
        if (broken != link) {
            return;
        }
        noteDown();
        link = null;
        if (!reason.equals(lastFailure)) {
            LOG.warn("No link to master {}: {}", master, reason);
        }
        lastFailure = reason;
        retry = node.loop().schedule(Duration.ofMillis(retryMillis), this::connect);
        retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
        member.onLinkBroken();
    }

    private void noteDown() {
        if (downSinceMillis == STILL_UP) {
            downSinceMillis = node.nowMillis();
            lastContactMillis = heardAtMillis();
        }
    }

    void describe(InfoWriter info) {
        long now = node.nowMillis();
        info.field("master_host", master == null ? "?" : master.host())
                .field("master_port", master == null ? 0 : master.port())
                .field("master_link_status", isUp() ? "up" : "down")
                .field("master_last_io_seconds_ago", link != null && isUp() ? (now - link.heardAtMillis()) / 1000 : -1)
                .field("master_sync_in_progress", isSyncing())
                .field("slave_read_repl_offset", stream.offset())
                .field("slave_repl_offset", stream.offset());
        if (!isUp()) {
            info.field("master_link_down_since_seconds", wasUp ? (now - downSinceMillis) / 1000 : -1);
        }
        // Sentinels must not choose a node that cannot write its promise down, nor one that follows a source.
        boolean eligible = log.get().failure() == null && !followsSource();
        info.field("slave_priority", eligible ? node.settings().priority.get() : 0)
                .field("slave_read_only", node.settings().replicaReadOnly.get())
                .field("replica_announced", node.settings().announced.get());
    }
}
