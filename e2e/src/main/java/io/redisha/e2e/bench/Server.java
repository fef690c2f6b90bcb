package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/** A running data node or sentinel. */
final class Server {
    private final Program program;
    private final Process process;
    private final HostAndPort address;
    private final int tlsPort;
    private final Path log;
    private final Map<String, byte[]> variables = new HashMap<>();

    Server(Program program, Process process, HostAndPort address, int tlsPort, Path log) {
        this.program = program;
        this.process = process;
        this.address = address;
        this.tlsPort = tlsPort;
        this.log = log;
    }

    Program program() {
        return program;
    }

    HostAndPort address() {
        return address;
    }

    /** As {@code replicaof} and {@code sentinel monitor} take it. */
    String hostAndPort() {
        return address.getHost() + " " + address.getPort();
    }

    Meter meter() {
        return new Meter(process.pid());
    }

    Server awaitStart() {
        awaitPong(Duration.ofMillis(10));
        Wait.until("the end of loading", () -> info().number("loading") == 0);
        return this;
    }

    void awaitPong(Duration interval) {
        Wait.every(interval, "PONG").until(() -> {
            if (!process.isAlive()) {
                throw new BenchFailure("the server did not start:\n" + Files.readString(log));
            }
            try {
                run("PING");
                return true;
            } catch (IOException | BenchFailure notYet) {
                return false;
            }
        });
    }

    /** Waits until so many replicas are online, and a write is accepted. */
    void awaitReplicas(int count) {
        Wait.until(
                count + " replicas",
                () -> info().text()
                                        .lines()
                                        .filter(line -> line.contains("state=online"))
                                        .count()
                                == count
                        && ask(jedis -> jedis.set("ready", "1")).equals("OK"));
    }

    Connection connect(int number) throws IOException {
        return new Connection(new Socket(address.getHost(), address.getPort()), new Requests(number, variables));
    }

    Connection connectWithTls(int number, Certificate trusted) throws IOException {
        return new Connection(
                trusted.sockets().createSocket(address.getHost(), tlsPort), new Requests(number, variables));
    }

    void run(String step) throws IOException {
        provide(Section.Given.of(1, step));
    }

    void provide(Section.Given given) throws IOException {
        try (Connection connection = connect(0)) {
            if (given.variable() == null) {
                connection.runInBatches(given.step(), given.times());
            } else {
                variables.put(given.variable(), connection.ask(given.step()));
            }
        }
    }

    Fields info() throws IOException {
        try (Connection connection = connect(0)) {
            return new Fields(new String(connection.ask(Template.parse("INFO")), UTF_8));
        }
    }

    /** For replies with more structure than a {@link Connection} reads. */
    <T> T ask(Function<Jedis, T> question) {
        var config = DefaultJedisClientConfig.builder()
                .serverDefaultProtocol()
                .autoNegotiateProtocol(false)
                .timeoutMillis(10_000);
        try (Jedis jedis = new Jedis(address, config.build())) {
            return question.apply(jedis);
        }
    }

    /** @param name such as TERM or STOP */
    void signal(String name) {
        Machine.run(log.resolveSibling(""), "kill -" + name + " " + process.pid());
    }

    /** Ends a child that it has forked too. */
    void kill() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
