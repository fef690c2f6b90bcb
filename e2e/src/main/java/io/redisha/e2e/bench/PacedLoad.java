package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * Sends requests on a schedule that no reply can delay, and times each from when it was due. So a server that stalls is
 * charged for all that it kept waiting. The thread spins and never blocks, and so needs a core to itself.
 */
final class PacedLoad implements Closeable {
    /**
     * @param steps what is sent, in turn. A reply must be a status, an integer or a string of letters.
     * @param rate steps a second, over all connections
     */
    record Traffic(List<List<Template>> steps, int rate, int connections) {}

    private final Traffic traffic;
    private final OwnClock clock;
    private final long intervalNanos;
    private final List<Lane> lanes = new ArrayList<>();
    private final Outgoing outgoing = new Outgoing();
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(64 * 1024);
    private final Histogram latencies = new Histogram(2 * Wait.PATIENCE.toNanos(), 3);
    private long startNanos;
    private long sent;
    private long answered;
    private int polled;

    PacedLoad(InetSocketAddress server, Traffic traffic, OwnClock clock) throws IOException {
        this.traffic = traffic;
        this.clock = clock;
        intervalNanos = Duration.ofSeconds(1).dividedBy(traffic.rate()).toNanos();
        startNanos = clock.tick();
        for (int number = 0; number < traffic.connections(); number++) {
            lanes.add(new Lane(server, number));
        }
    }

    /** Goes on with the schedule for this long, and leaves requests in flight. Time between calls is not counted. */
    void run(Duration time) throws IOException {
        long end = clock.resume() + time.toNanos();
        for (long now = clock.tick(); now < end; now = clock.tick()) {
            if (dueNanos(sent) <= now) {
                lanes.get((int) (sent % lanes.size())).send(step(sent));
                sent++;
            }
            poll();
        }
    }

    /** Waits for the requests in flight. The schedule starts anew after that. */
    void drain() throws IOException {
        long deadline = clock.resume() + Wait.PATIENCE.toNanos();
        while (answered < sent) {
            poll();
            if (clock.tick() > deadline) {
                throw new BenchFailure((sent - answered) + " requests were never answered");
            }
        }
        startNanos = clock.tick() - sent * intervalNanos;
    }

    /** In nanoseconds. */
    Histogram latencies() {
        return latencies;
    }

    private long dueNanos(long request) {
        return startNanos + request * intervalNanos;
    }

    private List<Template> step(long request) {
        return traffic.steps().get((int) (request % traffic.steps().size()));
    }

    /** Reads from the next connection that waits for a reply. */
    private void poll() throws IOException {
        if (answered < sent) {
            do {
                polled = (polled + 1) % lanes.size();
            } while (lanes.get(polled).oldest >= sent);
            lanes.get(polled).read();
        }
    }

    @Override
    public void close() throws IOException {
        for (Lane lane : lanes) {
            lane.channel.close();
        }
    }

    /** A connection. Requests are dealt out in turn, so the number of its oldest one says when that was due. */
    private final class Lane {
        final SocketChannel channel;
        final Requests requests;
        long oldest;
        int repliesToOldest;
        boolean inLength;

        Lane(InetSocketAddress server, int number) throws IOException {
            channel = SocketChannel.open(server).setOption(StandardSocketOptions.TCP_NODELAY, true);
            channel.configureBlocking(false);
            requests = new Requests(number, Map.of());
            oldest = number;
        }

        void send(List<Template> step) throws IOException {
            outgoing.reset();
            requests.send(step, 1, outgoing);
            if (channel.write(outgoing.bytes()) < outgoing.size()) {
                throw new BenchFailure("the server fell so far behind that a socket filled up");
            }
        }

        void read() throws IOException {
            int count = channel.read(incoming.clear());
            if (count < 0) {
                throw new EOFException("the server closed the connection");
            }
            long now = clock.tick();
            for (int i = 0; i < count; i++) {
                switch (incoming.get(i)) {
                    case '-' -> throw refusal(i, count);
                    case '$' -> inLength = true;
                    case '\n' -> endLine(now);
                    default -> {}
                }
            }
        }

        private void endLine(long now) {
            if (!inLength && ++repliesToOldest == step(oldest).size()) {
                latencies.recordValue(now - dueNanos(oldest));
                repliesToOldest = 0;
                oldest += lanes.size();
                answered++;
            }
            inLength = false;
        }

        private BenchFailure refusal(int from, int to) {
            String text = UTF_8.decode(incoming.slice(from, to - from)).toString();
            return new BenchFailure(inLength ? "a reply was nil" : "a reply was an error: " + text.split("\r", 2)[0]);
        }
    }

    private static final class Outgoing extends ByteArrayOutputStream {
        private ByteBuffer view = ByteBuffer.wrap(buf);

        ByteBuffer bytes() {
            if (view.capacity() != buf.length) {
                view = ByteBuffer.wrap(buf);
            }
            return view.clear().limit(count);
        }
    }
}
