package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.redisha.engine.config.Configuration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** A real server in this process, on a loopback port and in a folder that it keeps over restarts. */
public final class TestNode implements AutoCloseable {
    public static final String HOST = "127.0.0.1";
    static final InetAddress LOOPBACK = InetAddress.ofLiteral(HOST);
    static final Duration PATIENCE = Duration.ofSeconds(30);

    // Below the range of outgoing connections, one of which could otherwise take the port of a stopped node.
    private static final int FIRST_PORT = 27_000;
    private static final int PORTS = 5000;
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(PORTS));

    public final int port = freePort();
    public final Path folder;

    /** The way in for other nodes. Tests connect directly. */
    public final Proxy proxy = new Proxy(port);

    private final List<String> settings = new ArrayList<>();
    private final List<Wire> wires = new ArrayList<>();
    private String password = "";
    private RunningServer server;
    private Wire admin;

    TestNode(Path folder) throws IOException {
        this.folder = folder;
        configure("port " + port, "bind " + HOST, "dir '" + folder + "'", "save ''");
        configure("replica-announce-ip " + HOST, "replica-announce-port " + proxy.port());
        // A ping would move the offsets that tests compare.
        configure("repl-ping-replica-period 3600", "repl-timeout 7200");
    }

    /** Adds lines of configuration for the next start. */
    public TestNode configure(String... lines) {
        Stream.of(lines).map(line -> "--" + line).forEach(settings::add);
        return this;
    }

    public TestNode password(String password) {
        this.password = password;
        return configure("requirepass " + password, "masterauth " + password);
    }

    public TestNode launch() throws IOException {
        server = RunningServer.start(Configuration.parse(settings));
        return this;
    }

    public TestNode start() throws IOException {
        launch();
        admin = connect();
        awaitInfo("loading", "0");
        return this;
    }

    public Wire connectAnonymously() throws IOException {
        wires.add(new Wire(port));
        return wires.getLast();
    }

    public Wire connect() throws IOException {
        Wire wire = connectAnonymously();
        if (!password.isEmpty()) {
            assertThat(wire.ask("AUTH " + password)).isEqualTo("OK");
        }
        return wire;
    }

    /** Asks on a connection of its own, which a change of role cannot have closed. */
    public String ask(String command) throws IOException {
        try (Wire wire = connect()) {
            return wire.ask(command);
        }
    }

    public void set(String setting) throws IOException {
        assertThat(admin.ask("CONFIG SET " + setting)).isEqualTo("OK");
    }

    /** A field of INFO, or "" if there is none of that name. */
    public String info(String field) throws IOException {
        return admin.ask("INFO")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    public long offset() throws IOException {
        return Long.parseLong(info("master_repl_offset"));
    }

    public void awaitInfo(String field, String value) {
        eventually(() -> assertThat(info(field)).as(field).isEqualTo(value));
    }

    public String address() {
        return HOST + ":" + proxy.port();
    }

    public String hostAndPort() {
        return HOST + " " + proxy.port();
    }

    public TestNode follow(TestNode master) throws IOException {
        assertThat(ask("REPLICAOF " + master.hostAndPort())).isEqualTo("OK");
        return awaitInStepWith(master);
    }

    public TestNode awaitInStepWith(TestNode master) {
        eventually(() -> {
            assertThat(info("master_link_status")).isEqualTo("up");
            assertThat(info("master_replid")).isEqualTo(master.info("master_replid"));
            assertThat(offset()).isEqualTo(master.offset());
        });
        return this;
    }

    /** Waits until the node has run a command of a connection, and checks that it has not answered. */
    public void assertHeld(Wire wire, String command) throws IOException {
        eventually(() -> assertThat(admin.ask("CLIENT LIST")).contains("cmd=" + command + " "));
        // The turn of the loop that ran it has ended before this is answered.
        admin.ask("PING");
        assertThat(wire.hasInput()).as("a reply has come").isFalse();
    }

    /** Runs on the server's own thread. */
    void inside(Consumer<Server> action) {
        Server core = server.server;
        CompletableFuture.runAsync(() -> action.accept(core), core.loop::execute)
                .join();
    }

    /** As SIGTERM. */
    public void terminate() {
        server.terminate();
    }

    public int awaitExit() throws IOException {
        int status = assertTimeoutPreemptively(PATIENCE, server::awaitExit);
        crash();
        return status;
    }

    public void stop() throws IOException {
        terminate();
        assertThat(awaitExit()).isZero();
    }

    public void crash() throws IOException {
        if (server != null) {
            server.close();
            server = null;
        }
    }

    @Override
    public void close() throws IOException {
        proxy.close();
        crash();
        for (Wire wire : wires) {
            wire.close();
        }
    }

    public static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .untilAsserted(assertion);
    }

    static int freePort() {
        return IntStream.generate(() -> FIRST_PORT + NEXT_PORT.getAndIncrement() % PORTS)
                .limit(PORTS)
                .filter(TestNode::isFree)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, LOOPBACK)) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
