package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Effects;
import io.redisha.engine.replication.ReplicationStream;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import org.jspecify.annotations.Nullable;

/** Passes on what commands and expiry do to the data: to watchers, to the replication stream, and to the save points. */
final class Writes implements Effects, Keyspace.ExpiryListener {
    private final Watches watches;
    private final HeldReplies heldReplies;
    private final RespWriter nowhere = new RespWriter((bytes, offset, length) -> {});
    private @Nullable ReplicationStream stream;
    private boolean recorded;
    private int depth;
    private Runnable onFlushedAll = () -> {};
    long recordCount;
    long changeCount;
    long expiredCount;

    Writes(Watches watches, HeldReplies heldReplies) {
        this.heldReplies = heldReplies;
        this.watches = watches;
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
        return stream != null;
    }

    @Override
    public RespWriter record(int database) {
        if (stream == null) {
            return nowhere;
        }
        recorded = true;
        recordCount++;
        return stream.record(database);
    }

    @Override
    public void keyChanged(Database database, Slice key) {
        changeCount++;
        watches.touch(database, key);
        heldReplies.keyChanged(database, key);
    }

    @Override
    public void databaseChanging(Database database) {
        changeCount += Math.max(1, database.size());
        watches.touchAll(database);
        heldReplies.databaseChanged();
    }

    @Override
    public void onExpired(Database database, Slice key) {
        expiredCount++;
        keyChanged(database, key);
        record(database.id()).array(2).bulk("DEL").bulk(key);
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
