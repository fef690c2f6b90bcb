package io.redisha.operator.topology;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of the outside Redis that it has been given.
 *
 * @param inSync whether it has all that the source had maxLag ago
 * @param lagMillis negative if it has never caught up
 * @param lagBytes negative if the source has never told its offset
 */
public record SourceReport(State state, boolean inSync, long lagMillis, long lagBytes, String error) {
    public enum State {
        CONNECTING,
        SYNCING,
        FOLLOWING,
        /** It has all that the source had when the cutover began. */
        DRAINED,
        /** The source has data of a kind or a size that the node cannot hold. */
        UNHOLDABLE,
        /** The node's data is the group's own. */
        REFUSED
    }

    static @Nullable SourceReport parse(Map<String, String> info, long maxLagSeconds) {
        String word = info.get("source_state");
        if (word == null) {
            return null;
        }
        State state = State.valueOf(word.toUpperCase(Locale.ROOT));
        long lagMillis = Long.parseLong(info.getOrDefault("source_lag_ms", "-1"));
        return new SourceReport(
                state,
                state == State.DRAINED
                        || (state == State.FOLLOWING && lagMillis >= 0 && lagMillis <= 1000 * maxLagSeconds),
                lagMillis,
                Long.parseLong(info.getOrDefault("source_lag_bytes", "-1")),
                info.getOrDefault("source_error", ""));
    }

    SourceReport essentials() {
        return new SourceReport(state, inSync, 0, 0, error);
    }
}
