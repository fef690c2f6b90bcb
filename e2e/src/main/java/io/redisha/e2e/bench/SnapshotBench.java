package io.redisha.e2e.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times the saving, loading and syncing of 1 GB, and finds what a snapshot costs clients that go on writing. */
final class SnapshotBench {
    private static final int WRITES_IN_BATCH = 100;
    private static final Duration BETWEEN_BATCHES = Duration.ofMillis(1);
    private static final int BATCHES_BETWEEN_LOOKS = 50;
    private static final int BATCHES_TO_WARM_UP = 1000;

    private final SnapshotData data;
    private final Path folder;
    private final Map<String, List<String>> cells = new LinkedHashMap<>();

    private SnapshotBench(SnapshotData data, Path folder) {
        this.data = data;
        this.folder = folder;
    }

    /** Takes a pattern for the data sets' names, and NAME=PROGRAM for each server. */
    static void main(String[] arguments) throws IOException {
        List<String[]> servers =
                Stream.of(arguments).skip(1).map(server -> server.split("=", 2)).toList();
        IO.println("| Data | Measure | "
                + String.join(" | ", servers.stream().map(server -> server[0]).toList()) + " |\n|---|---"
                + "|--:".repeat(servers.size()) + "|");
        for (SnapshotData data : SnapshotData.ALL) {
            if (Pattern.compile(arguments[0]).matcher(data.name()).find()) {
                List<Path> programs = servers.stream()
                        .map(server -> Path.of(server[1]).toAbsolutePath())
                        .toList();
                new SnapshotBench(data, Files.createTempDirectory("redisha-bench-")).run(programs);
            }
        }
    }

    private void run(List<Path> programs) throws IOException {
        try {
            fill(programs.getFirst());
            for (Path program : programs) {
                measure(program, folder.resolve("master"));
            }
        } finally {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            Machine.delete(folder);
        }
        cells.forEach((measure, row) ->
                IO.println("| " + data.name() + " | " + measure + " | " + String.join(" | ", row) + " |"));
    }

    /** Every server starts from the first one's snapshot. */
    private void fill(Path program) throws IOException {
        try (var server = new SnapshotServer(program, folder)) {
            for (Section.Given given : data.filling()) {
                try (Connection connection = server.connect()) {
                    connection.runInBatches(given.step(), given.times());
                }
            }
            server.run("SAVE");
        }
    }

    private void measure(Path program, Path home) throws IOException {
        Files.createLink(Files.createDirectories(home).resolve("dump.rdb"), folder.resolve("dump.rdb"));
        try (var server = new SnapshotServer(program, home)) {
            long start = System.nanoTime();
            server.run("BGSAVE");
            SnapshotServer.waitFor(() -> server.info("rdb_bgsave_in_progress").equals("0"));
            noteSeconds("Save, s", start);
        }
        long start = System.nanoTime();
        try (var server = new SnapshotServer(program, home)) {
            noteSeconds("Start and load, s", start);
            timeSync(server, program, home.resolve("replica"));
            watch(server, "Save", "BGSAVE", "rdb_bgsave_in_progress", "rdb_last_cow_size");
            watch(server, "Compaction", "CONFIG SET appendonly yes", "aof_rewrite_in_progress", "aof_last_cow_size");
        }
        Machine.delete(home);
    }

    private void timeSync(SnapshotServer master, Path program, Path home) throws IOException {
        try (var replica = new SnapshotServer(program, home)) {
            long start = System.nanoTime();
            replica.run("REPLICAOF " + master.address());
            SnapshotServer.waitFor(() -> replica.info("master_link_status").equals("up"));
            noteSeconds("Full sync, s", start);
        }
    }

    /** @param copied the field for what a forked child came to hold on its own, which the parent's peak leaves out */
    private void watch(SnapshotServer server, String name, String command, String running, String copied)
            throws IOException {
        try (Connection writer = server.connect()) {
            write(writer, BATCHES_TO_WARM_UP);
            long before = server.resetPeak();
            long start = System.nanoTime();
            writer.run(Template.parse(command), 1);
            long longest = System.nanoTime() - start;
            long looked = 0;
            for (boolean more = true; more; looked = System.nanoTime() - start) {
                longest = Math.max(longest, Math.max(looked, write(writer, BATCHES_BETWEEN_LOOKS)));
                start = System.nanoTime();
                more = !SnapshotServer.info(writer, running).equals("0");
            }
            long added = server.peakBytes() - before + Long.parseLong(server.info(copied));
            note(name + " under writes: longest wait, ms", "%.1f", Math.max(longest, looked) / 1e6);
            note(name + " under writes: memory added, %", "%.1f", 100.0 * added / before);
        }
    }

    /** Returns the longest time that a batch took. */
    private long write(Connection writer, int batches) throws IOException {
        long longest = 0;
        for (int i = 0; i < batches; i++) {
            long start = System.nanoTime();
            writer.run(data.writes(), WRITES_IN_BATCH / data.writes().size());
            long taken = System.nanoTime() - start;
            longest = Math.max(longest, taken);
            LockSupport.parkNanos(BETWEEN_BATCHES.toNanos() - taken);
        }
        return longest;
    }

    private void noteSeconds(String measure, long startNanos) {
        note(measure, "%.2f", (System.nanoTime() - startNanos) / 1e9);
    }

    private void note(String measure, String format, double value) {
        cells.computeIfAbsent(measure, _ -> new ArrayList<>()).add(String.format(Locale.ROOT, format, value));
    }
}
