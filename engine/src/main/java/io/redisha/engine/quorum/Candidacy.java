package io.redisha.engine.quorum;

/**
 * Why a node stands for election.
 *
 * @param leastNumber the term's number must be at least this: a sentinel's epoch
 * @param deposedNumber the term whose master is to be replaced. The node gives way to any later one that is alive.
 */
public record Candidacy(Kind kind, long leastNumber, long deposedNumber) {
    public enum Kind {
        /** A sentinel, the master or an administrator asked. */
        ASKED,
        /** Nobody asked, so the node first hears everyone out, and gives way to any sign of another master. */
        OWN,
        /** An administrator accepts the loss of whatever only unreachable nodes have. */
        FORCED
    }

    /** Replaces the master, whichever that is. */
    public static Candidacy byAdministrator(Kind kind) {
        return new Candidacy(kind, 0, Long.MAX_VALUE);
    }
}
