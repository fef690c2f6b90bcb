package io.redisha.engine.server;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.command.Block;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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
    final InputBuffer input;
    final RequestParser parser = new RequestParser();
    final RespWriter reply;
    final Login login;
    final TrackingState tracking = new TrackingState();
    final Call call;
    final Subscriptions subscriptions = new Subscriptions();
    final Transaction transaction = new Transaction();
    final OutputLimits.Watch limitWatch = new OutputLimits.Watch();
    final UnsentReplies.Progress progress = new UnsentReplies.Progress();
    private final Server server;
    private final Outbox outbox = new Outbox();
    private final List<Consumer<RespWriter>> deferredPushes = new ArrayList<>(0);

    String name = "";
    String libraryName = "";
    String libraryVersion = "";

    /** Cleared by {@code CLIENT NO-TOUCH}. */
    boolean touchesKeys = true;

    /** Cleared by {@code CLIENT NO-EVICT}. */
    boolean evictable = true;

    /** Whether it is inside a blocking command. */
    boolean waitsForKey;

    /** On the client through which scripts run commands: the one whose script is running. */
    @Nullable
    Client scriptCaller;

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

    /** What has been sent since its last flush. */
    long unflushedBytes;

    /** Its command has begun, and will be answered later. */
    private boolean suspended;

    /** Its next command has not begun, and stays in the input. */
    private boolean postponed;

    /** What is being written is a push, which {@code CLIENT REPLY OFF} lets through. */
    private boolean pushing;

    private boolean requiresAllWrites;
    private boolean reading = true;
    private boolean inputEnded;

    /** It runs no further command. */
    private boolean closing;

    /** It is sent nothing further. */
    private boolean mute;

    private boolean closed;

    Client(Server server, long id, Link link) {
        this(server, id, link, null);
    }

    /** @param replies takes the replies in place of the link, for a client that is not a connection */
    Client(Server server, long id, Link link, @Nullable ByteSink replies) {
        this.server = server;
        this.id = id;
        this.link = link;
        input = new InputBuffer(server.clients.spareInput);
        reply = new RespWriter(
                replies == null ? new ReplyBuffers(this, server.clients.unsentReplies) : replies,
                server.statistics::onError);
        call = new Call(server.keyspace, server.writes, server.scratch, this, reply);
        createdAtMillis = server.loop.monotonicMillis();
        activeAtMillis = createdAtMillis;
        login = server.access.newLogin();
    }

    static Client of(Call call) {
        return (Client) call.caller();
    }

    /** The connection on whose behalf it runs commands. */
    Client principal() {
        return scriptCaller == null ? this : scriptCaller;
    }

    boolean isReplica() {
        return replica != null && replica.isAttached();
    }

    /** Whether it is either end of a link between a master and a replica. */
    boolean isReplicationLink() {
        return master != null || isReplica();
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

    /** What {@code maxmemory-clients} counts. */
    long bufferBytes() {
        return input.capacity() + pendingBytes();
    }

    /** What {@code CLIENT LIST} shows as {@code tot-mem}. */
    long memoryBytes() {
        return bufferBytes() + transaction.queuedBytes() + reply.capacity();
    }

    void require(long offset) {
        requiredOffset = Math.max(requiredOffset, offset);
    }

    /** Holds what is sent from now on until every write so far is committed, the one that is running included. */
    void requireAllWrites() {
        requiresAllWrites = server.heldReplies.isHolding();
    }

    void settleRequirement() {
        if (requiresAllWrites) {
            requiresAllWrites = false;
            require(server.heldReplies.offsetOfAllWrites());
        }
    }

    /**
     * Sends a message that is no reply, even under {@code CLIENT REPLY OFF}. If the client's own command is running, the
     * message follows its reply, so it must then refer to nothing that is reused.
     */
    void push(Consumer<RespWriter> message) {
        if (isInCommand()) {
            deferredPushes.add(message);
            return;
        }
        if (replyMode == ReplyMode.ON) {
            message.accept(reply);
        } else {
            reply.drain();
            pushing = true;
            message.accept(reply);
            reply.drain();
            pushing = false;
        }
        flushSoon();
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isInCommand() {
        return server.dispatcher.current() == this;
    }

    void sendDeferredPushes() {
        if (!deferredPushes.isEmpty()) {
            deferredPushes.forEach(this::push);
            deferredPushes.clear();
        }
    }

    boolean isClosing() {
        return closing;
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
            server.clients.inputOverrunCount++;
            refuse("ERR the request is larger than client-query-buffer-limit");
            return;
        }
        server.statistics.inputBytes += data.readableBytes();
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
        try {
            server.dispatcher.process(this);
        } catch (RuntimeException | Error e) {
            // After a wait this runs as a task, and no link hears of the failure.
            if (master == null) {
                close();
            }
            throw e;
        }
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
        return master == null && !transaction.isExecuting() && scriptCaller == null;
    }

    @Override
    public boolean isScript() {
        return scriptCaller != null;
    }

    @Override
    public void block(Block block) {
        server.blocking.block(this, block);
    }

    @Override
    public boolean mayReadAllKeys() {
        return server.access.mayReadAllKeys(this);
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

    /** Whether what is being written to {@link #reply} is to be sent at all. */
    boolean takesOutput() {
        boolean unwanted = !pushing && (replyMode == ReplyMode.OFF || replyMode == ReplyMode.SKIP);
        return !mute && !isReplicationLink() && !unwanted;
    }

    void send(ByteBuf bytes) {
        server.statistics.outputBytes += bytes.readableBytes();
        unflushedBytes += bytes.readableBytes();
        progress.writtenBytes += bytes.readableBytes();
        HeldReplies held = server.heldReplies;
        // In the middle of a command it is not known yet what its reply must wait for.
        if (outbox.isEmpty()
                && (!held.isHolding()
                        || (requiredOffset <= held.committedOffset()
                                && !requiresAllWrites
                                && !server.dispatcher.isRunning()))) {
            link.write(bytes);
            return;
        }
        held.heldBytes -= outbox.heldBytes();
        outbox.add(bytes);
        held.heldBytes += outbox.heldBytes();
    }

    /** Frees its unsent replies at once. The rest of closing waits, as a command may be going through the clients. */
    void dropOutput() {
        closing = true;
        discardReplies();
        link.close();
        server.loop.execute(this::close);
    }

    /** Sends nothing more and closes, but lets the command or transaction that is running finish. */
    void cutOff() {
        mute = true;
        if (outbox.isEmpty()) {
            // Its unsent replies may be what has used the memory up, and it may never read them.
            server.loop.execute(this::close);
        }
        closeAfterReply();
    }

    void flushSoon() {
        server.clients.flushSoon(this);
    }

    void flush() {
        settleRequirement();
        reply.drain();
        unflushedBytes = 0;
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
