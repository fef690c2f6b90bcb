package io.redisha.engine.server;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Caller;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import io.redisha.engine.config.OutputLimits;
import io.redisha.engine.net.Link;
import io.redisha.engine.replication.Replica;
import io.redisha.engine.resp.InputBuffer;
import io.redisha.engine.resp.RequestParser;
import io.redisha.engine.resp.RespWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection: its buffers, and the state that its commands have set. */
final class Client implements Link.Listener, Caller {
    private static final Logger LOG = LoggerFactory.getLogger(Client.class);

    /** How much a client that cannot run just now may send before the rest has to wait in the network. */
    private static final int WAITING_INPUT_BYTES = 256 * 1024;

    enum ReplyMode {
        ON,
        OFF,
        SKIP_NEXT,
        SKIP
    }

    final long id;
    final Link link;
    final long createdAtMillis;
    final InputBuffer input = new InputBuffer();
    final RequestParser parser = new RequestParser();
    final RespWriter reply = new RespWriter(this::send);
    final Call call;
    final Subscriptions subscriptions = new Subscriptions();
    final Transaction transaction = new Transaction();
    final OutputLimits.Watch limitWatch = new OutputLimits.Watch();
    private final Server server;
    private final Outbox outbox = new Outbox();

    String name = "";
    String libraryName = "";
    String libraryVersion = "";
    boolean authenticated;

    /** Accepted beyond {@code maxclients}, in case it is another node or a sentinel. */
    boolean onProbation;

    /** Whether it has read or written a key or published a message, unlike a sentinel or a monitor. */
    boolean usesData;

    ReplyMode replyMode = ReplyMode.ON;
    long activeAtMillis;

    @Nullable
    Command lastCommand;

    /** The stream's offset after this client's latest write, which is what {@code WAIT} waits for. */
    long writtenOffset;

    /** How much of the stream must be committed before the replies so far may go. */
    long requiredOffset;

    /** Whether it is in the list of clients to flush at the next commit. */
    boolean awaitsCommit;

    /** Set once a command has been forwarded to the node that took over as master. */
    @Nullable
    Tunnel tunnel;

    /** Whether it is another node's tunnel, whose client must get a master's answers or none. */
    boolean forwarded;

    /** Set once the client has begun a replica's handshake. */
    @Nullable
    Replica replica;

    /** Set on the link from this node's master. */
    @Nullable
    MasterClient master;

    /** Whether it is in the list of clients to flush. */
    boolean flushPending;

    private boolean suspended;
    private boolean postponed;
    private boolean reading = true;
    private boolean closing;
    private boolean inputEnded;
    private boolean mute;
    private boolean closed;

    Client(Server server, long id, Link link) {
        this.server = server;
        this.id = id;
        this.link = link;
        call = new Call(server.keyspace, server.writes, server.scratch, this, reply);
        createdAtMillis = server.loop.monotonicMillis();
        activeAtMillis = createdAtMillis;
        authenticated = server.settings.password.get().isEmpty();
    }

    static Client of(Call call) {
        return (Client) call.caller();
    }

    boolean isReplica() {
        return replica != null && replica.isAttached();
    }

    /** The class that {@code CLIENT LIST} and {@code CLIENT KILL} select by. */
    String type() {
        if (master != null) {
            return "master";
        }
        return isReplica() ? "replica" : subscriptions.isEmpty() ? "normal" : "pubsub";
    }

    /** EXEC has the flags of all that it would run. */
    boolean hasFlag(Command command, Flag flag) {
        return command.has(flag) || (transaction.isOpen() && Transaction.isExec(command) && transaction.has(flag));
    }

    boolean awaitsForwardedReply() {
        return tunnel != null && !tunnel.isIdle();
    }

    boolean holdsReplies() {
        return !outbox.isEmpty();
    }

    long pendingBytes() {
        return link.pendingBytes() + outbox.heldBytes();
    }

    void require(long offset) {
        requiredOffset = Math.max(requiredOffset, offset);
    }

    boolean canRun() {
        return !suspended && !postponed && !closing;
    }

