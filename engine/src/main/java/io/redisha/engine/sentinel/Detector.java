package io.redisha.engine.sentinel;

import java.util.HashMap;
import java.util.Map;

/** Decides whether a group's master is down: first in this sentinel's own view, then in that of a quorum. */
final class Detector {
    // Peers notice a crash within moments of each other, so one that said no is soon asked again.
    private static final long EAGER_ASK_MILLIS = 20;
    private static final long EAGER_FOR_MILLIS = 1_000;
    private static final long MIN_OPINION_LIFE_MILLIS = 2_000;
    private static final int OPINION_LIFE_ASKS = 5;
    private static final long RESTART_MARGIN_MILLIS = 1_000;

    private static final class Opinion {
        long askedAt = Context.LONG_AGO;
        long pendingOnConnection;
        long seesDownUntil = Context.LONG_AGO;
    }

    private final Group group;
    private final Context context;
    private final Map<Peer, Opinion> opinions = new HashMap<>();
    private long configMark;
    private long downMark;
    private String runId = "";
    private long restartedUntil = Context.LONG_AGO;
    private boolean agreed;
    private long agreedAt;
    private boolean reconsidering;

    Detector(Group group) {
        this.group = group;
        this.context = group.context;
    }

    /** Begins on a new configuration. What the master said before it is no evidence. */
    void restart() {
        forgetEvidence();
        runId = "";
        restartedUntil = Context.LONG_AGO;
        agreed = false;
        reconsidering = false;
    }

    void forgetEvidence() {
        configMark = context.mark();
        opinions.clear();
    }

    /** A new quorum applies to the master as it is now, not to an outage that the old one let pass. */
    void onNewQuorum() {
        if (group.master().isDown() && !agreed) {
            restart();
            group.master().giveFreshChance(0);
            reconsidering = true;
        }
    }

    void advance() {
        Node master = group.master();
        boolean hasReported = master.refreshSince(configMark);
        reconsidering &= !hasReported && !master.isUnreachable();
        if (reconsidering) {
            return;
        }
        boolean down = master.isUnreachable() || (master.hasReportedSince(configMark) && isUnfit(master));
        if (down && !master.isDown()) {
            downMark = context.mark();
        }
        master.setDown(down);
        if (down) {
            group.electorate.usable().forEach(this::ask);
        } else {
            opinions.clear();
        }
        int agreeing = down
                ? group.electorate.countWithSelf(
                        group.electorate.others().stream().filter(this::seesDown))
                : 0;
        int quorum = group.settings().quorum();
        if (agreed != (agreeing >= quorum)) {
            agreed = !agreed;
            agreedAt = context.now();
            String tally = agreed ? " #quorum " + agreeing + "/" + quorum : "";
            group.publish(agreed ? Event.AGREED_DOWN : Event.AGREED_UP, master.describe() + tally);
        }
    }

    /** Whether a quorum sees the master down. */
    boolean isAgreedDown() {
        return agreed;
    }

    long agreedDownMillis() {
        return context.now() - agreedAt;
    }

    /** Whether the master has said that it is one since it was named, and has given no cause for doubt. */
    boolean isMasterSound() {
        Node master = group.master();
        return master.isConnected()
                && !master.isDown()
                && master.hasReportedSince(configMark)
                && master.info().isMaster()
                && !master.info().isHandingOver();
    }

    long configMark() {
        return configMark;
    }

    /** The mark at which the master was last found down. */
    long downMark() {
        return downMark;
    }

    boolean seesDown(Peer peer) {
        Opinion opinion = opinions.get(peer);
        return opinion != null && !context.reached(opinion.seesDownUntil);
    }

    /** Only a sentinel that sees the master down asks about it, so one that said no may have changed its mind. */
    void onAsked() {
        opinions.forEach((peer, opinion) -> {
            if (!seesDown(peer)) {
                opinion.askedAt = Context.LONG_AGO;
            }
        });
    }

    private boolean isUnfit(Node master) {
        NodeInfo info = master.info();
        boolean restarted = hasJustRestarted(info);
        if (info.isReplica()) {
            return context.reached(master.roleSince() + graceAsReplicaMillis(info));
        }
        return !info.isElectedMaster() && (restarted || isOutrankedGuess(info) || isRefusedByVoters(info));
    }

    /**
     * Redis gives a master that calls itself a replica time to be put right. Cutting that short serves only to start a
     * failover sooner, so it is kept while there can be none. A member is never put right by hand.
     */
    private long graceAsReplicaMillis(NodeInfo master) {
        if (master.isHandingOver()) {
            return Handover.LIMIT_MILLIS;
        }
        return group.hasMembers() || group.electorate.canElect()
                ? 0
                : group.settings().downAfterMillis();
    }

    /** A master that came back empty takes no writes, since the replicas that hold the group's data refuse it. */
    private boolean isRefusedByVoters(NodeInfo master) {
        return group.replicas().stream()
                .filter(Node::isUsable)
                .map(Node::info)
                .anyMatch(other -> other.holdsQuorumData() && !other.isLinkUp() && other.offset() > master.offset());
    }

    /** A master that restarted may have lost data that its replicas hold. If no failover follows, it is accepted. */
    private boolean hasJustRestarted(NodeInfo info) {
        if (!info.runId().isEmpty() && !info.runId().equals(runId)) {
            if (!runId.isEmpty() && !group.replicas().isEmpty()) {
                restartedUntil = context.now() + group.settings().downAfterMillis() + RESTART_MARGIN_MILLIS;
            }
            runId = info.runId();
        }
        return !context.reached(restartedUntil);
    }

    /** Until an election has named a member, the first guess may be a master that was deposed long ago. */
    private boolean isOutrankedGuess(NodeInfo guess) {
        return group.configEpoch() == 0
                && group.hasMembers()
                && group.replicas().stream()
                        .filter(Node::isUsable)
                        .map(Node::info)
                        .anyMatch(other -> other.hasLaterGenerationThan(guess)
                                || (other.isMaster() && NodeInfo.BY_CLAIM.compare(other, guess) > 0));
    }

    private void ask(Peer peer) {
        Opinion opinion = opinions.computeIfAbsent(peer, _ -> new Opinion());
        boolean eager = !seesDown(peer) && group.master().downMillis() < EAGER_FOR_MILLIS;
        long period = context.millis(Timing.ASK_PERIOD);
        long life = Math.max(MIN_OPINION_LIFE_MILLIS, OPINION_LIFE_ASKS * period);
        if (opinion.pendingOnConnection != peer.connection.id()
                && context.reached(opinion.askedAt + (eager ? Math.min(EAGER_ASK_MILLIS, period) : period))) {
            opinion.askedAt = context.now();
            opinion.pendingOnConnection = peer.connection.id();
            peer.askAboutMaster(context.currentEpoch(), Vote.NOBODY, seesDown -> {
                opinion.pendingOnConnection = 0;
                opinion.seesDownUntil = seesDown ? context.now() + life : Context.LONG_AGO;
            });
        }
    }
}
