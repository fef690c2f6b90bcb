package io.redisha.e2e.interop;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** One server on a loopback port of its own, in a temporary folder. Closing it kills it and deletes the folder. */
public final class ServerProcess implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    // Below the range of outgoing connections, one of which could otherwise take the port of a stopped server.
    // Each of the test runner's processes has a range of its own.
    private static final int PORTS = 5000;
    private static final int FIRST_PORT = 6000 + PORTS * Integer.getInteger("redisha.fork", 1);
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(PORTS));

    private final Path executable;
    private final int port = freePort();
    private final Path folder = io(() -> Files.createTempDirectory("redisha-interop-"));
    private List<String> options = List.of();
    private Map<String, String> variables = Map.of();
    private @Nullable String password;
    private @Nullable Process process;

    ServerProcess(Path executable) {
        this.executable = executable;
    }

    /** Sets the command-line options for the next start. */
    public ServerProcess options(String... options) {
        this.options = List.of(options);
        return this;
    }

    ServerProcess jvmOptions(String options) {
        this.variables = Map.of("JDK_JAVA_OPTIONS", options);
        return this;
    }

    /** Writes the configuration file for the next start. The port, address and folder need no lines. */
    public ServerProcess config(String text) {
        io(() -> Files.writeString(configFile(), text));
        return this;
    }

    /** Sets the password that {@link #jedis} sends. */
    public ServerProcess password(String password) {
        this.password = password;
        return this;
    }

    /** Starts the server, and returns once it has loaded its data and answers, even if with an error. */
    public ServerProcess start() {
        return launch().awaitAnswer();
    }

    /** Starts the server without waiting for it. */
    public ServerProcess launch() {
        if (isAlive()) {
            throw new IllegalStateException(this + " is already running");
        }
        List<String> command = new ArrayList<>(List.of(executable.toString()));
        if (Files.exists(configFile())) {
            command.add(configFile().toString());
        }
        command.addAll(List.of("--port", Integer.toString(port), "--bind", HOST));
        command.addAll(options);
        var builder = new ProcessBuilder(command);
        builder.environment().putAll(variables);
        process = io(() -> builder.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()))
                .start());
        return this;
    }

    public ServerProcess awaitAnswer() {
        await(this + " answers")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(this::answers);
        return this;
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        if (process != null) {
            process.destroyForcibly();
            awaitExit();
        }
    }

    /** Sends SIGTERM and returns the exit status. */
    public int terminate() {
        requireNonNull(process).destroy();
        return awaitExit();
    }

    /** Waits for the process to end, and returns its exit status. */
    public int awaitExit() {
        return requireNonNull(process)
                .onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    /** Kills the server if it runs, and starts it on the same port with the files that it left. */
    public ServerProcess restart() {
        kill();
        return start();
    }

    /** Sends a signal by name, such as STOP or CONT. */
    public void signal(String name) {
        String command = "kill -" + name + " " + requireNonNull(process).pid();
        Process kill = io(() -> new ProcessBuilder("sh", "-c", command).start());
        if (kill.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("`" + command + "` failed");
        }
    }

    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    /** Opens a connection, which the caller closes. */
    public Jedis jedis() {
        return new Jedis(
                address(),
                DefaultJedisClientConfig.builder()
                        .serverDefaultProtocol()
                        .password(password)
                        .autoNegotiateProtocol(false)
                        .timeoutMillis(10_000)
                        .build());
    }

    /** Asks something on a connection of its own. */
    public <T> T ask(Function<Jedis, T> question) {
        try (Jedis jedis = jedis()) {
            return question.apply(jedis);
        }
    }

    /** A field of INFO, or "" if there is none of that name. */
    public String info(String field) {
        return ask(Jedis::info)
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** All that the server has printed, over all its starts. */
    public String log() {
        return Files.exists(logFile())
                ? new String(io(() -> Files.readAllBytes(logFile())), StandardCharsets.UTF_8)
                : "";
    }

    public int port() {
        return port;
    }

    public HostAndPort address() {
        return new HostAndPort(HOST, port);
    }

    public Path folder() {
        return folder;
    }

    public Path configFile() {
        return folder.resolve("server.conf");
    }

    @Override
    public void close() {
        kill();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).forEach(file -> io(() -> Files.deleteIfExists(file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return executable.getFileName() + " on port " + port;
    }

    private Path logFile() {
        return folder.resolve("server.log");
    }

    private boolean answers() {
        if (!isAlive()) {
            throw new IllegalStateException(this + " has ended:\n" + log());
        }
        try (Jedis jedis = jedis()) {
            jedis.ping();
            return true;
        } catch (JedisDataException refusal) {
            return !refusal.getMessage().startsWith("LOADING");
        } catch (JedisConnectionException notListening) {
            return false;
        }
    }

    private static int freePort() {
        return IntStream.generate(() -> FIRST_PORT + NEXT_PORT.getAndIncrement() % PORTS)
                .limit(PORTS)
                .filter(ServerProcess::isFree)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.ofLiteral(HOST))) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    private interface Io<T> {
        T run() throws IOException;
    }

    private static <T> T io(Io<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
