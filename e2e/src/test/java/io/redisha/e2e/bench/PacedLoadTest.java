package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test is the server, and time passes only as the load reads its clock. */
class PacedLoadTest {
    private static final long MILLISECOND = 1_000_000;

    private long nanos;
    private long stallAtNanos = Long.MAX_VALUE;
    private final OwnClock clock = new OwnClock(this::readTime);
    private PacedLoad load;
    private Socket server;

    @BeforeEach
    void connect() throws IOException {
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var traffic = new PacedLoad.Traffic(List.of(Template.parse("GET k ; WAIT 1 0")), 1000, 1);
            load = new PacedLoad((InetSocketAddress) listener.getLocalSocketAddress(), traffic, clock);
            server = listener.accept();
            server.setTcpNoDelay(true);
        }
    }

    @AfterEach
    void close() throws IOException {
        load.close();
        server.close();
    }

    @Test
    void aServerThatStallsIsChargedForEveryRequestThatFellDueMeanwhile() throws IOException {
        load.run(Duration.ofMillis(100));
        reply("$2 ab :1 ".repeat(100));
        load.drain();

        // The requests waited 1 to 100 ms, and then for as long as the replies took to arrive.
        var latencies = load.latencies();
        assertThat(latencies.getTotalCount()).isEqualTo(100);
        assertThat(latencies.getValueAtPercentile(50)).isGreaterThanOrEqualTo(50 * MILLISECOND);
        assertThat(latencies.getMaxValue()).isGreaterThanOrEqualTo(100 * MILLISECOND);
    }

    @Test
    void aStallOfTheLoadItselfIsChargedToNobody() throws IOException {
        stallAtNanos = 5 * MILLISECOND;
        load.run(Duration.ofMillis(10));
        reply("$2 ab :1 ".repeat(10));
        load.drain();

        assertThat(load.latencies().getTotalCount()).isEqualTo(10);
        assertThat(load.latencies().getMaxValue())
                .isLessThan(Duration.ofMinutes(3).toNanos());
        assertThat(Duration.ofNanos(clock.stalledNanos()).toMinutes()).isEqualTo(3);
    }

    @Test
    void anErrorIsNoQuickReply() throws IOException {
        load.run(Duration.ofMillis(1));
        reply("$2 ab -NOREPLICAS ");

        assertThatThrownBy(load::drain).hasMessage("a reply was an error: -NOREPLICAS");
    }

    private long readTime() {
        if (nanos >= stallAtNanos) {
            stallAtNanos = Long.MAX_VALUE;
            nanos += Duration.ofMinutes(3).toNanos();
        }
        nanos += 10_000;
        return nanos;
    }

    private void reply(String lines) throws IOException {
        server.getOutputStream().write(lines.replace(" ", "\r\n").getBytes(UTF_8));
    }
}
