package io.redisha.e2e.bench;

import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Unit;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Warms servers up, and records the latency of traffic to the first of them. */
record LatencyRecorder(Machine machine, List<Server> nodes, PacedLoad.Traffic traffic) {
    private static final Duration ROUND = Duration.ofMillis(100);
    private static final int MOST_WARM_UP_ROUNDS = 100;
    private static final Duration LEAST_KEPT = Duration.ofMillis(1500);
    private static final Duration MOST_REPEATED = Duration.ofSeconds(15);

    /** A compiler that has the core for this share of the time already shows in p99.9. */
    private static final double CALM_COMPILER_SHARE = 0.001;

    private static final int TOLERATED_STALL_PERCENT = 10;

    interface Round {
        /** Runs the load for a while, or for as long as some other work of the server's lasts. */
        void run(PacedLoad load) throws IOException;
    }

    /** What {@link #record} returns. */
    static List<Measure> measures(String when) {
        return Stream.of("p50", "p99", "p99.9", "p99.9 with compilation")
                .map(percentile -> new Measure("latency " + when + ": " + percentile, Unit.MICROSECONDS))
                .toList();
    }

    List<Double> recordAtRest() throws IOException {
        return record(this::rest);
    }

    List<Double> record(Round round) throws IOException {
        Server master = nodes.getFirst();
        OwnClock clock = new OwnClock(System::nanoTime);
        var address = new InetSocketAddress(
                master.address().getHost(), master.address().getPort());
        try (PacedLoad load = new PacedLoad(address, traffic, clock)) {
            warmUp(load);
            List<Double> figures = record(round, load, clock);
            long stalledPercent = 100 * clock.stalledNanos() / clock.resume();
            if (stalledPercent > TOLERATED_STALL_PERCENT) {
                System.err.printf(
                        "The machine is busy, so the next figures of %s mean little: the load's stalls added %d%%.%n",
                        master.program().name(), stalledPercent);
            }
            return figures;
        }
    }

    /** As for throughput, a round in which a server compiled is repeated. Only the last figure counts it too. */
    private List<Double> record(Round round, PacedLoad load, OwnClock clock) throws IOException {
        Histogram kept = new Histogram(load.latencies());
        Histogram all = new Histogram(load.latencies());
        long toKeepNanos = machine.scaled(LEAST_KEPT).toNanos();
        long toRepeatNanos = machine.scaled(MOST_REPEATED).toNanos();
        while (toKeepNanos > 0) {
            load.latencies().reset();
            long compiledBefore = compilerNanos();
            long start = clock.resume();
            round.run(load);
            long nanos = clock.resume() - start;
            all.add(load.latencies());
            if (toRepeatNanos > 0
                    && (double) (compilerNanos() - compiledBefore) > CALM_COMPILER_SHARE * (double) nanos) {
                toRepeatNanos -= nanos;
            } else {
                toKeepNanos -= nanos;
                kept.add(load.latencies());
            }
        }
        return List.of(at(kept, 50), at(kept, 99), at(kept, 99.9), at(all, 99.9));
    }

    private static double at(Histogram latencies, double percentile) {
        return (double) latencies.getValueAtPercentile(percentile) / 1000;
    }

    private long compilerNanos() throws IOException {
        long nanos = 0;
        for (Server node : nodes) {
            nanos += node.meter().cpu().compilerNanos();
        }
        return nanos;
    }

    private void rest(PacedLoad load) throws IOException {
        load.run(machine.scaled(ROUND));
        load.drain();
    }

    /** First at full speed, which is quicker, and then at the pace, until this JVM is warm as well. */
    private void warmUp(PacedLoad paced) throws IOException {
        int mostRounds = machine.scaled(MOST_WARM_UP_ROUNDS);
        List<Meter> processes =
                new ArrayList<>(nodes.stream().map(Server::meter).toList());
        Row row = Row.plain(traffic.steps().stream().flatMap(List::stream).toList(), traffic.connections(), 1);
        try (Load load = new Load(row, nodes.getFirst(), Server::connect)) {
            new Warmth(processes, mostRounds).reach(() -> load.run(machine.scaled(ROUND)));
        }
        processes.add(new Meter(ProcessHandle.current().pid()));
        new Warmth(processes, mostRounds).reach(() -> rest(paced));
    }
}
