package io.redisha.e2e.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** How to start a server on loopback. Each start has the same address and, unless one is given, an empty folder. */
final class Launch {
    // Below the range of outgoing connections, one of which could otherwise take the port first.
    private static final int FIRST_PORT = 22_000;
    private static final int PORTS = 10_000;
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(PORTS));

    private final Lab lab;
    private final Program program;
    private final int port = freePort();
    private final List<String> wrappers = new ArrayList<>();
    private final List<String> settings = new ArrayList<>();
    private String host = "127.0.0.1";
    private boolean sentinel;
    private int tlsPort;
    private @Nullable Path folder;

    Launch(Lab lab, Program program) {
        this.lab = lab;
        this.program = program;
    }

    /** Adds a command that replaces itself with the server, as {@code taskset} does. */
    Launch through(String... command) {
        wrappers.addAll(List.of(command));
        return this;
    }

    /** Adds lines to the configuration. */
    Launch with(String... lines) {
        settings.addAll(List.of(lines));
        return this;
    }

    /** Each of these makes Redis and Valkey quicker than their defaults do. */
    Launch withQuickSnapshots() {
        return with("rdbcompression no", "repl-diskless-sync-delay 0", "repl-diskless-load on-empty-db");
    }

    Launch withTls(Certificate certificate) {
        tlsPort = freePort();
        return with("tls-port " + tlsPort, certificate.settings());
    }

    /** Has the server listen on this loopback address, and dial from it. */
    Launch on(String host) {
        this.host = host;
        return with("bind-source-addr " + host, "protected-mode no");
    }

    Launch in(Path folder) {
        this.folder = folder;
        return this;
    }

    Launch asSentinel() {
        sentinel = true;
        return this;
    }

    /** Returns once the server has loaded its data. */
    Server start() throws IOException {
        return spawn().awaitStart();
    }

    Server spawn() throws IOException {
        Path home = folder == null ? lab.newFolder() : folder;
        List<String> lines = new ArrayList<>(List.of("bind " + host, "port " + port, sentinel ? "" : "save \"\""));
        lines.addAll(settings);
        List<String> command = new ArrayList<>(wrappers);
        command.add(program.path().toString());
        command.add(Files.write(home.resolve("server.conf"), lines).toString());
        if (sentinel) {
            command.add("--sentinel");
        }
        Path log = home.resolve("log");
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        return lab.adopt(new Server(program, process, new HostAndPort(host, port), tlsPort, log));
    }

    private static int freePort() {
        return IntStream.generate(() -> FIRST_PORT + NEXT_PORT.getAndIncrement() % PORTS)
                .limit(PORTS)
                .filter(Launch::isFree)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
