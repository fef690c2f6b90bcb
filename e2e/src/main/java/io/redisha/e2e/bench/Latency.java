package io.redisha.e2e.bench;

import io.redisha.e2e.bench.PacedLoad.Traffic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Latency at a fixed rate of requests, at rest and while the server has other work. */
final class Latency implements Suite {
    private static final int RATE = 20_000;
    private static final int REPLICATED_RATE = 5_000;
    private static final int CONNECTIONS = 50;
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);
    private static final List<String> FSYNC_POLICIES = List.of("everysec", "always");

    private static final int HUNDREDS_OF_KEYS = 10_000;
    private static final int HUNDREDS_BEFORE_GROWTH = 5_000;
    private static final int EXPIRING_KEYS = 300_000;

    private interface Scenario {
        List<Double> run(Server server) throws IOException;
    }

    private final Machine machine;
    private final Lab lab;

    /** Kept from one scenario to the next, as a JVM is slow to warm up, and stopped while it is not their turn. */
    private final Map<Program, Server> servers = new HashMap<>();

    Latency(Machine machine) {
        this.machine = machine;
        lab = new Lab(machine);
    }

    @Override
    public List<Experiment> experiments() {
        return List.of(
                new Experiment(
                        FSYNC_POLICIES.stream()
                                .flatMap(fsync -> LatencyRecorder.measures("replicated, " + fsync).stream())
                                .toList(),
                        Experiment.eachAlone(machine, this::replicated)),
                experiment("at rest", server -> readsAndWrites(server).recordAtRest()),
                experiment("in a snapshot", this::inSnapshot),
                experiment("in a full sync", this::inFullSync),
                experiment("in mass expiry", this::inMassExpiry),
                experiment("in table growth", this::inTableGrowth));
    }

    /** A server whose replies do not wait for a replica is sent {@code WAIT 1} behind each write. */
    private List<Double> replicated(Lab own, Program program) throws IOException {
        List<Server> nodes = new ArrayList<>();
        while (nodes.size() < 3) {
            nodes.add(own.launchPinned(program)
                    .withQuickSnapshots()
                    .with("appendonly yes", "auto-aof-rewrite-percentage 0")
                    .with("min-replicas-to-write 1", "repl-backlog-size 64mb")
                    .with(nodes.isEmpty() ? "" : "replicaof " + nodes.getFirst().hostAndPort())
                    .start());
        }
        nodes.getFirst().awaitReplicas(2);
        String wait = nodes.getFirst().info().number("quorum_mode") == 1 ? "" : " ; WAIT 1 0";
        Traffic writes = traffic(REPLICATED_RATE, "SET key:{<100000} {32B}" + wait);
        List<Double> figures = new ArrayList<>();
        for (String fsync : FSYNC_POLICIES) {
            for (Server node : nodes) {
                node.run("CONFIG SET appendfsync " + fsync);
            }
            figures.addAll(new LatencyRecorder(machine, nodes, writes).recordAtRest());
        }
        return figures;
    }

    private Experiment experiment(String when, Scenario scenario) {
        return new Experiment(
                LatencyRecorder.measures(when),
                programs -> programs.stream()
                        .map(program -> program.blame(() -> takeTurn(program, scenario)))
                        .toList());
    }

    private List<Double> takeTurn(Program program, Scenario scenario) throws IOException {
        Server server = servers.get(program);
        if (server == null) {
            server = lab.launchPinned(program)
                    .withQuickSnapshots()
                    .with("enable-debug-command local")
                    .start();
            servers.put(program, server);
        }
        server.signal("CONT");
        List<Double> figures = scenario.run(server);
        server.signal("STOP");
        return figures;
    }

    private List<Double> inSnapshot(Server server) throws IOException {
        return readsAndWrites(server)
                .record(load -> runUntilEnd(load, new Event(server, "BGSAVE", "persistence", Latency::hasSaved)));
    }

    private static boolean hasSaved(Fields info) {
        if (!info.get("rdb_last_bgsave_status").equals("ok")) {
            throw new BenchFailure("the snapshot could not be saved");
        }
        return info.number("rdb_bgsave_in_progress") == 0;
    }

    /** The replica stands in for another machine: it gets only the time that the master leaves of its core. */
    private List<Double> inFullSync(Server master) throws IOException {
        return readsAndWrites(master).record(load -> {
            Server replica = lab.launchPinned(master.program())
                    .through("chrt", "--idle", "0")
                    .withQuickSnapshots()
                    .start();
            runUntilEnd(
                    load, new Event(replica, "REPLICAOF " + master.hostAndPort(), "replication", Latency::isInSync));
            replica.kill();
        });
    }

    private static boolean isInSync(Fields info) {
        return info.get("master_link_status").equals("up");
    }

    /** Expiry is held back while the keys are written, so that it finds them all due at once. */
    private List<Double> inMassExpiry(Server server) throws IOException {
        return readsAndWrites(server).record(load -> {
            server.run("DEBUG SET-ACTIVE-EXPIRE 0");
            server.provide(Section.Given.of(machine.scaled(EXPIRING_KEYS), "SET brief:{n} {32B} PX 1"));
            runUntilEnd(
                    load,
                    new Event(server, "DEBUG SET-ACTIVE-EXPIRE 1", "keyspace", info -> info.number("expires") == 0));
        });
    }

    /** The keys double, which makes any table grow, wherever its thresholds are. */
    private List<Double> inTableGrowth(Server server) throws IOException {
        long doubled = 2L * 100 * machine.scaled(HUNDREDS_BEFORE_GROWTH);
        Traffic newKeys = traffic(RATE, "MSET 10* new:{c}:{n}:{i} {32B}");
        return new LatencyRecorder(machine, List.of(server), newKeys).record(load -> {
            fill(server, HUNDREDS_BEFORE_GROWTH);
            runUntilEnd(load, new Event(server, "PING", "keyspace", info -> info.number("keys") >= doubled));
        });
    }

    private LatencyRecorder readsAndWrites(Server server) throws IOException {
        if (server.info().number("keys") == 0) {
            fill(server, HUNDREDS_OF_KEYS);
        }
        String key = "key:{<" + machine.scaled(HUNDREDS_OF_KEYS) + "}:{<100}";
        return new LatencyRecorder(machine, List.of(server), traffic(RATE, "GET " + key, "SET " + key + " {32B}"));
    }

    private void fill(Server server, int hundreds) throws IOException {
        server.run("FLUSHALL SYNC");
        server.provide(Section.Given.of(machine.scaled(hundreds), "MSET 100* key:{n}:{i} {32B}"));
    }

    private static Traffic traffic(int rate, String... steps) {
        return new Traffic(Stream.of(steps).map(Template::parse).toList(), rate, CONNECTIONS);
    }

    private static void runUntilEnd(PacedLoad load, Event event) throws IOException {
        try (event) {
            do {
                load.run(BETWEEN_LOOKS);
            } while (!event.hasEnded());
            load.drain();
        }
    }

    @Override
    public void close() {
        lab.close();
        servers.clear();
    }
}
