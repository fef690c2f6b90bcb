package io.redisha.engine.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Words;
import io.redisha.engine.resp.RespWriter;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Runs a whole group on loopback through syncs, writes, a handover and a crash, so that the build can record the JVM's
 * ahead-of-time cache. A process's first failover is usually its only one, and would otherwise wait for classes to be
 * loaded and lambdas to be linked.
 */
public final class Rehearsal {
    private static final String HOST = "127.0.0.1";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String WORKLOAD = """
            set key:# value-of-a-usual-length-for-a-test
            get key:#
            set expiring:# value px 50
            incr counter
            hset hash field:# value
            lpush list value
            sadd set member:#
            zadd sorted # member:#
            xadd stream * field value
            setrange text #00 value
            del key:#0
            """;

    private static final int ROUNDS = 3000;
    private static final int MANY_KEYS = 300_000;
    private static final String VALUES = """
            set session:# value ex 1000
            hset user:# name someone visits # city somewhere
            rpush queue:# first second #
            sadd tags:# red green blue
            zadd ranks:# 1 first 2.5 second
            hset wide field:# value
            rpush long element:#
            xadd events * name value count #
            set populated:#0 another-value
            """;

    private final Path folder;
    private int nextPort = new SplittableRandom().nextInt(10_000, 20_000);
    private final List<Integer> nodePorts = freePorts();
    private final List<Integer> sentinelPorts = freePorts();
    private final Map<Integer, RunningServer> servers = new HashMap<>();

    private Rehearsal(Path folder) {
        this.folder = folder;
    }

    /** @param args an empty folder to work in */
    public static void main(String[] args) {
        try {
            Rehearsal rehearsal = new Rehearsal(Path.of(args[0]));
            rehearsal.copyManyKeys();
            rehearsal.failOver();
        } catch (IOException | InterruptedException | RuntimeException e) {
            LoggerFactory.getLogger(Rehearsal.class).error("The rehearsal failed", e);
            System.exit(1);
        }
        System.exit(0);
    }

    private void failOver() throws IOException, InterruptedException {
        for (int port : nodePorts) {
            startNode(port);
        }
        for (int port : sentinelPorts) {
            start(
                    port,
                    "sentinel monitor group " + HOST + " " + nodePorts.getFirst()
                            + " 2\nsentinel auth-pass group secret" + "\nsentinel members group " + addresses(nodePorts)
                            + "\nsentinel peers group " + addresses(sentinelPorts),
                    "--sentinel");
        }
        int first = awaitMaster(0);
        write(first, WORKLOAD);
        ask(first, "xgroup create stream group 0\nxreadgroup group group reader streams stream >\nbgsave");
        write(first, WORKLOAD);
        awaitReply(sentinelPorts.getFirst(), "sentinel failover group", "+OK");
        int second = awaitMaster(first);
        ask(first, "set forwarded value\nmulti\nincr counter\nexec");
        requireNonNull(servers.get(second)).close();
        int third = awaitMaster(second);
        startNode(second);
        awaitReply(second, "info replication", "quorum_voter:1");
        write(third, WORKLOAD);
        RunningServer last = requireNonNull(servers.get(third));
        last.terminate();
        awaitMaster(third);
        last.awaitExit();
        last.close();
        startNode(third);
        awaitReply(third, "info replication", "master_link_status:up");
    }

    /** Enough keys for the JVM to profile the code of snapshots, which it can then optimise as soon as that is used. */
    private void copyManyKeys() throws IOException, InterruptedException {
        List<Integer> ports = freePorts();
        int master = ports.getFirst();
        start(master, "enable-debug-command yes");
        ask(master, "debug populate " + MANY_KEYS + " populated 40");
        write(master, VALUES);
        for (int replica : ports.subList(1, ports.size())) {
            start(replica, "masterauth secret\nreplicaof " + HOST + " " + master);
            awaitReply(replica, "info replication", "master_link_status:up");
        }
        ask(master, "bgsave");
        write(master, VALUES);
        awaitReply(master, "info persistence", "rdb_bgsave_in_progress:0");
        ask(master, "config set appendonly yes");
        expireManyKeys(master);
        awaitReply(master, "info persistence", "aof_rewrite_in_progress:0");
    }

