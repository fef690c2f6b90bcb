package io.redisha.engine.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** One end of a connection. */
final class Socket implements Link {
    private static final byte[] NOTHING = {};

    private enum Signal {
        OPEN,
        DATA,
        CLOSE,
        RESET,
        REFUSE
    }

    /** @param obstacle holds this packet back, if not null */
    private record Packet(Signal signal, ByteBuf bytes, long dueMicros, Network.Obstacle obstacle) {}

    final Program program;
    final Host remote;
    private final World world;
    private final boolean accepted;
    private final Deque<Packet> inbox = new ArrayDeque<>(4);
    private Listener listener;
    private Socket peer;
    private byte[] unsent = NOTHING;
    private long pendingBytes;
    private boolean open;
    private boolean closed;
    private boolean reading = true;
    private boolean receiveScheduled;
    private boolean resetSent;

    /** @param listener null for the end that accepts */
    Socket(World world, Program program, Host remote, Listener listener) {
        this.world = world;
        this.program = program;
        this.remote = remote;
        this.listener = listener;
        accepted = listener == null;
        closed = !program.isAlive();
        program.sockets.add(this);
    }

    boolean isClosed() {
        return closed;
    }

    void join(Socket accepting) {
        peer = accepting;
        accepting.peer = this;
        accepting.expect(Signal.OPEN, NOTHING, null);
        expect(Signal.OPEN, NOTHING, null);
    }

    void refuse() {
        expect(Signal.REFUSE, NOTHING, null);
    }

    /** Breaks the connection and loses what is on its way. The other end finds out when it next sends. */
    void reset() {
        if (open && !closed) {
            inbox.clear();
            peer.inbox.removeIf(packet -> packet.signal() == Signal.DATA);
            abandon(true);
            program.execute(() -> tellClosed(new Failure("connection reset", false)));
        }
    }

    void abandon(boolean silently) {
        closed = true;
        program.sockets.remove(this);
        if (!silently && peer != null) {
            peer.expect(inbox.isEmpty() ? Signal.CLOSE : Signal.RESET, NOTHING, null);
        }
    }

    private void tellClosed(Failure failure) {
        Listener told = listener;
        listener = null;
        if (told != null) {
            told.onClosed(failure);
        }
    }

    private void expect(Signal signal, byte[] bytes, Network.Obstacle obstacle) {
        inbox.add(new Packet(
                signal, Unpooled.wrappedBuffer(bytes), world.clock.nowMicros() + world.networkMicros(), obstacle));
        receiveAt(inbox.element().dueMicros());
    }

    void receiveAt(long micros) {
        if (!receiveScheduled) {
            receiveScheduled = true;
            world.clock.at(micros, () -> {
                receiveScheduled = false;
                receive();
            });
        }
    }

    /** Takes every packet that has arrived. */
    void receive() {
        while (!inbox.isEmpty()) {
            Packet packet = inbox.element();
            if (packet.dueMicros() > world.clock.nowMicros()) {
                receiveAt(packet.dueMicros());
                return;
            }
            if (world.network.isBlocked(remote, program.host)
                    || (packet.obstacle() != null && !packet.obstacle().isLifted())
                    || (!closed && (program.isPaused() || !reading))) {
                world.network.stall(this);
                return;
            }
            inbox.remove();
            if (!closed) {
                program.run(() -> deliver(packet));
            } else if (peer != null && !peer.closed && !resetSent) {
                resetSent = true;
                peer.expect(Signal.RESET, NOTHING, null);
            }
        }
    }

    private void deliver(Packet packet) {
        switch (packet.signal()) {
            case OPEN -> {
                open = true;
                if (accepted) {
                    listener = program.server.accept(this);
                } else {
                    listener.onOpen();
                }
            }
            case DATA -> {
                peer.onTaken(packet.bytes().readableBytes());
                listener.onData(packet.bytes());
            }
            case CLOSE, RESET, REFUSE -> {
                if (accepted && packet.signal() == Signal.CLOSE) {
                    listener.onEndOfInput();
                    return;
                }
                abandon(true);
                boolean refused = packet.signal() == Signal.REFUSE;
                tellClosed(new Failure(refused ? "connection refused" : "connection closed", refused));
            }
        }
    }

    private void onTaken(int count) {
        boolean wasWritable = isWritable();
        pendingBytes -= count;
        if (!wasWritable && isWritable()) {
            program.execute(() -> {
                if (!closed && isWritable()) {
                    listener.onWritable();
                }
            });
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (closed) {
            return;
        }
        if (!open) {
            throw new IllegalStateException("the link is not open");
        }
        unsent = Arrays.copyOf(unsent, unsent.length + length);
        System.arraycopy(bytes, offset, unsent, unsent.length - length, length);
        pendingBytes += length;
    }

    @Override
    public void write(ByteBuf bytes) {
        write(ByteBufUtil.getBytes(bytes), 0, bytes.readableBytes());
        bytes.release();
    }

    @Override
    public void flush() {
        byte[] bytes = unsent;
        unsent = NOTHING;
        if (closed || bytes.length == 0) {
            return;
        }
        int cut = world.dice.chance(0.05) ? world.dice.between(0, bytes.length - 1) : 0;
        Network.Obstacle holding = null;
        if (program.host.kind == Host.Kind.DATA && remote.kind == Host.Kind.DATA) {
            String text = new String(bytes, ISO_8859_1);
            world.trace.message(program, peer.program, text);
            world.network.tap.onSend(program.host, remote, text);
            for (Network.Obstacle obstacle : world.network.obstacles()) {
                int at = obstacle.from == program.host && obstacle.to == remote ? text.indexOf(obstacle.text) : -1;
                if (at >= 0 && !obstacle.text.isEmpty() && (holding == null || at < cut)) {
                    cut = at;
                    holding = obstacle;
                }
            }
        }
        if (cut > 0) {
            peer.expect(Signal.DATA, Arrays.copyOf(bytes, cut), null);
        }
        peer.expect(Signal.DATA, cut == 0 ? bytes : Arrays.copyOfRange(bytes, cut, bytes.length), holding);
    }

    @Override
    public long pendingBytes() {
        return closed ? 0 : pendingBytes;
    }

    @Override
    public boolean isWritable() {
        return !closed && pendingBytes < world.network.windowBytes;
    }

    @Override
    public void setReading(boolean reading) {
        if (reading && !this.reading) {
            receiveAt(world.clock.nowMicros());
        }
        this.reading = reading;
    }

    @Override
    public void close() {
        listener = null;
        if (!closed) {
            abandon(false);
        }
    }

    @Override
    public void closeWhenSent() {
        if (!closed) {
            flush();
            abandon(false);
            program.execute(() -> tellClosed(new Failure("connection closed", false)));
        }
    }

    @Override
    public Address localAddress() {
        return program.host.address;
    }

    @Override
    public Address remoteAddress() {
        return remote.address;
    }
}
