package io.redisha.e2e.bench;

import io.redisha.e2e.bench.PacedLoad.Traffic;
import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Unit;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Latency at a fixed rate of requests, at rest and while the server has other work. */
record Latency(Machine machine) implements Suite {
    private static final List<String> PERCENTILES = List.of("50", "99", "99.9");
    private static final int RATE = 20_000;
    private static final int REPLICATED_RATE = 5_000;
    private static final int CONNECTIONS = 50;
    private static final Duration LEAST_RECORDED = Duration.ofSeconds(2);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);
    private static final Duration WARM_UP_ROUND = Duration.ofMillis(100);
    private static final int MOST_WARM_UP_ROUNDS = 100;
    private static final int TOLERATED_STALL_PERCENT = 10;

    private static final int HUNDREDS_OF_KEYS = 10_000;
    private static final int HUNDREDS_BEFORE_GROWTH = 6_000;
    private static final int EXPIRING_KEYS = 300_000;

    private interface Disturbance {
        /** Runs the load for as long as the disturbance lasts. */
        void runUnder(PacedLoad load) throws IOException;
    }

    @Override
    public List<Experiment> experiments() {
        return List.of(
                experiment("at rest", this::atRest),
                experiment("in a snapshot", this::inSnapshot),
                experiment("in a full sync", this::inFullSync),
                experiment("in table growth", this::inTableGrowth),
                experiment("in mass expiry", this::inMassExpiry),
                experiment("replicated, everysec", (lab, program) -> replicated(lab, program, "everysec")),
                experiment("replicated, always", (lab, program) -> replicated(lab, program, "always")));
    }

    private Experiment experiment(String when, Experiment.Trial trial) {
        return new Experiment(
                PERCENTILES.stream()
                        .map(percentile -> new Measure("latency " + when + ": p" + percentile, Unit.MICROSECONDS))
                        .toList(),
                Experiment.eachAlone(machine, trial));
    }

    private List<Double> atRest(Lab lab, Program program) throws IOException {
        return readAndWrite(start(lab, program), this::undisturbed);
    }

    private List<Double> inSnapshot(Lab lab, Program program) throws IOException {
        Server server = start(lab, program);
        return readAndWrite(server, load -> {
            runUntilEnd(load, new Event(server, "BGSAVE", "persistence", info -> {
                if (!info.get("rdb_last_bgsave_status").equals("ok")) {
                    throw new BenchFailure("the snapshot could not be saved");
                }
                return info.number("rdb_bgsave_in_progress") == 0;
            }));
        });
    }

    /** The replica stands in for another machine: it gets only the time that the master leaves of its core. */
    private List<Double> inFullSync(Lab lab, Program program) throws IOException {
        Server master = start(lab, program);
        return readAndWrite(master, load -> {
            Server replica = lab.launchPinned(program)
                    .through("chrt", "--idle", "0")
                    .withQuickSnapshots()
                    .start();
            String follow = "REPLICAOF " + master.hostAndPort();
            runUntilEnd(
                    load,
                    new Event(
                            replica,
                            follow,
                            "replication",
                            info -> info.get("master_link_status").equals("up")));
            replica.kill();
        });
    }

    /** The keys double, which makes any table grow, wherever its thresholds are. */
    private List<Double> inTableGrowth(Lab lab, Program program) throws IOException {
        Server server = start(lab, program);
        long doubled = 2L * 100 * machine.scaled(HUNDREDS_BEFORE_GROWTH);
        return measure(List.of(server), traffic(RATE, "MSET 10* new:{c}:{n}:{i} {32B}"), load -> {
            server.run("FLUSHALL SYNC");
            fill(server, HUNDREDS_BEFORE_GROWTH);
            runUntilEnd(load, new Event(server, "PING", "keyspace", info -> info.number("keys") >= doubled));
        });
    }

    /** Expiry is held back while the keys are written, so that it finds them all due at once. */
    private List<Double> inMassExpiry(Lab lab, Program program) throws IOException {
        Server server = start(lab, program);
        return readAndWrite(server, load -> {
            server.run("DEBUG SET-ACTIVE-EXPIRE 0");
            server.provide(Section.Given.of(machine.scaled(EXPIRING_KEYS), "SET brief:{n} {32B} PX 1"));
            runUntilEnd(
                    load,
                    new Event(server, "DEBUG SET-ACTIVE-EXPIRE 1", "keyspace", info -> info.number("expires") == 0));
        });
    }

    /** A server whose replies do not wait for a replica is sent {@code WAIT 1} behind each write. */
    private List<Double> replicated(Lab lab, Program program, String fsync) throws IOException {
        List<Server> nodes = new ArrayList<>();
        while (nodes.size() < 3) {
            nodes.add(lab.launchPinned(program)
                    .withQuickSnapshots()
                    .with("appendonly yes", "appendfsync " + fsync)
                    .with("min-replicas-to-write 1", "repl-backlog-size 64mb")
                    .with(nodes.isEmpty() ? "" : "replicaof " + nodes.getFirst().hostAndPort())
                    .start());
        }
        nodes.getFirst().awaitReplicas(2);
        String wait = nodes.getFirst().info().number("quorum_mode") == 1 ? "" : " ; WAIT 1 0";
        return measure(nodes, traffic(REPLICATED_RATE, "SET key:{<100000} {32B}" + wait), this::undisturbed);
    }

    private static Server start(Lab lab, Program program) throws IOException {
        return lab.launchPinned(program)
                .withQuickSnapshots()
                .with("enable-debug-command local")
                .start();
    }

    private void fill(Server server, int hundreds) throws IOException {
        server.provide(Section.Given.of(machine.scaled(hundreds), "MSET 100* key:{n}:{i} {32B}"));
    }

    private List<Double> readAndWrite(Server server, Disturbance disturbance) throws IOException {
        fill(server, HUNDREDS_OF_KEYS);
        String key = "key:{<" + machine.scaled(HUNDREDS_OF_KEYS) + "}:{<100}";
        return measure(List.of(server), traffic(RATE, "GET " + key, "SET " + key + " {32B}"), disturbance);
    }

    private static Traffic traffic(int rate, String... steps) {
        return new Traffic(Stream.of(steps).map(Template::parse).toList(), rate, CONNECTIONS);
    }

    private void undisturbed(PacedLoad load) throws IOException {
        load.run(machine.scaled(LEAST_RECORDED));
        load.drain();
    }

    private static void runUntilEnd(PacedLoad load, Event event) throws IOException {
        try (event) {
            do {
                load.run(BETWEEN_LOOKS);
            } while (!event.hasEnded());
            load.drain();
        }
    }

    /** Repeats the disturbance until enough is recorded. Its first time, on code that a JVM has not compiled, counts. */
    private List<Double> measure(List<Server> nodes, Traffic traffic, Disturbance disturbance) throws IOException {
        Server master = nodes.getFirst();
        OwnClock clock = new OwnClock(System::nanoTime);
        var address = new InetSocketAddress(
                master.address().getHost(), master.address().getPort());
        try (PacedLoad load = new PacedLoad(address, traffic, clock)) {
            warmUp(nodes, traffic, load);
            Histogram latencies = load.latencies();
            latencies.reset();
            long startNanos = clock.resume();
            long stalledBefore = clock.stalledNanos();
            do {
                disturbance.runUnder(load);
            } while (clock.resume() - startNanos
                    < machine.scaled(LEAST_RECORDED).toNanos());
            long stalledPercent = 100 * (clock.stalledNanos() - stalledBefore) / (clock.resume() - startNanos);
            if (stalledPercent > TOLERATED_STALL_PERCENT) {
                System.err.printf(
                        "The machine is busy, so the next figures of %s mean little: the load's stalls added %d%%.%n",
                        master.program().name(), stalledPercent);
            }
            return PERCENTILES.stream()
                    .map(percentile -> (double) latencies.getValueAtPercentile(Double.parseDouble(percentile)) / 1000)
                    .toList();
        }
    }

    /** First at full speed, which is quicker, and then at the pace, until this JVM is warm as well. */
    private void warmUp(List<Server> nodes, Traffic traffic, PacedLoad paced) throws IOException {
        Duration round = machine.scaled(WARM_UP_ROUND);
        int mostRounds = machine.scaled(MOST_WARM_UP_ROUNDS);
        List<Meter> processes =
                new ArrayList<>(nodes.stream().map(Server::meter).toList());
        Row row = Row.plain(traffic.steps().stream().flatMap(List::stream).toList(), CONNECTIONS, 1);
        try (Load load = new Load(row, nodes.getFirst(), Server::connect)) {
            new Warmth(processes, mostRounds).reach(() -> load.run(round));
        }
        processes.add(new Meter(ProcessHandle.current().pid()));
        new Warmth(processes, mostRounds).reach(() -> {
            paced.run(round);
            paced.drain();
        });
    }
}
