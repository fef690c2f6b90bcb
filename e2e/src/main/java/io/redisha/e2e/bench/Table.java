package io.redisha.e2e.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The results as Markdown. The first server is compared with the best of the others. */
final class Table {
    private record Result(String name, double ratio) {}

    private final List<Result> results = new ArrayList<>();

    static String header(List<String> servers) {
        return "| Row | " + String.join(" | ", servers) + " | Ratio |\n|---" + "|--:".repeat(servers.size() + 1) + "|";
    }

    /** @param rates each server's commands for a second of its CPU time */
    String line(String name, List<Double> rates) {
        double best = rates.stream().skip(1).max(Double::compare).orElseThrow();
        results.add(new Result(name, rates.getFirst() / best));
        String cells = rates.stream().map(Table::thousands).collect(Collectors.joining(" | "));
        return String.format(
                Locale.ROOT,
                "| %s | %s | %.2f |",
                name,
                cells,
                results.getLast().ratio());
    }

    String summary() {
        Result worst =
                results.stream().min(Comparator.comparingDouble(Result::ratio)).orElseThrow();
        double logs = results.stream().mapToDouble(row -> Math.log(row.ratio())).sum();
        return String.format(
                Locale.ROOT,
                "Rates are thousands of commands for a second of server CPU. The geometric mean of %d ratios is %.2f;"
                        + " %d are under 1. The worst is %.2f (%s).",
                results.size(),
                Math.exp(logs / results.size()),
                results.stream().filter(row -> row.ratio() < 1).count(),
                worst.ratio(),
                worst.name());
    }

    private static String thousands(double rate) {
        return String.format(Locale.ROOT, rate >= 100_000 ? "%,.0f" : rate >= 10_000 ? "%.1f" : "%.2f", rate / 1000);
    }
}
