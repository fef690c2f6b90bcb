package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.RespWriter;
import java.util.Collection;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** {@code LATENCY} */
final class LatencyCommands implements Feature {
    private static final Flag[] FOR_ADMINS = {ADMIN, NO_SCRIPT, LOADING, STALE};
    private static final int GRAPH_ROWS = 4;

    /** The first bucket of a histogram, as near to a microsecond as a power of two gets. */
    private static final long FIRST_BUCKET_NANOS = 1024;

    private final Server server;
    private final Map<String, Spikes.Series> spikes;

    LatencyCommands(Server server) {
        this.server = server;
        spikes = server.spikes.byEvent;
    }

    @Override
    public void register(CommandTable table) {
        table.family("admin")
                .add("latency|latest", 2, this::latest, FOR_ADMINS)
                .add("latency|history", 3, this::history, FOR_ADMINS)
                .add("latency|reset", -2, this::reset, FOR_ADMINS)
                .add("latency|graph", 3, this::graph, FOR_ADMINS)
                .add("latency|doctor", 2, this::doctor, FOR_ADMINS)
                .add("latency|histogram", -2, this::histogram, FOR_ADMINS)
                .add("latency|help", 2, LatencyCommands::help, LOADING, STALE);
    }

    private void latest(Call call) {
        RespWriter reply = call.reply().array(spikes.size());
        spikes.forEach((event, series) -> {
            Spikes.Sample last = series.samples.getLast();
            reply.array(4)
                    .bulk(event)
                    .integer(last.unixSeconds())
                    .integer(last.millis())
                    .integer(series.worstMillis);
        });
    }

    private void history(Call call) {
        Collection<Spikes.Sample> samples = spikes.getOrDefault(call.text(2), new Spikes.Series()).samples;
        RespWriter reply = call.reply().array(samples.size());
        samples.forEach(sample -> reply.array(2).integer(sample.unixSeconds()).integer(sample.millis()));
    }

    private void reset(Call call) {
        int before = spikes.size();
        if (call.count() == 2) {
            spikes.clear();
        }
        for (int i = 2; i < call.count(); i++) {
            spikes.remove(call.text(i));
        }
        call.reply().integer(before - spikes.size());
    }

    private void graph(Call call) {
        Spikes.Series series = spikes.get(call.text(2));
        if (series == null) {
            throw CommandException.error("No samples available for event '" + call.text(2) + "'");
        }
        LongSummaryStatistics millis = summarize(series);
        StringBuilder text = new StringBuilder(call.text(2) + " - high " + millis.getMax() + " ms, low "
                + millis.getMin() + " ms (all time high " + series.worstMillis + " ms)\n");
        for (int row = GRAPH_ROWS - 1; row >= 0; row--) {
            for (Spikes.Sample sample : series.samples) {
                text.append(sample.millis() * GRAPH_ROWS > millis.getMax() * row ? '#' : ' ');
            }
            text.append('\n');
        }
        call.reply().verbatim(text.toString());
    }

    private void doctor(Call call) {
        StringBuilder text = new StringBuilder();
        spikes.forEach((event, series) -> {
            LongSummaryStatistics millis = summarize(series);
            text.append(event + ": " + millis.getCount() + " latency spikes of " + Math.round(millis.getAverage())
                    + " ms on average, and " + series.worstMillis + " ms at worst.\n");
        });
        if (!spikes.isEmpty()) {
            text.append("SLOWLOG GET names the slow commands.\n");
        } else if (server.settings.timing.spikeMillis.get() == 0) {
            text.append(
                    "Latency monitoring is off. CONFIG SET latency-monitor-threshold <milliseconds> turns it on.\n");
        } else {
            text.append("No latency spike has been seen.\n");
        }
        call.reply().verbatim(text.toString());
    }

    private static LongSummaryStatistics summarize(Spikes.Series series) {
        return series.samples.stream().mapToLong(Spikes.Sample::millis).summaryStatistics();
    }

    private void histogram(Call call) {
        Set<String> wanted = Arguments.wordsFrom(call, 2);
        Map<String, Statistics.Row> rows = server.statistics.rows();
        rows.values().removeIf(row -> row.histogram.total() == 0);
        if (!wanted.isEmpty()) {
            rows.keySet().removeIf(name -> !wanted.contains(name) && !wanted.contains(name.replaceFirst("\\|.*", "")));
        }
        RespWriter reply = call.reply().map(rows.size());
        rows.forEach((name, row) -> writeHistogram(reply.bulk(name), row.histogram));
    }

    private static void writeHistogram(RespWriter reply, Histogram histogram) {
        Map<Long, Long> cumulative = new TreeMap<>();
        long seen = 0;
        for (long nanos = FIRST_BUCKET_NANOS; seen < histogram.total(); nanos *= 2) {
            long count = histogram.countBelow(nanos);
            if (count > seen) {
                cumulative.put(nanos / 1000, count);
                seen = count;
            }
        }
        reply.map(2)
                .bulk("calls")
                .integer(histogram.total())
                .bulk("histogram_usec")
                .map(cumulative.size());
        cumulative.forEach((micros, count) -> reply.integer(micros).integer(count));
    }

    private static void help(Call call) {
        call.help(
                "DOCTOR",
                "    A summary of the latency spikes, for people.",
                "GRAPH <event>",
                "    A chart of one event's spikes.",
                "HISTOGRAM [<command> ...]",
                "    How many calls took at most each power of two of microseconds.",
                "HISTORY <event>",
                "    The time and length of one event's spikes.",
                "LATEST",
                "    The newest and the worst spike of each event.",
                "RESET [<event> ...]",
                "    Forget the spikes of these events, or of all.");
    }
}
