package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A new process on the files of a folder. It may use every core, as a forked child or a disk thread would. */
final class SnapshotServer implements AutoCloseable {
    private static final InetAddress HOST = InetAddress.getLoopbackAddress();

    /** Each makes Redis and Valkey quicker than their defaults do. */
    private static final String OPTIONS =
            "--rdbcompression no --repl-diskless-sync-delay 0 --repl-diskless-load on-empty-db";

    private final int port;
    private final Process process;

    /** Returns once the server has loaded its snapshot. */
    SnapshotServer(Path program, Path folder) throws IOException {
        try (var probe = new ServerSocket(0, 1, HOST)) {
            port = probe.getLocalPort();
        }
        List<String> command = new ArrayList<>(List.of(program.toString(), "--save", ""));
        command.addAll(List.of("--bind", HOST.getHostAddress(), "--port", Integer.toString(port)));
        command.addAll(List.of(OPTIONS.split(" ", -1)));
        Path log = Files.createDirectories(folder).resolve("log");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        waitFor(() -> !process.isAlive() || info("loading").equals("0"));
        if (!process.isAlive()) {
            throw new BenchFailure(program + " did not start:\n" + Files.readString(log));
        }
    }

    static void waitFor(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofMillis(10))
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(condition);
    }

    String address() {
        return HOST.getHostAddress() + " " + port;
    }

    Connection connect() throws IOException {
        return new Connection(new Socket(HOST, port), new Requests(0, Map.of()));
    }

    void run(String command) throws IOException {
        try (Connection connection = connect()) {
            connection.run(Template.parse(command), 1);
        }
    }

    /** A field of {@code INFO}, or 0 if it has none of that name. */
    String info(String field) throws IOException {
        try (Connection connection = connect()) {
            return info(connection, field);
        }
    }

    static String info(Connection connection, String field) throws IOException {
        return find(field, new String(connection.ask(Template.parse("INFO persistence replication")), UTF_8));
    }

    /** Returns the resident bytes, and measures the next peak from here. */
    long resetPeak() throws IOException {
        Files.writeString(processFile("clear_refs"), "5");
        return peakBytes();
    }

    long peakBytes() throws IOException {
        return 1024 * Long.parseLong(find("VmHWM", Files.readString(processFile("status"))));
    }

    private Path processFile(String name) {
        return Path.of("/proc", Long.toString(process.pid()), name);
    }

    private static String find(String field, String text) {
        Matcher line = Pattern.compile("(?m)^" + field + ":\\s*(\\w+)").matcher(text);
        return line.find() ? line.group(1) : "0";
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
