package io.redisha.e2e.bench.report;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The results of one run, separated by tabs. Each row is written as it comes, so an interrupted run keeps its rows. */
public record ResultFile(Path path) {
    private static final List<String> FIRST_COLUMNS = List.of("row", "unit");

    public void create(List<String> servers) throws IOException {
        Files.createDirectories(path.toAbsolutePath().getParent());
        Files.writeString(
                path, String.join("\t", FIRST_COLUMNS) + "\t" + String.join("\t", servers) + "\n", CREATE_NEW);
    }

    public void append(Result result) throws IOException {
        String values = result.values().stream().map(String::valueOf).collect(Collectors.joining("\t"));
        Measure measure = result.measure();
        Files.writeString(path, measure.name() + "\t" + measure.unit() + "\t" + values + "\n", APPEND);
    }

    List<Result> read() throws IOException {
        List<List<String>> lines = Files.readAllLines(path).stream()
                .filter(line -> !line.isBlank())
                .map(line -> List.of(line.strip().split("\t", -1)))
                .toList();
        if (lines.isEmpty()
                || lines.getFirst().size() < 4
                || !lines.getFirst().subList(0, 2).equals(FIRST_COLUMNS)) {
            throw new IOException(path + " does not begin with the columns row, unit and two servers");
        }
        List<Result> results = new ArrayList<>();
        for (List<String> cells : lines.subList(1, lines.size())) {
            try {
                results.add(parse(lines.getFirst(), cells));
            } catch (IllegalArgumentException e) {
                throw new IOException(path + ", row `" + cells.getFirst() + "`: " + e.getMessage(), e);
            }
        }
        return results;
    }

    private static Result parse(List<String> columns, List<String> cells) {
        if (cells.size() != columns.size()) {
            throw new IllegalArgumentException("it has " + cells.size() + " cells, not " + columns.size());
        }
        return new Result(
                new Measure(cells.get(0), Unit.valueOf(cells.get(1))),
                columns.subList(2, columns.size()),
                cells.stream().skip(2).map(Double::valueOf).toList());
    }
}
