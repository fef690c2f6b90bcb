package io.redisha.engine.quorum;

/** What one node asks of another. The answer is always the other's {@link Status} afterwards. */
public enum Verb {
    /** Nothing but the answer. */
    PROBE,
    /** Promise my term, and stop leading, standing and following. */
    FENCE,
    /** I am the master: replicate from me. */
    INVITE
}
