package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.Keys;
import io.redisha.engine.resp.Request;
import io.redisha.engine.store.Database;
import java.util.ArrayList;
import java.util.List;

/**
 * Works out how much of the replication stream must be committed before each reply may go. A write waits for every
 * write so far. A read waits only for the last write to its own keys.
 */
final class HeldReplies {
    private static final long NOT_HOLDING = Long.MAX_VALUE;

    /** Past these, commands wait unread, so a master that cannot commit does not run out of memory. */
    private static final long MAX_UNCOMMITTED_BYTES = 8 * 1024 * 1024;

    private static final long MAX_HELD_BYTES = 16 * 1024 * 1024;

    private final Server server;
    private final List<Client> waiting = new ArrayList<>();
    private final UncommittedKeys uncommitted = new UncommittedKeys();
    private boolean everythingChanged;
    private long committedOffset = NOT_HOLDING;
    private long beganAtOffset;
    private long everyKeyOffset;
    private long lastWriteOffset;

    /** What all outboxes hold together. */
    long heldBytes;

    HeldReplies(Server server) {
        this.server = server;
    }

    boolean isHolding() {
        return committedOffset != NOT_HOLDING;
    }

    long committedOffset() {
        return committedOffset;
    }

    long lastWriteOffset() {
        return lastWriteOffset;
    }

    boolean isFull() {
        return isHolding()
                && (heldBytes > MAX_HELD_BYTES
                        || uncommitted.isCrowded()
                        || streamOffset() - Math.max(committedOffset, beganAtOffset) > MAX_UNCOMMITTED_BYTES);
    }

    /** @param doubtful whether what the node holds now counts as committed only once the stream is, up to its present end */
    void begin(boolean doubtful) {
        if (!isHolding()) {
            uncommitted.start();
            server.clients.all().forEach(client -> client.requiredOffset = 0);
        }
        committedOffset = 0;
        beganAtOffset = streamOffset();
        everyKeyOffset = doubtful ? beganAtOffset : 0;
        lastWriteOffset = everyKeyOffset;
    }

    void onCommitted(long offset) {
        committedOffset = offset;
        uncommitted.onCommitted(offset);
        for (int i = 0; i < waiting.size(); i++) {
            waiting.get(i).awaitsCommit = false;
            waiting.get(i).flushSoon();
        }
        waiting.clear();
        server.clients.retryPostponed();
    }

    void releaseAll() {
        onCommitted(NOT_HOLDING);
    }

    /** The node is no longer master. What it has not committed may or may not survive, so those replies never go. */
    void abandon() {
        if (isHolding()) {
            for (Client client : server.clients.all()) {
                client.settleRequirement();
                if (client.requiredOffset > committedOffset) {
                    client.abandonReplies();
                }
            }
            releaseAll();
        }
    }

    /** The client has replies left in its outbox, and is to be flushed again at the next commit. */
    void await(Client client) {
        if (!client.awaitsCommit) {
            client.awaitsCommit = true;
            waiting.add(client);
        }
    }

    void keyChanged(Database database, Slice key) {
        if (isHolding() && !uncommitted.add(hashOf(database, key))) {
            everythingChanged = true;
        }
    }

    void databaseChanged() {
        everythingChanged = isHolding();
    }

    /** @param recorded whether the command added to the stream */
    void afterCommand(Client client, Command command, Request request, boolean recorded) {
        if (!isHolding()) {
            return;
        }
        stampChanges();
        long required = 0;
        if (command.isIn(Category.SCRIPTING)) {
            required = lastWriteOffset;
        } else if (command.has(Flag.READONLY)) {
            required = lastWriteOffset <= committedOffset ? 0 : lastWriteTo(client.call.db(), command.keys(), request);
        } else if (command.has(Flag.WRITE) || Transaction.isExec(command)) {
            // A write that changes nothing still tells its client that the data is so.
            required = Math.max(lastWriteOffset, beganAtOffset);
        } else {
            return;
        }
        if ((!recorded || required < streamOffset())
                && server.settings.linearizableReads.get()
                && server.node().replication.member().isLeading()) {
            // Only a quorum that still follows this node can acknowledge something that is sent after the read.
            server.node().replication.requestAcks();
            required = streamOffset() + 1;
        }
        client.require(required);
    }

    /** Whether the command only reads, and its reply could go at once. */
    boolean isFreeRead(Client client, Command command, Request request) {
        stampChanges();
        return command.has(Flag.READONLY)
                && !command.isIn(Category.SCRIPTING)
                && !server.settings.linearizableReads.get()
                && !client.holdsReplies()
                && Math.max(client.requiredOffset, lastWriteTo(client.call.db(), command.keys(), request))
                        <= committedOffset;
    }

    /** What a message that this client publishes now could reveal. */
    long offsetRevealedBy(Client publisher) {
        // A replica acknowledges whole transactions, so any offset inside this one stands for its end.
        return isHolding() && !publisher.maySuspend() ? streamOffset() : publisher.requiredOffset;
    }

    long offsetOfAllWrites() {
        stampChanges();
        return isHolding() ? lastWriteOffset : 0;
    }

    /** Keys are reported as they change, but their offset is known only once the command has been recorded. */
    private void stampChanges() {
        if (uncommitted.awaitsOffset() || everythingChanged) {
            lastWriteOffset = streamOffset();
            uncommitted.setOffset(lastWriteOffset);
            everyKeyOffset = everythingChanged ? lastWriteOffset : everyKeyOffset;
            everythingChanged = false;
        }
    }

    private long lastWriteTo(Database database, Keys keys, Request request) {
        if (keys.first() == 0 || !keys.isOnlyRange()) {
            return lastWriteOffset;
        }
        long offset = everyKeyOffset;
        for (int at = keys.first(); at <= keys.lastOf(request.count()); at += keys.step()) {
            offset = Math.max(offset, uncommitted.lastWriteTo(hashOf(database, request.argument(at))));
        }
        return offset;
    }

    private static long hashOf(Database database, Slice key) {
        return database.hash(key) + database.id();
    }

    private long streamOffset() {
        return server.node().replication.stream().offset();
    }
}
