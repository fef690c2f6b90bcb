package io.redisha.e2e.client;

import io.redisha.e2e.client.Anomaly.Kind;
import io.redisha.e2e.client.History.Append;
import io.redisha.e2e.client.History.Outcome;
import io.redisha.e2e.client.History.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Holds a list's history against the list as it ended. Appends only add, so that is the one order that counts. */
final class Checker {
    private static final Duration NOTICEABLE = Duration.ofMillis(100);

    private final History history;
    private final List<Integer> stored;
    private final BitSet present = new BitSet();
    private final List<Anomaly> anomalies = new ArrayList<>();

    private Checker(History history, List<Integer> stored) {
        this.history = history;
        this.stored = stored;
    }

    static WriteReport check(History history, List<Integer> stored) {
        var checker = new Checker(history, stored);
        checker.checkWhatIsStored();
        checker.checkWhatWasAcknowledged();
        checker.checkWhatWasRead();
        return checker.report();
    }

    /** A write with no answer may land at any later time, so only an acknowledged one has a place in the order. */
    private void checkWhatIsStored() {
        int highest = -1;
        for (int index = 0; index < stored.size(); index++) {
            int number = stored.get(index);
            Append append = history.appends().get(number);
            if (present.get(number)) {
                found(Kind.REPEATED, number, append.endedNanos());
            } else if (append.outcome() == Outcome.REFUSED) {
                found(Kind.STORED_THOUGH_REFUSED, number, append.endedNanos());
            } else if (append.acknowledged() && (number < highest || append.length() != index + 1)) {
                found(Kind.REORDERED, number, append.endedNanos());
            }
            present.set(number);
            highest = Math.max(highest, number);
        }
    }

    private void checkWhatWasAcknowledged() {
        for (int number = 0; number < history.appends().size(); number++) {
            Append append = history.appends().get(number);
            if (append.acknowledged() && !present.get(number)) {
                found(Kind.LOST, number, append.endedNanos());
            }
        }
    }

    private void checkWhatWasRead() {
        var reported = new BitSet();
        for (Read read : history.reads()) {
            int index = read.from();
            for (int number : read.numbers()) {
                if ((index >= stored.size() || stored.get(index) != number) && !reported.get(number)) {
                    reported.set(number);
                    found(Kind.ROLLED_BACK, number, read.endedNanos());
                }
                index++;
            }
        }
    }

    private void found(Kind kind, int number, long nanos) {
        anomalies.add(new Anomaly(kind, number, history.epochMillis(nanos)));
    }

    private WriteReport report() {
        List<Long> times = history.appends().stream()
                .filter(Append::acknowledged)
                .map(Append::endedNanos)
                .toList();
        long fromNanos = times.isEmpty() ? history.stoppedNanos() : times.getFirst();
        return new WriteReport(
                history.route(),
                times.size(),
                history.appends().size() - times.size(),
                (int) history.reads().stream()
                        .filter(read -> !read.numbers().isEmpty())
                        .count(),
                Gap.longest(fromNanos, times, history.stoppedNanos()).toMillis(),
                Gap.all(fromNanos, times, history.stoppedNanos()).stream()
                        .filter(gap -> gap.length().compareTo(NOTICEABLE) >= 0)
                        .map(gap -> new WriteReport.Outage(
                                history.epochMillis(gap.fromNanos()), history.epochMillis(gap.toNanos())))
                        .toList(),
                anomalies);
    }
}
