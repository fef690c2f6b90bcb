package io.redisha.e2e.client;

/**
 * A write whose fate breaks the guarantee.
 *
 * @param epochMillis when the write or the read that shows it ended
 */
public record Anomaly(Kind kind, int number, long epochMillis) {
    public enum Kind {
        /** It was acknowledged, and the list lacks it. */
        LOST,
        /** The list has it more than once. */
        REPEATED,
        /** It is not where its acknowledgement said, or is behind a write that began after that. */
        REORDERED,
        /** A read showed it at a place where the list does not have it. */
        ROLLED_BACK,
        /** It was answered with an error, and the list has it. */
        STORED_THOUGH_REFUSED
    }
}