    /** A fifth of each page goes, so a compaction follows. */
    private static void expireManyKeys(int port) throws IOException, InterruptedException {
        write(
                port,
                IntStream.range(10, 30)
                        .mapToObj(i -> "pexpire populated:#" + i + " 1\n")
                        .collect(Collectors.joining()));
        awaitReply(port, "info keyspace", "expires=" + ROUNDS + ",");
    }

    private void startNode(int port) throws IOException {
        start(
                port,
                "min-replicas-to-write 1\nmasterauth secret\ngroup-members " + addresses(nodePorts) + "\nhttp-port "
                        + freePorts().getFirst());
    }

    private void start(int port, String settings, String... options) throws IOException {
        Path home = Files.createDirectories(folder.resolve(Integer.toString(port)));
        Path file = Files.writeString(
                home.resolve("server.conf"),
                "port " + port + "\nbind " + HOST + "\nrequirepass secret\ndir " + Words.quote(home.toString()) + "\n"
                        + settings);
        servers.put(
                port,
                Main.start(Stream.concat(Stream.of(file.toString()), Stream.of(options))
                        .toList()));
    }

    private int awaitMaster(int otherThan) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (System.nanoTime() < deadline) {
            String answer = ask(
                    sentinelPorts.getFirst(),
                    "sentinel master group\nsentinel replicas group\nsentinel sentinels group\nsentinel get-master-addr-by-name group");
            for (int port : nodePorts) {
                if (port != otherThan
                        && answer.endsWith(port + "\n+OK")
                        && ask(port, "role\ninfo").contains("quorum_writable:1")) {
                    return port;
                }
            }
            Thread.sleep(20);
        }
        throw new IOException("no master was elected");
    }

    private static void awaitReply(int port, String command, String expected) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!ask(port, command).replaceAll("^\\+OK|\\+OK$", "").contains(expected)) {
            if (System.nanoTime() > deadline) {
                throw new IOException(command + " never gave " + expected);
            }
            Thread.sleep(20);
        }
    }

    private static void write(int port, String workload) throws IOException {
        for (int batch = 0; batch < ROUNDS / 100; batch++) {
            ask(
                    port,
                    IntStream.range(100 * batch, 100 * batch + 100)
                            .mapToObj(i -> workload.replace("#", Integer.toString(i)))
                            .collect(Collectors.joining()));
        }
    }

    /** Sends a command for each line, as a client library would, between AUTH and QUIT. */
    private static String ask(int port, String commands) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        RespWriter out = new RespWriter(request::write);
        ("auth secret\n" + commands + "\nquit")
                .lines()
                .filter(line -> !line.isEmpty())
                .forEach(line -> out.strings(List.of(line.split(" "))));
        out.drain();
        try (Socket socket = new Socket(InetAddress.ofLiteral(HOST), port)) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            request.writeTo(socket.getOutputStream());
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                    .lines()
                    .collect(Collectors.joining("\n"));
        }
    }

    private static String addresses(List<Integer> ports) {
        return ports.stream().map(port -> HOST + ":" + port).collect(Collectors.joining(" "));
    }

    /** Below the range that outgoing connections take their ports from, so that a port stays free until it is used. */
    private List<Integer> freePorts() {
        List<Integer> ports = new ArrayList<>();
        while (ports.size() < 3) {
            try (ServerSocket socket = new ServerSocket(nextPort++, 1, InetAddress.getLoopbackAddress())) {
                ports.add(socket.getLocalPort());
            } catch (IOException e) {
                LoggerFactory.getLogger(Rehearsal.class).debug("A port is taken", e);
            }
        }
        return ports;
    }
}
