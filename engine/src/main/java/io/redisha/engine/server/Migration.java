package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.KeyEvent;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.persistence.rdb.PayloadWriter;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Records;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One {@code MIGRATE} in flight. It connects, logs in and selects the database, waits until this node's writes are
 * committed, sends the keys, and notes which of them the target took.
 */
final class Migration implements RespClient.Listener {
    static final String CANNOT_CONNECT = "IOERR error or timeout connecting to the client";

    private static final String ROLE_CHANGED = "ERR this node's role changed during MIGRATE, so it keeps the keys";
    private static final String KEY_CHANGED =
            "ERR a key changed during MIGRATE and is kept; the target has an older copy";
    private static final String NOT_COMMITTED =
            "NOREPLICAS The keys were not sent, as replicas lack the latest writes.";
    private static final Duration RECHECK = Duration.ofMillis(1);

    private enum Stage {
        CONNECTING,
        GREETING,
        COMMITTING,
        SENDING,
        ENDED
    }

    private final DataNode node;
    private final EventLoop loop;
    private final MigrationOrder order;
    private final Database database;
    private final MigrationLinks links;
    private final MigrationLinks.Connection connection;
    private final PayloadWriter payloads;
    private final Consumer<Migration> onEnded;
    private final String historyId;
    private final boolean onMaster;
    private final List<Slice> taken = new ArrayList<>();

    /** Until the keys are sent, those whose latest write may be past {@link #awaitedOffset}. */
    private final Set<Slice> changed;

    private Stage stage = Stage.CONNECTING;
    private long awaitedOffset;
    private long progressAtMillis;
    private long unsentBytes;
    private EventLoop.@Nullable Timer timeout;
    private @Nullable String error;

    /** @param onEnded is called between commands, at a time when writes are not paused */
    Migration(
            DataNode node,
            MigrationOrder order,
            Address target,
            Database database,
            MigrationLinks links,
            PayloadWriter payloads,
            Consumer<Migration> onEnded) {
        this.node = node;
        this.order = order;
        this.database = database;
        this.links = links;
        this.payloads = payloads;
        this.onEnded = onEnded;
        loop = node.server.loop;
        historyId = node.replication.stream().history().id();
        onMaster = node.replication.isMaster();
        changed = new HashSet<>(order.keys());
        connection = links.borrow(target, order.credentials(), this);
        progressAtMillis = loop.monotonicMillis();
        timeout = loop.schedule(Duration.ofMillis(order.timeoutMillis()), this::checkProgress);
        if (connection.isOpen()) {
            loop.execute(this::onOpen);
        }
    }

    boolean moves(Slice key) {
        return order.keys().contains(key);
    }

    void keyChanged(Database where, Slice key) {
        if (where.id() == database.id() && moves(key)) {
            changed.add(key.copy());
        }
    }

    void databaseChanging(Database where) {
        if (where.id() == database.id()) {
            changed.addAll(order.keys());
        }
    }

    /** Deletes the keys that the target holds as they are here, and replies. */
    void conclude(Call call) {
        List<Slice> deleted = new ArrayList<>();
        for (Slice key : order.copies() ? List.<Slice>of() : taken) {
            if (hasRoleChanged()) {
                fail(ROLE_CHANGED);
            } else if (!changed.contains(key) && database.delete(key)) {
                deleted.add(key);
                call.changed(database, key, KeyEvent.DEL);
            } else if (database.peekQuietly(key) != Records.NONE) {
                fail(KEY_CHANGED);
            }
        }
        if (!deleted.isEmpty()) {
            RespWriter out = call.replicateAs("DEL", deleted.size());
            deleted.forEach(out::bulk);
        }
        if (error == null) {
            call.reply().ok();
        } else {
            call.reply().error(error);
        }
    }

    void abandon() {
        stage = Stage.ENDED;
        requireNonNull(timeout).cancel();
        connection.client.close();
    }

