package io.redisha.e2e.bench;

import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** What a pod pays before it has any data or clients. */
record Footprint(Machine machine) implements Suite {
    private static final int STARTS = 5;
    private static final Duration SETTLING_ROUND = Duration.ofMillis(500);
    private static final int MOST_SETTLING_ROUNDS = 10;
    private static final Duration WATCHED = Duration.ofSeconds(3);
    private static final double MEBIBYTE = 1 << 20;

    @Override
    public List<Experiment> experiments() {
        return List.of(
                new Experiment(
                        List.of(
                                new Measure("footprint: data node, start to PONG", Unit.MILLISECONDS),
                                new Measure("footprint: sentinel, start to PONG", Unit.MILLISECONDS)),
                        Experiment.eachAlone(machine, this::start)),
                new Experiment(
                        List.of(
                                new Measure("footprint: idle master, resident", Unit.MEBIBYTES),
                                new Measure("footprint: idle sentinel, resident", Unit.MEBIBYTES),
                                new Measure("footprint: idle master, CPU", Unit.PERCENT),
                                new Measure("footprint: idle sentinel, CPU", Unit.PERCENT)),
                        Experiment.eachAlone(machine, this::idle)));
    }

    private List<Double> start(Lab lab, Program program) throws IOException {
        Launch node = lab.launch(program);
        return List.of(medianStartMillis(node), medianStartMillis(Deployment.sentinel(lab, program, node.start())));
    }

    private double medianStartMillis(Launch launch) throws IOException {
        List<Double> times = new ArrayList<>();
        while (times.size() < machine.scaled(STARTS)) {
            long start = System.nanoTime();
            Server server = launch.spawn();
            server.awaitPong(Duration.ofMillis(1));
            times.add((double) (System.nanoTime() - start) / 1e6);
            server.kill();
        }
        return times.stream().sorted().toList().get(times.size() / 2);
    }

    /** In a whole deployment, whose members ping each other. */
    private List<Double> idle(Lab lab, Program program) throws IOException {
        Deployment deployment = new Deployment(lab, program);
        Meter master = deployment.first().meter();
        Meter sentinel = deployment.sentinels().getFirst().meter();
        new Warmth(List.of(master, sentinel), MOST_SETTLING_ROUNDS).reach(() -> rest(SETTLING_ROUND));
        Meter.Cpu masterBefore = master.cpu();
        Meter.Cpu sentinelBefore = sentinel.cpu();
        double percent = (double) rest(WATCHED) / 100;
        return List.of(
                (double) master.residentBytes() / MEBIBYTE,
                (double) sentinel.residentBytes() / MEBIBYTE,
                (double) master.cpu().since(masterBefore).nanos() / percent,
                (double) sentinel.cpu().since(sentinelBefore).nanos() / percent);
    }

    /** Returns the nanoseconds that it took. */
    private long rest(Duration time) {
        long start = System.nanoTime();
        long nanos = machine.scaled(time).toNanos();
        for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
            LockSupport.parkNanos(left);
        }
        return System.nanoTime() - start;
    }
}
