package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static io.redisha.engine.server.Wire.CLOSED;
import static java.lang.reflect.Proxy.newProxyInstance;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.redisha.engine.config.Configuration;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import io.redisha.engine.net.NettyLoop;
import io.redisha.engine.persistence.LocalDisk;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest extends WithNodes {
    private static final String MEBIBYTE = "x".repeat(1 << 20);

    @Test
    void pastMaxmemoryOnlyWhatTakesMoreIsRefused() throws IOException {
        Wire wire = start("maxmemory 512kb").connect();
        assertThat(wire.sendWords("SET", "big", MEBIBYTE).read()).isEqualTo(OK);
        assertThat(wire.ask("SET k v")).startsWith("-OOM");
        assertThat(wire.askAll("STRLEN big", "DEL big", "SET k v")).containsExactly("1048576", "1", OK);
    }

    @Test
    void aRequestPastTheInputLimitIsRefused() throws IOException {
        TestNode node = start("client-query-buffer-limit 1mb");
        assertThat(node.connect().sendRaw("*1\r\n$2000000\r\n" + MEBIBYTE).read(2))
                .containsExactly("-ERR the request is larger than client-query-buffer-limit", CLOSED);
    }

    @Test
    void aSubscriberThatDoesNotReadIsDisconnected() throws IOException {
        TestNode node = start("client-output-buffer-limit pubsub 1mb 0 0");
        node.connect().ask("SUBSCRIBE news");
        Wire publisher = node.connect();
        eventually(() -> assertThat(
                        publisher.sendWords("PUBLISH", "news", MEBIBYTE).read())
                .isEqualTo("0"));
    }

    @Test
    void aClientThatNeitherLogsInNorReadsIsDisconnected() throws IOException {
        TestNode node = prepare().password("secret").start();
        Wire stranger = node.connectAnonymously();
        String requests = "PING\r\n".repeat(100_000);
        eventually(() -> assertThatIOException().isThrownBy(() -> stranger.sendRaw(requests)));
        assertThat(node.info("client_output_buffer_limit_disconnections")).isEqualTo("1");
    }

    @Test
    void aClientPastMaxclientsIsToldSo() throws IOException {
        TestNode node = start("maxclients 2");
        assertThat(node.connect().ask("PING")).isEqualTo("PONG");
        assertThat(node.connect().read(2)).containsExactly("-ERR max number of clients reached", CLOSED);
        assertThat(node.info("rejected_connections")).isEqualTo("1");
    }

    @Test
    void theIdleTimeoutSparesSubscribers() throws IOException {
        TestNode node = start();
        Wire subscriber = node.connect();
        subscriber.ask("SUBSCRIBE news");
        Wire idle = node.connect();
        node.set("timeout 1");
        assertThat(idle.read()).isEqualTo(CLOSED);
        assertThat(subscriber.ask("PING")).isEqualTo("[pong, ]");
    }

    @Test
    void expiredKeysGoWithoutBeingTouchedAlsoFromReplicas() throws IOException {
        TestNode master = start();
        TestNode replica = start().follow(master);
        Wire wire = master.connect();
        wire.askAll("SELECT 9", "SET stays v EX 1000");
        wire.askAll(
                IntStream.range(0, 1000).mapToObj(i -> "SET k" + i + " v PX 50").toArray(String[]::new));
        TestNode.eventually(() -> assertThat(master.info("db9")).startsWith("keys=1,expires=1,"));
        assertThat(replica.awaitInStepWith(master).info("db9")).startsWith("keys=1,");
    }

    /** The peer's address is made up, as a test has only loopback. */
    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, --protected-mode yes, -DENIED",
        "192.0.2.1, --protected-mode no, +OK",
        "192.0.2.1, --requirepass secret, +OK",
        "::1, --protected-mode yes, +OK"
    })
    void protectedModeKeepsOtherHostsOutUntilThereIsAPassword(
            String peer, String option, String answer, @TempDir Path folder) {
        CompletableFuture<String> sent = new CompletableFuture<>();
        InvocationHandler recorder = (self, method, arguments) -> switch (method.getName()) {
            case "remoteAddress" -> new Address(peer, 1234);
            case "write" -> sent.complete(((ByteBuf) arguments[0]).toString(ISO_8859_1));
            case "pendingBytes" -> 0L;
            default -> null;
        };
        Link link = (Link) newProxyInstance(Link.class.getClassLoader(), new Class<?>[] {Link.class}, recorder);
        NettyLoop loop = new NettyLoop();
        Server server = new Server(
                Configuration.parse(List.of(option)), loop, new LocalDisk(folder), new Random(1), status -> {});
        try (server;
                loop) {
            loop.execute(() -> {
                server.start();
                server.accept(link).onData(Unpooled.copiedBuffer("QUIT\r\n", ISO_8859_1));
            });
            assertThat(sent).succeedsWithin(TestNode.PATIENCE).asString().startsWith(answer);
            CompletableFuture.runAsync(server::stop, loop::execute).join();
        }
    }
}
