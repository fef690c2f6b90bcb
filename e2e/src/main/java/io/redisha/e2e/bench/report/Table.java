package io.redisha.e2e.bench.report;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Results as Markdown. */
public record Table(List<String> servers) {
    public String header() {
        return "| Row | Unit | " + String.join(" | ", servers) + " | Ratio |\n|---|---"
                + "|--:".repeat(servers.size() + 1) + "|";
    }

    public String line(Result result) {
        String cells = servers.stream().map(server -> cell(result, server)).collect(Collectors.joining(" | "));
        String ratio = ratio(result);
        return start(result.measure()) + cells + " | " + (result.ratio() < 1 ? "**" + ratio + "**" : ratio) + " |";
    }

    /** The line of a row that has no figures. */
    public String line(Measure measure, String outcome) {
        return start(measure) + "| ".repeat(servers.size()) + outcome + " |";
    }

    public static String summary(List<Result> results) {
        String summary = results.stream()
                .min(Comparator.comparingDouble(Result::ratio))
                .map(worst -> "Rows behind the better peer: %d of %d. The lowest ratio is %s (%s)."
                        .formatted(
                                results.stream().filter(row -> row.ratio() < 1).count(),
                                results.size(),
                                ratio(worst),
                                worst.measure().name()))
                .orElse("No row was measured.");
        return summary
                + results.stream()
                        .filter(row -> row.measure().unit() == Unit.RATE)
                        .mapToDouble(row -> Math.log(row.ratio()))
                        .average()
                        .stream()
                        .mapToObj(mean -> format(" The geometric mean for throughput is %.2f.", Math.exp(mean)))
                        .collect(Collectors.joining());
    }

    static String ratio(Result result) {
        return Double.isInfinite(result.ratio()) ? "inf" : format("%.2f", result.ratio());
    }

    private static String start(Measure measure) {
        return "| " + measure.name() + " | " + measure.unit().label() + " | ";
    }

    private static String cell(Result result, String server) {
        int column = result.servers().indexOf(server);
        if (column < 0) {
            return "not run";
        }
        double value = result.values().get(column);
        boolean whole = value >= 100 || result.measure().unit() == Unit.LOST_WRITES;
        return format(whole ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }

    private static String format(String format, double value) {
        return String.format(Locale.ROOT, format, value);
    }
}
