package io.redisha.engine.simulation;

enum Invariant {
    /** No two terms commit different things, each write happens at most once, and all nodes end with the same data. */
    ONE_COMMITTED_HISTORY,
    NO_ACKNOWLEDGED_WRITE_LOST,
    /** That covers reads and published messages. */
    NO_REPLY_SHOWS_A_ROLLED_BACK_WRITE,
    REFUSED_WRITES_DO_NOT_HAPPEN,
    LINEARIZABLE_READS_ARE_FRESH,
    /** A voter comes back from a crash if its log is synced always, and never if it has none. */
    VOTERS_RETURN_ONLY_WITH_THEIR_STATE,
    /** Once the faults stop, a master commits writes and every member votes again. */
    WRITES_RESUME,
    /** No server throws, fails to start, or gives a reply that a client cannot expect. */
    NO_INTERNAL_ERROR;

    Violation violated(String detail) {
        return new Violation(this, detail, null);
    }

    /** An error, so that no handler in a server takes it for its own. */
    static final class Violation extends AssertionError {
        Violation(Invariant invariant, String detail, Throwable cause) {
            super(invariant + ": " + detail, cause);
        }
    }
}
