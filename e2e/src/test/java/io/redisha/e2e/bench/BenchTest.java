package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.bench.report.Measure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a row of each kind at a small scale. Redis stands on both sides, as it starts at once and needs no warming up. */
class BenchTest {
    private static final Program REDIS = new Program(
            "redis-server",
            Path.of(System.getProperty("redisha.tools"), "redis/bin/redis-server")
                    .toAbsolutePath());
    private static final double SCALE = 0.002;

    @TempDir
    Path folder;

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @Test
    void everyRowHasANameOfItsOwn() throws IOException {
        List<Suite> suites = Bench.suites(Machine.in(folder, 1), RowFile.standard(), Duration.ZERO);

        assertThat(suites)
                .flatMap(Suite::experiments)
                .flatMap(Experiment::measures)
                .extracting(Measure::name)
                .contains("strings: GET 32 B", "latency at rest: p99.9")
                .doesNotHaveDuplicates();
        assertThatThrownBy(() -> run("fourth", 1, "")).hasMessage("No row's name matches fourth");
    }

    @Test
    void aRunGoesOnAfterARowThatFailsOrCannotRunHere() throws IOException {
        String rows = "[own]\ngiven 1 SET k v\nwrong | INCR k\nright | GET k";

        assertThat(run("^OWN|partition", SCALE, rows)).isFalse();

        assertThat(printed.toString(UTF_8))
                .contains(
                        "| own: wrong | k/CPU s | | | failed |", "| failover: partition, lost | writes | | | skipped |")
                .contains("`own: wrong` failed: on redis-server, a reply was an error: ERR value is not an integer")
                .contains("skipped: it needs `ip`, `nft` and the right to make a network namespace");
        assertThat(values()).containsOnlyKeys("own: right");
        assertThat(folder.resolve("run.svg")).content().contains("right");
    }

    @Test
    void eachKindOfRowGivesFigures() throws IOException {
        String rows = "in a snapshot|^growth|PONG|small keys";

        assertThat(run(rows, SCALE, "")).as(printed::toString).isTrue();

        assertThat(values()).hasSize(4 + 6 + 2 + 7);
        assertThat(values().values()).noneMatch(value -> value.isNaN());
        assertThat(values().get("latency in a snapshot: p50"))
                .isPositive()
                .isLessThanOrEqualTo(values().get("latency in a snapshot: p99.9"));
    }

    @Test
    void memoryIsAtLeastTheData() throws IOException {
        run("string of 1 KB", 0.2, "");

        assertThat(values().get("memory: string of 1 KB")).as(printed::toString).isBetween(1024.0, 2048.0);
    }

    @Test
    void theDrillCountsWritesThatAreGoneAndNoOthers() throws IOException {
        Machine machine = Machine.in(folder, SCALE);
        Failover failover = new Failover(machine);
        try (Lab lab = new Lab(machine)) {
            Deployment deployment = new Deployment(lab, REDIS);

            assertThat(failover.drill(deployment, _ -> {}).lostWrites()).isZero();
            assertThat(failover.drill(deployment, BenchTest::flush).lostWrites())
                    .isPositive();
        }
    }

    private static void flush(Deployment deployment) {
        try (var master = Failover.client(deployment.sentinels(), 10_000)) {
            Wait.until("FLUSHALL", () -> master.flushAll().equals("OK"));
        }
    }

    private boolean run(String names, double scale, String rows) throws IOException {
        List<Suite> suites = Bench.suites(Machine.in(folder, scale), RowFile.parse(rows), Duration.ofMillis(1));
        List<Program> programs = List.of(REDIS, new Program("peer", REDIS.path()));
        return new Bench(programs, folder.resolve("run.tsv"), new PrintStream(printed, true, UTF_8)).run(suites, names);
    }

    /** The first server's, by row. */
    private Map<String, Double> values() throws IOException {
        return Files.readAllLines(folder.resolve("run.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .collect(Collectors.toMap(cells -> cells[0], cells -> Double.valueOf(cells[2])));
    }
}
