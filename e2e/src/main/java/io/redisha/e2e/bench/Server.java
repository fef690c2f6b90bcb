package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.SocketFactory;

/** A program with redis-server's command line. One process serves every row, so a JVM's profile is a mixed one. */
final class Server implements AutoCloseable {
    private static final InetAddress HOST = InetAddress.ofLiteral("127.0.0.1");

    private final String name;
    private final Machine machine;
    private final int port;
    private final int tlsPort;
    private final Path log;
    private final Process process;
    private final Map<String, byte[]> variables = new HashMap<>();
    private final Map<String, String> replacedSettings = new HashMap<>();

    Server(String name, Path program, Machine machine) throws IOException {
        this.name = name;
        this.machine = machine;
        try (var first = new ServerSocket(0, 1, HOST);
                var second = new ServerSocket(0, 1, HOST)) {
            port = first.getLocalPort();
            tlsPort = second.getLocalPort();
        }
        Path folder = Files.createTempDirectory(machine.folder(), "server");
        log = folder.resolve("log");
        List<String> command = new ArrayList<>(List.of("taskset", "-c", machine.serverCore(), program.toString()));
        command.addAll(List.of("--bind", HOST.getHostAddress(), "--save", ""));
        command.addAll(List.of("--port", Integer.toString(port), "--tls-port", Integer.toString(tlsPort)));
        command.addAll(machine.tlsOptions());
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    String name() {
        return name;
    }

    void awaitStart() {
        await(name).atMost(Duration.ofSeconds(60)).until(this::answers);
    }

    private boolean answers() throws IOException {
        if (!process.isAlive()) {
            throw new BenchFailure(name + " did not start:\n" + Files.readString(log));
        }
        try (Connection connection = connect(0, false)) {
            connection.run(Template.parse("PING"), 1);
            return true;
        } catch (ConnectException notYet) {
            return false;
        }
    }

    Connection connect(int number, boolean tls) throws IOException {
        SocketFactory sockets = tls ? machine.tls() : SocketFactory.getDefault();
        return new Connection(sockets.createSocket(HOST, tls ? tlsPort : port), new Requests(number, variables));
    }

    /** Undoes the last section's settings and data, and sets up those of this one. */
    void prepare(Section section) throws IOException {
        try (Connection connection = connect(0, false)) {
            connection.run(Template.parse("FLUSHALL SYNC ; FUNCTION FLUSH SYNC"), 1);
            configure(connection, replacedSettings);
            replacedSettings.clear();
            for (String setting : section.settings().keySet()) {
                byte[] value = connection.ask(Template.parse("CONFIG GET " + setting));
                replacedSettings.put(setting, new String(value, UTF_8));
            }
            configure(connection, section.settings());
            // A log that has just been turned on is not synced until its first snapshot is written.
            await().until(() -> SnapshotServer.info(connection, "aof_rewrite_in_progress")
                            .equals("0")
                    && SnapshotServer.info(connection, "aof_rewrite_scheduled").equals("0"));
        }
        variables.clear();
        for (Section.Given given : section.data()) {
            provide(given);
        }
    }

    private static void configure(Connection connection, Map<String, String> settings) throws IOException {
        for (var setting : settings.entrySet()) {
            connection.run(Template.parse("CONFIG SET %s \"%s\"".formatted(setting.getKey(), setting.getValue())), 1);
        }
    }

    private void provide(Section.Given given) throws IOException {
        try (Connection connection = connect(0, false)) {
            if (given.variable() != null) {
                variables.put(given.variable(), connection.ask(given.step()));
                return;
            }
            connection.runInBatches(given.step(), given.times());
        }
    }

    /** User and system time of all threads. */
    long cpuNanos() throws IOException {
        return cpuNanos(_ -> true);
    }

    /** The part of {@link #cpuNanos()} that a JVM's compilers took. */
    long compilerNanos() throws IOException {
        return cpuNanos(thread -> thread.contains("Compiler"));
    }

    private long cpuNanos(Predicate<String> threadNames) throws IOException {
        long nanos = 0;
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
            for (Path thread : threads.toList()) {
                if (threadNames.test(Files.readString(thread.resolve("comm")))) {
                    // Unlike stat, which counts in hundredths of a second.
                    nanos += Long.parseLong(
                            Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
                }
            }
        }
        return nanos;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
