package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Times the saving, loading and syncing of 1 GB, and finds what a snapshot costs clients that go on writing. The servers
 * may use every core, as a forked child or a disk thread would.
 */
record Snapshots(Machine machine) implements Suite {
    private static final String FILE = "dump.rdb";
    private static final int WRITES_IN_BATCH = 100;
    private static final Duration BETWEEN_BATCHES = Duration.ofMillis(1);
    private static final int BATCHES_BETWEEN_LOOKS = 50;
    private static final int BATCHES_TO_WARM_UP = 1000;

    /** @param copied the field for what a forked child came to hold on its own, which the parent's peak leaves out */
    private record Kind(String command, String running, String copied) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("BGSAVE", "rdb_bgsave_in_progress", "rdb_last_cow_size"),
            new Kind("CONFIG SET appendonly yes", "aof_rewrite_in_progress", "aof_last_cow_size"));

    @Override
    public List<Experiment> experiments() {
        return SnapshotData.ALL.stream().map(this::experiment).toList();
    }

    private Experiment experiment(SnapshotData data) {
        String family = "snapshots of " + data.name() + ": ";
        return new Experiment(
                List.of(
                        new Measure(family + "save", Unit.SECONDS),
                        new Measure(family + "start and load", Unit.SECONDS),
                        new Measure(family + "full sync", Unit.SECONDS),
                        new Measure(family + "longest wait in a save", Unit.MILLISECONDS),
                        new Measure(family + "memory added by a save", Unit.PERCENT),
                        new Measure(family + "longest wait in a compaction", Unit.MILLISECONDS),
                        new Measure(family + "memory added by a compaction", Unit.PERCENT)),
                programs -> run(data, programs));
    }

    /** Every server starts from the first one's snapshot. */
    private List<List<Double>> run(SnapshotData data, List<Program> programs) throws IOException {
        try (Lab source = new Lab(machine)) {
            Path snapshot = programs.getFirst().blame(() -> save(source, programs.getFirst(), data));
            return Experiment.eachAlone(machine, (lab, program) -> measure(lab, program, data, snapshot))
                    .run(programs);
        }
    }

    private Path save(Lab lab, Program program, SnapshotData data) throws IOException {
        Path home = lab.newFolder();
        Server server = lab.launch(program).withQuickSnapshots().in(home).start();
        for (Section.Given given : data.filling()) {
            server.provide(machine.scaled(given));
        }
        server.run("SAVE");
        server.kill();
        return home.resolve(FILE);
    }

    private List<Double> measure(Lab lab, Program program, SnapshotData data, Path snapshot) throws IOException {
        Path home = lab.newFolder();
        Files.createLink(home.resolve(FILE), snapshot);
        Launch launch = lab.launch(program).withQuickSnapshots().in(home);
        List<Double> values = new ArrayList<>();
        values.add(timeUntil(launch.start(), "BGSAVE", "rdb_bgsave_in_progress", "0"));

        long start = System.nanoTime();
        Server master = launch.start();
        values.add(secondsSince(start));

        Server replica = lab.launch(program).withQuickSnapshots().start();
        values.add(timeUntil(replica, "REPLICAOF " + master.hostAndPort(), "master_link_status", "up"));
        Wait.until("the end of the sync's snapshot", () -> master.info().number("rdb_bgsave_in_progress") == 0);
        for (Kind kind : KINDS) {
            values.addAll(watch(master, kind, data.writes()));
        }
        return values;
    }

    /** Returns the seconds from a command until a field of {@code INFO} has a value, and ends the server. */
    private static double timeUntil(Server server, String command, String field, String value) throws IOException {
        long start = System.nanoTime();
        server.run(command);
        Wait.until("the end of " + command, () -> server.info().get(field).equals(value));
        double seconds = secondsSince(start);
        server.kill();
        return seconds;
    }

    /** Returns the longest wait and the memory added. */
    private List<Double> watch(Server server, Kind kind, List<Template> writes) throws IOException {
        List<Template> look = Template.parse("INFO persistence");
        try (Connection writer = server.connect(0)) {
            write(writer, writes, BATCHES_TO_WARM_UP);
            long before = server.meter().resetPeak();
            long start = System.nanoTime();
            writer.run(Template.parse(kind.command()), 1);
            long longest = System.nanoTime() - start;
            for (boolean running = true; running; ) {
                longest = Math.max(longest, write(writer, writes, BATCHES_BETWEEN_LOOKS));
                start = System.nanoTime();
                byte[] info = writer.ask(look);
                longest = Math.max(longest, System.nanoTime() - start);
                running = new Fields(new String(info, UTF_8)).number(kind.running()) != 0;
            }
            long added = server.meter().peakBytes() - before + server.info().number(kind.copied());
            return List.of((double) longest / 1e6, 100 * (double) added / (double) before);
        }
    }

    /** Returns the longest time that a batch took. */
    private long write(Connection writer, List<Template> writes, int batches) throws IOException {
        long longest = 0;
        for (int i = 0; i < machine.scaled(batches); i++) {
            long start = System.nanoTime();
            writer.run(writes, WRITES_IN_BATCH / writes.size());
            long taken = System.nanoTime() - start;
            longest = Math.max(longest, taken);
            LockSupport.parkNanos(BETWEEN_BATCHES.toNanos() - taken);
        }
        return longest;
    }

    private static double secondsSince(long startNanos) {
        return (double) (System.nanoTime() - startNanos) / 1e9;
    }
}
