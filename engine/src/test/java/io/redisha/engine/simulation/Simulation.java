package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.SECOND;

/** One random run: a group starts, suffers a few seconds of faults under load, and is audited. */
final class Simulation {
    private static final long FAULTY_MICROS = 3 * SECOND;

    private Simulation() {}

    /** @param violation null if the run passed */
    record Result(Invariant.Violation violation, String trace, Tally tally) {}

    /** How much happened, which shows that runs do not pass by doing nothing. */
    record Tally(
            long events, long faults, long blackouts, long terms, long writes, long reportedLosses, long newGroups) {
        static final Tally NONE = new Tally(0, 0, 0, 0, 0, 0, 0);

        Tally plus(Tally other) {
            return new Tally(
                    events + other.events,
                    faults + other.faults,
                    blackouts + other.blackouts,
                    terms + other.terms,
                    writes + other.writes,
                    reportedLosses + other.reportedLosses,
                    newGroups + other.newGroups);
        }
    }

    static Setup setupOf(int nodes, long seed) {
        return Setup.random(nodes, new Dice(-(seed * 31 + nodes)));
    }

    static Result run(int nodes, long seed, Trace.Detail detail) {
        World world = new World(seed * 31 + nodes, detail);
        try (Cluster cluster = new Cluster(world, setupOf(nodes, seed))) {
            Caretaker caretaker = new Caretaker(cluster);
            Workload workload = new Workload(cluster);
            Faults faults = new Faults(cluster, caretaker, workload);
            Invariant.Violation violation = null;
            try {
                play(cluster, caretaker, workload, faults);
            } catch (Invariant.Violation e) {
                world.trace.note("VIOLATION", e::getMessage);
                violation = e;
            }
            Watcher watcher = cluster.watcher;
            Tally tally = new Tally(
                    world.clock.eventCount(),
                    faults.count,
                    faults.blackouts,
                    watcher.termsWon,
                    cluster.ledger.acknowledgedCount,
                    Math.min(1, watcher.lossesForgiven),
                    watcher.refounded ? 1 : 0);
            return new Result(violation, world.trace.toString(), tally);
        }
    }

    private static void play(Cluster cluster, Caretaker caretaker, Workload workload, Faults faults) {
        Clock clock = cluster.world.clock;
        cluster.members.forEach(cluster::start);
        cluster.sentinels.forEach(cluster::start);
        caretaker.keepWatch();
        if (cluster.setup.listed() && cluster.world.dice.chance(0.1)) {
            cluster.world.trace.note("faults", () -> "begin before there is a group");
        } else {
            awaitGroup(cluster);
        }
        workload.start();
        faults.start();
        clock.runUntil(() -> cluster.watcher.refounded, FAULTY_MICROS);
        faults.stop();
        workload.stop();
        Audit.of(cluster);
    }

    private static void awaitGroup(Cluster cluster) {
        Clock clock = cluster.world.clock;
        if (!clock.runUntil(cluster::isHealthy, 20 * SECOND)) {
            throw Invariant.WRITES_RESUME.violated("no group was founded, though nothing went wrong");
        }
        if (cluster.setup.sentinels() && !cluster.setup.listed()) {
            // They have to discover the replicas and each other.
            clock.run(12 * SECOND);
        }
    }
}
