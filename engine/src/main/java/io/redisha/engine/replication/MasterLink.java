package io.redisha.engine.replication;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.resp.InputBuffer;
import io.redisha.engine.resp.RespWriter;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to a master: the {@link Greeting}, a snapshot if one is needed, and then the stream. */
final class MasterLink implements Link.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(MasterLink.class);

    /** Shorter than repl-timeout, since a name may lead to an address that its pod has left. */
    private static final long CONNECT_TIMEOUT_MILLIS = 1000;

    private static final long ACK_PERIOD_MILLIS = 1000;
    private static final long KEEP_ALIVE_MILLIS = 200;

    enum State {
        CONNECTING("connecting"),
        HANDSHAKE("handshake"),
        RECEIVING("sync"),
        /** The whole snapshot is here and is taking the old data's place. That goes on even if the link breaks. */
        LOADING("sync"),
        STREAMING("connected"),
        CLOSED("connect");

        final String publicName;

        State(String publicName) {
            this.publicName = publicName;
        }
    }

    private final Upstream upstream;
    private final Node node;
    private final ReplicationStream stream;
    private final Member member;
    private final AppendLog log;
    private final boolean toSource;
    private final Link link;
    private final RespWriter out;
    private final InputBuffer input = new InputBuffer();
    private final Greeting greeting;
    private State state = State.CONNECTING;
    private boolean brokeWhileLoading;
    private boolean applying;
    private @Nullable SnapshotTransfer transfer;
    private @Nullable Intake intake;
    private @Nullable Applier applier;
    private long heardAtMillis;
    private long spokeAtMillis;
    private boolean ackWanted;
    private boolean awaitsDisk;
    private long ackedOffset;
    private long ackedDurableOffset;
    private int toldPriority;

    MasterLink(Upstream upstream, Node node, ReplicationStream stream, Member member, AppendLog log, Address master) {
        this.upstream = upstream;
        this.node = node;
        this.stream = stream;
        this.member = member;
        this.log = log;
        heardAtMillis = node.nowMillis();
        toSource = upstream.followsSource();
        link = toSource
                ? node.loop().connectToSource(master, this)
                : node.loop().connect(master, this);
        out = new RespWriter(link::write);
        greeting = new Greeting(node, stream, member, out, new GreetingEvents());
    }

    State state() {
        return state;
    }

    long heardAtMillis() {
        return heardAtMillis;
    }

    @Override
    public void onOpen() {
        state = State.HANDSHAKE;
        toldPriority = node.settings().priority.get();
        if (toSource) {
            greeting.greetSource();
        } else {
            greeting.greetMaster(upstream.hasDataToLose());
        }
        flush();
    }

    private void receiveSnapshot(String header, String historyId, long offset) {
        try {
            transfer = new SnapshotTransfer(header);
        } catch (NumberFormatException e) {
            fail("the master sent no snapshot but " + header);
            return;
        }
        boolean hasDataToLose = upstream.hasDataToLose();
        if (hasDataToLose && transfer.isChecked()) {
            // The data came after the handshake. The next one will not ask for this form.
            failSync("the snapshot must go through the disk, and has no checksum for that", false);
            return;
        }
        state = State.RECEIVING;
        intake = Intake.start(node, hasDataToLose, transfer.isChecked(), new IntakeEvents(historyId, offset));
    }

    @Override
    public void onData(ByteBuf data) {
        heardAtMillis = node.nowMillis();
        take(data);
        // A replica evicts nothing, and a source knows nothing of this node's limit.
        if (toSource && (state == State.RECEIVING || state == State.STREAMING) && node.isOverMemory()) {
            long limit = node.settings().maxMemory.get();
            failSync("the data takes more than maxmemory (" + limit + " bytes)", true);
        }
    }

    private void take(ByteBuf data) {
        if (applier != null) {
            apply(applier, data);
            return;
        }
        input.append(data);
        while (state == State.HANDSHAKE) {
            if (!greeting.takeLine(input)) {
                return;
            }
        }
        if (state == State.RECEIVING) {
            takeSnapshotBytes(requireNonNull(transfer), requireNonNull(intake));
        }
    }

    private void takeSnapshotBytes(SnapshotTransfer transfer, Intake intake) {
        boolean complete = transfer.take(input, intake);
        if (transfer.isDamaged()) {
            failSync("the full sync failed: the snapshot does not match its checksum", false);
        } else if (state == State.RECEIVING) {
            link.setReading(!complete && !intake.isBusy());
            if (complete) {
                state = State.LOADING;
                intake.end();
            }
        }
    }

    private void startStreaming() {
        state = State.STREAMING;
        heardAtMillis = node.nowMillis();
        applier = upstream.onStreaming(link, new ApplierEvents());
        link.setReading(true);
        acknowledge();
        ByteBuf early = Unpooled.wrappedBuffer(input.array(), input.start(), input.size());
        input.consume(input.size());
        input.trim();
        apply(applier, early);
    }

    private void apply(Applier applier, ByteBuf data) {
        applying = true;
        try {
            applier.feed(data);
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!applying) {
                throw e;
            }
            // The data may be ahead of the offset, and a partial sync would then repeat a write.
            failSync("a command from the master broke off here, so a full sync is needed", true);
            LOG.error("Applying the master's stream failed", e);
        }
    }

    void tick() {
        long now = node.nowMillis();
        long patience = state == State.CONNECTING ? CONNECT_TIMEOUT_MILLIS : node.timeoutMillis();
        if (state != State.LOADING && now - heardAtMillis > patience) {
            fail("the master has been silent for " + patience + " ms");
        } else if (state == State.STREAMING
                && now - spokeAtMillis >= (member.marker().hasVoters() ? KEEP_ALIVE_MILLIS : ACK_PERIOD_MILLIS)) {
            if (!toSource && toldPriority != node.settings().priority.get()) {
                toldPriority = node.settings().priority.get();
                out.array(3).bulk("REPLCONF").bulk("priority").bulk(toldPriority);
            }
            acknowledge();
        } else if ((state == State.RECEIVING || state == State.LOADING) && now - spokeAtMillis >= KEEP_ALIVE_MILLIS) {
            out.raw(Slice.of("\n"));
            flush();
        }
    }

    /** Acknowledges what is new. While the disk is far behind, the stream waits in the master's backlog. */
    void keepPace() {
        if (state != State.STREAMING) {
            return;
        }
        if (awaitsDisk != log.isBehind()) {
            awaitsDisk = !awaitsDisk;
            link.setReading(!awaitsDisk);
        }
        if (ackWanted
                || (ackableOffset() != ackedOffset && member.marker().hasVoters())
                || log.durableOffset() != ackedDurableOffset) {
            acknowledge();
        }
    }

    /** Only a voter's word commits a write, so any other replica says what it has applied, as Redis' do. */
    private long ackableOffset() {
        return member.marker().hasVoters() ? log.safeOffset() : stream.offset();
    }

    private void acknowledge() {
        ackWanted = false;
        ackedOffset = ackableOffset();
        ackedDurableOffset = log.durableOffset();
        out.array(log.isOn() ? 5 : 3).bulk("REPLCONF").bulk("ACK").bulk(ackedOffset);
        if (log.isOn()) {
            out.bulk("FACK").bulk(ackedDurableOffset);
        }
        flush();
    }

    private void flush() {
        spokeAtMillis = node.nowMillis();
        out.drain();
        link.flush();
    }

    @Override
    public void onClosed(Link.Failure failure) {
        if (state == State.LOADING) {
            brokeWhileLoading = true;
        } else {
            fail(failure.reason());
        }
    }

    private void fail(String reason) {
        fail(reason, false);
    }

    private void failSync(String reason, boolean dataLost) {
        if (state != State.CLOSED) {
            upstream.onSyncFailed(reason);
        }
        fail(reason, dataLost);
    }

    /** The data is accounted for first, since hearing of the broken link may let an election go on. */
    private void fail(String reason, boolean dataLost) {
        boolean wasOpen = state != State.CLOSED;
        close();
        if (dataLost) {
            upstream.onDataLost();
        }
        if (wasOpen) {
            upstream.onBroken(this, toSource ? Source.withoutArguments(reason) : reason);
        }
    }

    /** Must not be called while the state is {@link State#LOADING}, except by the load itself. */
    void close() {
        State was = state;
        state = State.CLOSED;
        link.close();
        if (was == State.RECEIVING) {
            requireNonNull(intake).cancel();
        }
        if (applier != null) {
            applier.close();
        }
    }

    private final class GreetingEvents implements Greeting.Listener {
        @Override
        public void onStreamRequested() {
            flush();
        }

        @Override
        public void onPartialSync(String historyId) {
            upstream.onContinued(historyId);
            startStreaming();
        }

        @Override
        public void onFullSync(String header, String historyId, long offset) {
            receiveSnapshot(header, historyId, offset);
        }

        @Override
        public void onFailed(String reason) {
            fail(reason);
        }
    }

    private final class IntakeEvents implements Intake.Listener {
        private final String historyId;
        private final long offset;

        IntakeEvents(String historyId, long offset) {
            this.historyId = historyId;
            this.offset = offset;
        }

        @Override
        public void onLoadStart() {
            upstream.onLoadStart();
        }

        @Override
        public void onLoaded(Map<String, String> aux) {
            LOG.info("Loaded the master's snapshot, taken at offset {}", offset);
            try {
                upstream.onLoaded(historyId, offset, toSource ? ReplicationStream.fromSource(aux) : aux);
            } catch (IllegalArgumentException e) {
                onFailed(String.valueOf(e.getMessage()), true);
                return;
            }
            if (brokeWhileLoading) {
                fail("connection closed");
            } else {
                startStreaming();
            }
        }

        @Override
        public void onFailed(String reason, boolean dataLost) {
            failSync("the full sync failed: " + reason, dataLost);
        }

        @Override
        public void onProgress() {
            if (state == State.RECEIVING) {
                link.setReading(!requireNonNull(intake).isBusy());
            }
        }
    }

    private final class ApplierEvents implements Applier.Listener {
        @Override
        public void onApplied(Bytes wire, int database) {
            if (state == State.STREAMING) {
                stream.copy(wire, database);
            }
        }

        @Override
        public void onDrained() {
            applying = false;
            log.flush();
            keepPace();
            member.onCaughtUp();
        }

        @Override
        public void onMarker(Marker marker) {
            if (toSource) {
                // In this node's stream, another group's marker would pass for its own.
                fail("the source's voters have changed, so a full sync is needed", true);
            } else {
                member.onMarker(marker);
            }
        }

        @Override
        public void onAckRequest() {
            ackWanted = true;
        }

        @Override
        public void onDiverged(String reason) {
            failSync("a command from the master failed here, so a full sync is needed: " + reason, true);
        }

        @Override
        public void onKilled() {
            fail("the link was closed here");
        }
    }
}
