package io.redisha.operator.topology;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.resources.OperatorLogin;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SubscriptionTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void aSubscriptionThatHasGoneSilentIsMadeAnew() throws IOException {
        var dialer = new Dialer(new OperatorLogin("user", "secret", ""), Duration.ofMillis(10));
        try (var node = new ServerSocket(0, 4, InetAddress.ofLiteral("127.0.0.1"));
                var _ = new Subscription(
                        () -> dialer.connect("127.0.0.1", node.getLocalPort(), PATIENCE), "*", () -> {})) {
            node.setSoTimeout((int) PATIENCE.toMillis());
            try (Socket silent = node.accept()) {
                assertThat(logInUntilSubscribed(silent)).isTrue();

                try (Socket next = node.accept()) {
                    assertThat(logInUntilSubscribed(next)).isTrue();
                }
            }
        }
    }

    @Test
    void aNewSubscriptionCountsAsAnEventSinceOneMayHaveBeenMissed() throws IOException {
        var dialer = new Dialer(new OperatorLogin("user", "secret", ""));
        var told = new CompletableFuture<Boolean>();
        try (var node = new ServerSocket(0, 4, InetAddress.ofLiteral("127.0.0.1"));
                var _ = new Subscription(
                        () -> dialer.connect("127.0.0.1", node.getLocalPort(), PATIENCE),
                        "*",
                        () -> told.complete(true))) {
            node.setSoTimeout((int) PATIENCE.toMillis());
            try (Socket client = node.accept()) {
                assertThat(logInUntilSubscribed(client)).isTrue();

                client.getOutputStream().write("*3\r\n$10\r\npsubscribe\r\n$1\r\n*\r\n:1\r\n".getBytes(US_ASCII));

                assertThat(told).succeedsWithin(PATIENCE);
            }
        }
    }

    private static boolean logInUntilSubscribed(Socket client) throws IOException {
        var in = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
        for (String word = in.readLine(); word != null; word = in.readLine()) {
            if (word.equals("PSUBSCRIBE")) {
                return true;
            }
            if (word.equals("HELLO")) {
                client.getOutputStream().write("*2\r\n$5\r\nproto\r\n:2\r\n".getBytes(US_ASCII));
            }
        }
        return false;
    }
}