    boolean isBlocked() {
        return suspended || postponed;
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public void onData(ByteBuf data) {
        if (closing) {
            return;
        }
        if (master == null
                && input.size() + transaction.queuedBytes() + data.readableBytes()
                        > server.settings.maxInputBytes.get()) {
            refuse("ERR the request is larger than client-query-buffer-limit");
            return;
        }
        try {
            input.append(data);
        } catch (OutOfMemoryError e) {
            if (master == null) {
                refuse("OOM the request does not fit in the server's heap");
            } else {
                // Nothing of it has been applied, so the data still matches its offset.
                LOG.error("A command from the master does not fit in this server's heap");
                close();
            }
            return;
        }
        proceed();
    }

    private void proceed() {
        server.dispatcher.process(this);
        if (inputEnded && !postponed) {
            closeAfterReply();
        }
        boolean wanted = canRun() || input.size() < WAITING_INPUT_BYTES;
        if (wanted != reading && !closed) {
            reading = wanted;
            link.setReading(wanted);
        }
    }

    @Override
    public boolean maySuspend() {
        return master == null && !transaction.isExecuting();
    }

    @Override
    public Runnable suspend() {
        suspended = true;
        return () -> server.loop.execute(() -> {
            suspended = false;
            proceed();
        });
    }

    /** Leaves the next command unread until {@link #retry}. */
    void postpone() {
        postponed = true;
    }

    void retry() {
        postponed = false;
        proceed();
    }

    /** Replies that are on their way still go out. */
    void setReplyMode(ReplyMode mode) {
        reply.drain();
        replyMode = mode;
    }

    private void send(byte[] bytes, int offset, int length) {
        if (mute || master != null || isReplica() || replyMode == ReplyMode.OFF || replyMode == ReplyMode.SKIP) {
            return;
        }
        HeldReplies held = server.heldReplies;
        // In the middle of a command it is not known yet what its reply must wait for.
        if (outbox.isEmpty()
                && (!held.isHolding()
                        || (requiredOffset <= held.committedOffset() && !server.dispatcher.isRunning()))) {
            link.write(bytes, offset, length);
            return;
        }
        held.heldBytes -= outbox.heldBytes();
        try {
            outbox.add(bytes, offset, length);
        } catch (OutOfMemoryError e) {
            mute = true;
            closeAfterReply();
        }
        held.heldBytes += outbox.heldBytes();
    }

    void flushSoon() {
        server.clients.flushSoon(this);
    }

    void flush() {
        reply.drain();
        if (tunnel != null) {
            tunnel.flush();
        }
        if (!outbox.isEmpty()) {
            releaseCommitted();
        }
        if (!outbox.isEmpty()) {
            server.heldReplies.await(this);
        }
        if (closing && outbox.isEmpty()) {
            link.closeWhenSent();
        } else {
            link.flush();
        }
    }

    private void releaseCommitted() {
        server.heldReplies.heldBytes -= outbox.heldBytes();
        outbox.seal(requiredOffset);
        outbox.release(server.heldReplies.committedOffset(), link);
        server.heldReplies.heldBytes += outbox.heldBytes();
    }

    /** Sends the replies that are committed, and closes in place of the rest. */
    void abandonReplies() {
        releaseCommitted();
        discardReplies();
        closeAfterReply();
    }

    private void discardReplies() {
        mute = true;
        server.heldReplies.heldBytes -= outbox.heldBytes();
        outbox.discard();
    }

    /** Sends a last error, and closes. */
    void refuse(String error) {
        if (master != null) {
            master.diverge(error);
        } else {
            // It would be taken for the reply to a forwarded command, which may well have run.
            if (!awaitsForwardedReply()) {
                reply.error(error);
            }
            closeAfterReply();
        }
    }

    void closeAfterReply() {
        closing = true;
        flushSoon();
    }

    void close() {
        if (!closed) {
            closing = true;
            closed = true;
            discardReplies();
            link.close();
            server.onClosed(this);
        }
    }

    @Override
    public void onWritable() {
        if (replica != null) {
            server.node().replication.replicas().onWritable(replica);
        }
    }

    /** As in {@code echo PING | nc}, which still expects its reply. */
    @Override
    public void onEndOfInput() {
        inputEnded = true;
        if (isReplica()) {
            close();
        } else if (!postponed) {
            closeAfterReply();
        }
    }

    @Override
    public void onClosed(Link.Failure failure) {
        close();
    }
}
