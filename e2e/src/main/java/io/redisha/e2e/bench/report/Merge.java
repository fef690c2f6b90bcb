package io.redisha.e2e.bench.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** {@code make bench-chart}: one table and one chart from the results of several runs, whole or partial. */
final class Merge {
    private Merge() {}

    /** Takes the folder of results, and the chart's file. */
    static void main(String[] arguments) {
        try {
            List<Result> results = read(Path.of(arguments[0]));
            Table table = new Table(results.stream()
                    .flatMap(result -> result.servers().stream())
                    .distinct()
                    .toList());
            IO.println(table.header());
            results.forEach(result -> IO.println(table.line(result)));
            IO.println("\n" + Table.summary(results));
            Files.writeString(Path.of(arguments[1]), Chart.draw(results));
        } catch (IOException e) {
            System.err.println("Cannot draw " + arguments[1] + ": " + e.getMessage());
            System.exit(1);
        }
    }

    static List<Result> read(Path folder) throws IOException {
        List<Result> all = new ArrayList<>();
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            for (Path file : files.filter(file -> file.toString().endsWith(".tsv"))
                    .sorted()
                    .toList()) {
                all.addAll(new ResultFile(file).read());
            }
        }
        if (all.isEmpty()) {
            throw new IOException(folder + " has no results; `make bench` writes them");
        }
        return all.stream().collect(groupingBy(Result::measure, LinkedHashMap::new, toList())).values().stream()
                .map(Merge::typical)
                .toList();
    }

    /** Takes one run's row whole, as only figures of the same run can be compared. A median must not hide a loss. */
    private static Result typical(List<Result> runs) {
        Result median = runs.stream()
                .sorted(Comparator.comparingDouble(Result::ratio))
                .toList()
                .get((runs.size() - 1) / 2);
        return runs.stream()
                .filter(run ->
                        run.measure().unit() == Unit.LOST_WRITES && run.values().getFirst() > 0)
                .max(Comparator.comparing(run -> run.values().getFirst()))
                .orElse(median);
    }
}