    /** The keys wait for these replies: after a failed {@code SELECT} they would land in another database. */
    @Override
    public void onOpen() {
        if (stage != Stage.CONNECTING) {
            return;
        }
        enter(Stage.GREETING);
        if (!order.credentials().isEmpty()) {
            RespWriter out = command(() -> {}).array(1L + order.credentials().size());
            out.bulk("AUTH");
            order.credentials().forEach(out::bulk);
        }
        if (!Long.valueOf(order.database()).equals(connection.database)) {
            RespWriter out = command(() -> connection.database = order.database());
            out.array(2).bulk("SELECT").bulk(order.database());
        }
        flush();
    }

    @Override
    public void onClosed(Link.Failure failure) {
        giveUp();
    }

    private RespWriter command(Runnable onAccepted) {
        return connection.client.command(reply -> {
            progressAtMillis = loop.monotonicMillis();
            switch (reply) {
                case Reply.Text(String text) when text.equals("OK") -> onAccepted.run();
                case Reply.Failure(String message) -> fail("ERR Target instance replied with error: " + message);
                default -> fail("ERR Target instance replied with neither OK nor an error");
            }
            advance();
        });
    }

    private void flush() {
        connection.client.flush();
        unsentBytes = connection.client.pendingBytes();
        advance();
    }

    private void advance() {
        if (connection.client.awaitedReplies() > 0) {
            return;
        }
        if (stage == Stage.GREETING && error == null) {
            enter(Stage.COMMITTING);
            sendWhenCommitted();
        } else {
            links.giveBack(connection);
            end();
        }
    }

    /** The target must not be shown a write that a failover could still undo. */
    private void sendWhenCommitted() {
        if (stage != Stage.COMMITTING) {
            return;
        }
        if (!changed.isEmpty()) {
            changed.clear();
            awaitedOffset = node.server.heldReplies.lastWriteOffset();
        }
        if (hasRoleChanged()) {
            fail(ROLE_CHANGED);
            giveUp();
        } else if (node.server.heldReplies.committedOffset() < awaitedOffset) {
            loop.schedule(RECHECK, this::sendWhenCommitted);
        } else {
            enter(Stage.SENDING);
            node.prepareKeyspace();
            order.keys().forEach(this::send);
            flush();
        }
    }

    private void send(Slice key) {
        long record = database.peekQuietly(key);
        if (record == Records.NONE) {
            return;
        }
        long expiry = Records.expiry(record);
        long millisLeft = expiry == Records.NO_EXPIRY ? 0 : Math.max(1, expiry - node.server.keyspace.nowMillis());
        RespWriter out = command(() -> taken.add(key)).array(order.replaces() ? 5 : 4);
        payloads.writeBulk(record, out.bulk("RESTORE").bulk(key).bulk(millisLeft));
        if (order.replaces()) {
            out.bulk("REPLACE");
        }
    }

    private boolean hasRoleChanged() {
        return node.replication.isMaster() != onMaster
                || !node.replication.stream().history().id().equals(historyId);
    }

    /** The timeout is on silence, not on the whole transfer. */
    private void checkProgress() {
        if (stage == Stage.SENDING && connection.client.pendingBytes() < unsentBytes) {
            unsentBytes = connection.client.pendingBytes();
            progressAtMillis = loop.monotonicMillis();
        }
        long millisLeft = progressAtMillis + order.timeoutMillis() - loop.monotonicMillis();
        if (millisLeft > 0) {
            timeout = loop.schedule(Duration.ofMillis(millisLeft), this::checkProgress);
        } else {
            if (stage == Stage.COMMITTING) {
                fail(NOT_COMMITTED);
            }
            giveUp();
        }
    }

    private void giveUp() {
        String direction = unsentBytes > 0 && connection.client.pendingBytes() > 0 ? "writing" : "reading";
        fail(
                stage == Stage.CONNECTING
                        ? CANNOT_CONNECT
                        : "IOERR error or timeout " + direction + " to target instance");
        connection.client.close();
        end();
    }

    private void fail(String reply) {
        error = error == null ? reply : error;
    }

    private void enter(Stage next) {
        stage = next;
        progressAtMillis = loop.monotonicMillis();
    }

    private void end() {
        stage = Stage.ENDED;
        requireNonNull(timeout).cancel();
        reportWhenWritable();
    }

    private void reportWhenWritable() {
        if (node.pauses.holdsWrites()) {
            loop.schedule(RECHECK, this::reportWhenWritable);
        } else {
            onEnded.accept(this);
        }
    }
}
