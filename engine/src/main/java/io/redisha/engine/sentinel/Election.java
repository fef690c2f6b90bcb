package io.redisha.engine.sentinel;

/** This sentinel's one vote in each epoch, and the time for which it leaves a failover to the one it voted for. */
final class Election {
    private static final long PATIENCE_MILLIS = 4_000;

    private final Group group;
    private final Context context;
    private Vote vote;
    private long voteRevision;
    private String deferringTo = Vote.NOBODY;
    private long deferringUntil = Context.LONG_AGO;

    Election(Group group, long voteEpoch) {
        this.group = group;
        this.context = group.context;
        vote = new Vote(Vote.NOBODY, voteEpoch);
    }

    /** Gives the vote to the first candidate of each epoch. */
    void onRequest(Vote request) {
        context.approachEpoch(request.epoch(), group);
        if (request.epoch() > Math.max(vote.epoch(), group.configEpoch())
                && request.epoch() == context.currentEpoch()) {
            vote = request;
            voteRevision = context.store();
            group.publish(Event.VOTE, vote.leader() + " " + vote.epoch());
            deferTo(vote.leader());
        }
    }

    /** Opens a new epoch and votes for this sentinel. */
    Vote voteForSelf() {
        onRequest(new Vote(context.self.id(), context.currentEpoch() + 1));
        return vote;
    }

    Vote vote() {
        return vote;
    }

    /** A vote that a restart could undo must not be counted by anyone. */
    boolean isVoteStored() {
        return context.isStored(voteRevision);
    }

    void deferTo(String leader) {
        deferringTo = leader;
        deferringUntil =
                context.now() + Math.min(PATIENCE_MILLIS, group.settings().failoverTimeoutMillis());
    }

    /** Whether another sentinel is alive and may be in the middle of a failover. */
    boolean isDeferring() {
        return !deferringTo.equals(context.self.id())
                && !context.reached(deferringUntil)
                && group.electorate.withId(deferringTo).filter(Peer::isDown).isEmpty();
    }

    /** A failover has ended, so the next failure is met as quickly as the first. */
    void restart() {
        deferringUntil = Context.LONG_AGO;
    }
}
