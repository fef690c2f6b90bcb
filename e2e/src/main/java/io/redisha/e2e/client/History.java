package io.redisha.e2e.client;

import java.util.List;

/**
 * All that clients did with one list, to which one writer appended 0, 1, 2... Times are of {@link System#nanoTime}.
 *
 * @param appends in the order of their numbers
 * @param epochOffsetNanos added to a time, it gives the time since 1970
 */
public record History(
        Route route, String key, List<Append> appends, List<Read> reads, long stoppedNanos, long epochOffsetNanos) {
    public enum Outcome {
        ACKNOWLEDGED,
        /** An error reply, which says that the write did not happen. */
        REFUSED,
        UNANSWERED
    }

    /** @param length of the list, as an acknowledgement gave it */
    public record Append(Outcome outcome, long endedNanos, long length) {
        boolean acknowledged() {
            return outcome == Outcome.ACKNOWLEDGED;
        }
    }

    /** @param numbers the list from the index {@code from} to its end */
    public record Read(long endedNanos, int from, List<Integer> numbers) {}

    /** When each write that the list still holds was acknowledged, if it was. */
    public List<Long> survivorNanos(List<Integer> stored) {
        return stored.stream()
                .distinct()
                .map(appends::get)
                .filter(Append::acknowledged)
                .map(Append::endedNanos)
                .toList();
    }

    long epochMillis(long nanos) {
        return (nanos + epochOffsetNanos) / 1_000_000;
    }
}
