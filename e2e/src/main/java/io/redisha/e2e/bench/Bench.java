package io.redisha.e2e.bench;

import io.redisha.e2e.bench.report.Chart;
import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Result;
import io.redisha.e2e.bench.report.ResultFile;
import io.redisha.e2e.bench.report.Table;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** One run. It prints and stores each row as it is done, and goes on after one that fails. */
final class Bench {
    private static final String USAGE = "Give a pattern for the rows' names, the milliseconds of a round,"
            + " and NAME=PROGRAM for the server and for at least one peer.";

    private final List<Program> programs;
    private final Table table;
    private final ResultFile file;
    private final PrintStream out;
    private final List<Result> results = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean failed;

    Bench(List<Program> programs, Path file, PrintStream out) {
        this.programs = programs;
        this.file = new ResultFile(file);
        this.out = out;
        table = new Table(programs.stream().map(Program::name).toList());
        if (Set.copyOf(table.servers()).size() < programs.size()) {
            throw new BenchFailure("Two programs have the same name: " + table.servers());
        }
    }

    static void main(String[] arguments) throws IOException {
        // Jedis would tell of each failover in the middle of the table.
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        try {
            List<Program> programs =
                    Stream.of(arguments).skip(2).map(Bench::program).toList();
            if (programs.size() < 2 || !arguments[1].matches("\\d{1,6}")) {
                throw new BenchFailure(USAGE);
            }
            Path folder = Files.createTempDirectory("redisha-bench-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(folder)));
            List<Suite> suites = suites(
                    Machine.in(folder, 1), RowFile.standard(), Duration.ofMillis(Integer.parseInt(arguments[1])));
            String name =
                    Instant.now().truncatedTo(ChronoUnit.MILLIS).toString().replace(":", "");
            Path file = Path.of(System.getProperty("redisha.results", "target/bench"), name + ".tsv");
            System.exit(new Bench(programs, file, System.out).run(suites, arguments[0]) ? 0 : 1);
        } catch (BenchFailure | PatternSyntaxException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static Program program(String argument) {
        String[] parts = argument.split("=", 2);
        if (parts.length < 2) {
            throw new BenchFailure(USAGE);
        }
        if (!Files.isExecutable(Path.of(parts[1]))) {
            throw new BenchFailure(parts[1] + " is no program");
        }
        return new Program(parts[0], Path.of(parts[1]).toAbsolutePath());
    }

    private static void cleanUp(Path folder) {
        List<ProcessHandle> servers = ProcessHandle.current().descendants().toList();
        servers.forEach(ProcessHandle::destroyForcibly);
        servers.forEach(server -> server.onExit().join());
        Machine.delete(folder);
    }

    static List<Suite> suites(Machine machine, List<Section> sections, Duration round) throws IOException {
        return List.of(
                new Commands(machine, sections, round),
                new Latency(machine),
                new Memory(machine),
                new Growth(machine, round),
                new Failover(machine),
                new Footprint(machine),
                new Snapshots(machine));
    }

    /** Runs each experiment that has a row whose name matches, and returns whether none failed. */
    boolean run(List<Suite> suites, String names) throws IOException {
        Pattern pattern = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
        if (suites.stream().allMatch(suite -> choose(suite, pattern).isEmpty())) {
            throw new BenchFailure("No row's name matches " + names);
        }
        file.create(table.servers());
        out.println(table.header());
        for (Suite suite : suites) {
            try (suite) {
                choose(suite, pattern).forEach(experiment -> attempt(suite, experiment));
            }
        }
        Path chart = Path.of(file.path().toString().replaceFirst("\\.tsv$", "") + ".svg");
        Files.writeString(chart, Chart.draw(results));
        out.println("\n" + Table.summary(results));
        notes.forEach(out::println);
        out.println("The results are in " + file.path() + ", and the chart is beside them.");
        return !failed;
    }

    private static List<Experiment> choose(Suite suite, Pattern names) {
        return suite.experiments().stream()
                .filter(experiment ->
                        experiment.measures().stream().map(Measure::name).anyMatch(names.asPredicate()))
                .toList();
    }

    private void attempt(Suite suite, Experiment experiment) {
        try {
            List<List<Double>> columns = experiment.method().run(programs);
            for (int row = 0; row < experiment.measures().size(); row++) {
                keep(experiment.measures().get(row), columns, row);
            }
        } catch (Skipped e) {
            note(experiment, "skipped", String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException e) {
            failed = true;
            suite.close();
            note(experiment, "failed", BenchFailure.describe(e));
        }
    }

    private void keep(Measure measure, List<List<Double>> columns, int row) throws IOException {
        Result result = new Result(
                measure,
                table.servers(),
                columns.stream().map(column -> column.get(row)).toList());
        results.add(result);
        out.println(table.line(result));
        file.append(result);
    }

    private void note(Experiment experiment, String outcome, String reason) {
        experiment.measures().forEach(measure -> out.println(table.line(measure, outcome)));
        notes.add("`" + experiment.measures().getFirst().name() + "` " + outcome + ": " + reason);
    }
}
