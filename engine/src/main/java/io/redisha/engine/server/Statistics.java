package io.redisha.engine.server;

import io.redisha.engine.command.Command;
import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.TimingSettings;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts calls, errors and traffic, for {@code INFO} and {@code LATENCY HISTOGRAM}. */
final class Statistics implements Feature {
    /** Scripts can make error codes up. */
    private static final int MAX_ERROR_CODES = 128;

    private static final int LONGEST_ERROR_CODE = 32;

    static final class Row {
        final String name;
        final Histogram histogram = new Histogram();
        long calls;
        long nanos;
        long rejected;
        long failed;

        Row(String name) {
            this.name = name;
        }
    }

    private final TimingSettings settings;

    private final Map<String, Long> errors = new TreeMap<>();
    private final Rate commandRate = new Rate();
    private final Rate inputRate = new Rate();
    private final Rate outputRate = new Rate();
    private @Nullable Row[] rowsById = {};
    private long errorCount;
    private boolean failing;
    private boolean relaying;
    private long ticks;
    private long commandCount;
    long inputBytes;
    long outputBytes;

    private static final class Rate {
        long lastTotal;
        long perSecond;

        void sample(long total) {
            perSecond = Math.max(0, total - lastTotal);
            lastTotal = total;
        }
    }

    Statistics(TimingSettings settings) {
        this.settings = settings;
    }

    void onRun(Command command, int calls, long nanos) {
        Row row = rowOf(command);
        row.calls += calls;
        row.nanos += nanos;
        commandCount += calls;
        if (settings.histograms.get()) {
            row.histogram.add(nanos / calls, calls);
        }
    }

    /** Told of each error reply as it is written. */
    void onError(String message) {
        failing = true;
        if (relaying) {
            relaying = false;
            return;
        }
        int space = message.indexOf(' ');
        String code = space < 0 || space > LONGEST_ERROR_CODE ? "ERR" : message.substring(0, space);
        errorCount++;
        if (errors.size() < MAX_ERROR_CODES || errors.containsKey(code)) {
            errors.merge(code.replaceAll("[#:]", "_"), 1L, Long::sum);
        }
    }

    /** The next error is one that a script passes on, and was counted when the script got it. */
    void beforeRelayedError() {
        relaying = true;
    }

    void beforeCommand() {
        failing = false;
    }

    void afterCommand(Command command) {
        if (failing) {
            failing = false;
            rowOf(command).failed++;
        }
    }

    void onRejected(Command command) {
        failing = false;
        rowOf(command).rejected++;
    }

    /** A blocked command has ended without running again. */
    void onInterrupted(Command command, boolean failed) {
        onRun(command, 1, 0);
        failing = failed;
        afterCommand(command);
    }

    /** The commands that have been used, by name. */
    NavigableMap<String, Row> rows() {
        NavigableMap<String, Row> byName = new TreeMap<>();
        for (Row row : rowsById) {
            if (row != null) {
                byName.put(row.name, row);
            }
        }
        return byName;
    }

    private Row rowOf(Command command) {
        Row row = command.id() < rowsById.length ? rowsById[command.id()] : null;
        return row != null ? row : addRow(command);
    }

    private Row addRow(Command command) {
        Row row = new Row(command.name());
        rowsById = Arrays.copyOf(rowsById, Math.max(rowsById.length, command.id() + 1));
        rowsById[command.id()] = row;
        return row;
    }

    @Override
    public void tick() {
        if (++ticks % Server.TICKS_IN_SECOND == 0) {
            commandRate.sample(commandCount);
            inputRate.sample(inputBytes);
            outputRate.sample(outputBytes);
        }
    }

    @Override
    public void resetStatistics() {
        Arrays.fill(rowsById, null);
        errors.clear();
        errorCount = 0;
        commandCount = 0;
        inputBytes = 0;
        outputBytes = 0;
    }

    @Override
    public void describe(Info info) {
        info.add(
                "stats",
                out -> out.field("total_commands_processed", commandCount)
                        .field("instantaneous_ops_per_sec", commandRate.perSecond)
                        .field("total_net_input_bytes", inputBytes)
                        .field("total_net_output_bytes", outputBytes)
                        .field("instantaneous_input_kbps", inputRate.perSecond / 1024.0)
                        .field("instantaneous_output_kbps", outputRate.perSecond / 1024.0)
                        .field("total_error_replies", errorCount));
        info.add("commandstats", out -> rows().forEach((name, row) -> out.field("cmdstat_" + name, summary(row))));
        info.add(
                "errorstats", out -> errors.forEach((code, count) -> out.field("errorstat_" + code, "count=" + count)));
        info.add("latencystats", this::describeLatency);
    }

    private static String summary(Row row) {
        return String.format(
                Locale.ROOT,
                "calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
                row.calls,
                row.nanos / 1000,
                row.nanos / 1000.0 / Math.max(1, row.calls),
                row.rejected,
                row.failed);
    }

    private void describeLatency(InfoWriter info) {
        rows().forEach((name, row) -> {
            if (settings.histograms.get() && row.histogram.total() > 0) {
                StringJoiner figures = new StringJoiner(",");
                for (double percentile : settings.percentiles.get()) {
                    double micros = row.histogram.nanosAt(percentile) / 1000.0;
                    figures.add(String.format(Locale.ROOT, "p%s=%.3f", TimingSettings.print(percentile), micros));
                }
                info.field("latency_percentiles_usec_" + name, figures.toString());
            }
        });
    }
}
