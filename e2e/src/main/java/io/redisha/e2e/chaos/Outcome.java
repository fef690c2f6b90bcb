package io.redisha.e2e.chaos;

import io.redisha.e2e.client.Anomaly;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.group.MasterWatch;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What happened in a run.
 *
 * @param masters each change of the master Service's endpoint
 * @param unhealed why the group was not whole again after the last round, or empty
 */
public record Outcome(
        Instant began,
        Instant ended,
        List<Incident> incidents,
        List<MasterWatch.Arrival> masters,
        List<WriteReport> reports,
        String unhealed) {
    public record Incident(Strike.Kind kind, String target, Instant began, Instant ended) {}

    public boolean passed() {
        return unhealed.isEmpty()
                && reports.stream().allMatch(report -> report.anomalies().isEmpty());
    }

    public int count(Anomaly.Kind kind) {
        return reports.stream().mapToInt(report -> report.count(kind)).sum();
    }

    public String verdict() {
        var text = new StringBuilder();
        text.append(row("Writes through", report -> words(report.route())));
        text.append(row("acknowledged", WriteReport::acknowledged));
        text.append(row("failed", WriteReport::failed));
        text.append(row("reads of their list", WriteReport::reads));
        text.append(row("longest outage, ms", WriteReport::outageMillis));
        text.append(row("  which began at, s", this::secondsUntilLongestOutage));
        for (Anomaly.Kind kind : Anomaly.Kind.values()) {
            text.append(row(words(kind), report -> report.count(kind)));
        }
        return "%s%n%s: %d faults, %d changes of master. %s"
                .formatted(
                        text,
                        passed() ? "PASSED" : "FAILED",
                        incidents.size(),
                        masters.size() - 1,
                        unhealed.isEmpty() ? "The group is Ready, with one master." : unhealed);
    }

    /** On the clock of the faults' lines, so that its round can be found. */
    private String secondsUntilLongestOutage(WriteReport report) {
        return report.outages().stream()
                .max(Comparator.comparingLong(outage -> outage.toEpochMillis() - outage.fromEpochMillis()))
                .map(outage -> Duration.between(began, Instant.ofEpochMilli(outage.fromEpochMillis())))
                .map(elapsed -> Long.toString(elapsed.toSeconds()))
                .orElse("-");
    }

    private String row(String name, Function<WriteReport, Object> cell) {
        return reports.stream()
                .map(report -> "%16s".formatted(cell.apply(report)))
                .collect(Collectors.joining("", "%-22s".formatted(name), "\n"));
    }

    static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
