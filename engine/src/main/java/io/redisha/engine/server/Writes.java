package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Effects;
import io.redisha.engine.command.KeyEvent;
import io.redisha.engine.replication.ReplicationStream;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import org.jspecify.annotations.Nullable;

/** Passes on what commands and expiry do to the data: to watchers, to the replication stream, and to the save points. */
final class Writes implements Effects, Keyspace.ExpiryListener {
    private final Server server;
    private final RespWriter nowhere = new RespWriter((bytes, offset, length) -> {});
    private @Nullable ReplicationStream stream;
    private boolean recorded;
    private int depth;
    private Runnable onFlushedAll = () -> {};
    /** Set while a script has asked that its writes are not replicated. */
    boolean muted;

    long recordCount;
    long changeCount;
    long expiredCount;

    Writes(Server server) {
        this.server = server;
    }

    /** @param stream null while writes are not to be recorded: on a replica, or with no replication at all */
    void recordTo(@Nullable ReplicationStream stream) {
        // A transaction can change the role. Left open, it would swallow all that the stream carries later.
        if (depth > 0 && (stream == null) != (this.stream == null)) {
            if (stream == null) {
                requireNonNull(this.stream).endTransaction();
            } else {
                stream.beginTransaction();
            }
        }
        this.stream = stream;
    }

    @Override
    public boolean isRecording() {
        return stream != null && !muted;
    }

    @Override
    public RespWriter record(int database) {
        if (stream == null || muted) {
            return nowhere;
        }
        recorded = true;
        recordCount++;
        return stream.record(database);
    }

    @Override
    public void keyChanged(Database database, Slice key) {
        changeCount++;
        touch(database, key);
        server.tracking.keyChanged(key);
    }

    @Override
    public void countAs(long changes) {
        changeCount += changes - 1;
    }

    private void touch(Database database, Slice key) {
        server.watches.touch(database, key);
        server.heldReplies.keyChanged(database, key);
        server.blocking.keyChanged(database, key);
        server.migrations.keyChanged(database, key);
    }

    @Override
    public void raise(Database database, KeyEvent event, Slice key) {
        server.notifications.raise(database, event, key);
    }

    @Override
    public void quietChange(Database database, Slice key) {
        changeCount++;
        server.heldReplies.keyChanged(database, key);
        server.migrations.keyChanged(database, key);
    }

    @Override
    public void wake(Database database, Slice key) {
        server.blocking.keyChanged(database, key);
    }

    @Override
    public void otherChange() {
        changeCount++;
        server.heldReplies.databaseChanged();
    }

    @Override
    public void databaseChanging(Database database) {
        changeCount += Math.max(1, database.size());
        server.watches.touchAll(database);
        server.heldReplies.databaseChanged();
        server.blocking.databaseChanging(database);
        server.migrations.databaseChanging(database);
        server.tracking.databaseChanging();
    }

    @Override
    public void onExpired(Database database, Slice key) {
        expiredCount++;
        onRemoved(database, key, KeyEvent.EXPIRED);
    }

    /** The server has deleted a key by itself. */
    void onRemoved(Database database, Slice key, KeyEvent event) {
        boolean wasMuted = muted;
        muted = false;
        try {
            record(database.id()).array(2).bulk("DEL").bulk(key);
        } catch (RuntimeException | Error e) {
            server.brokenWrites.contain("An expiry or an eviction", e);
            throw e;
        } finally {
            muted = wasMuted;
        }
        changeCount++;
        touch(database, key);
        server.tracking.keyDropped(key);
        raise(database, event, key);
    }

    void whenFlushedAll(Runnable listener) {
        onFlushedAll = listener;
    }

    @Override
    public void flushedAll() {
        onFlushedAll.run();
    }

    @Override
    public void beginTransaction() {
        if (depth++ == 0 && stream != null) {
            stream.beginTransaction();
        }
    }

    @Override
    public void endTransaction() {
        if (--depth == 0 && stream != null) {
            recorded |= stream.endTransaction();
        }
    }

    void afterCommand(Client client) {
        if (recorded && stream != null) {
            recorded = false;
            client.writtenOffset = stream.offset();
        }
    }
}
