package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Points stray nodes at the master: replicas after a failover, a master that returns, members that have just started.
 *
 * <p>A node that looks stray may instead be part of a failover that this sentinel has not heard of. It is repointed at
 * once if its own report proves it to be behind the master, and otherwise only after time for that news to arrive.
 */
final class Repointer {
    private static final int DOUBT_HELLOS = 4;
    private static final long LEADER_HEAD_START_MILLIS = 250;
    private static final long RESEND_MILLIS = 1_000;
    private static final long POLL_MILLIS = 10;

    private static final class Stray {
        final long since;
        final long mark;
        long toldAt = Context.LONG_AGO;
        boolean obeyed;

        Stray(long since, long mark) {
            this.since = since;
            this.mark = mark;
        }
    }

    private final Group group;
    private final Context context;
    private final Map<Node, Stray> strays = new HashMap<>();
    private long leadingUntil = Context.LONG_AGO;
    private long quietUntil = Context.LONG_AGO;

    Repointer(Group group) {
        this.group = group;
        this.context = group.context;
    }

    void restart(boolean asLeader) {
        strays.clear();
        leadingUntil = asLeader ? context.now() + context.millis(Timing.SLAVE_RECONF_TIMEOUT) : Context.LONG_AGO;
        quietUntil = asLeader ? Context.LONG_AGO : context.now() + LEADER_HEAD_START_MILLIS;
    }

    void advance() {
        if (!group.detector.isMasterSound()
                || group.failover.isInProgress()
                || group.election.isDeferring()
                || !context.reached(quietUntil)) {
            strays.clear();
            return;
        }
        List<Node> nodes = group.replicas().stream().filter(Node::isUsable).toList();
        strays.keySet().retainAll(nodes);
        // The end of one sync is reported before the start of the one that waited for it.
        for (Node node : nodes) {
            if (!isStray(node)) {
                followUp(node);
            }
        }
        for (Node node : nodes) {
            if (isStray(node)) {
                consider(node, strays.computeIfAbsent(node, _ -> new Stray(context.now(), context.mark())));
            }
        }
    }

    private boolean isStray(Node node) {
        NodeInfo info = node.info();
        if (info.isLoading() || !(info.isMaster() || info.isReplica())) {
            return false;
        }
        Node master = group.master();
        boolean followsByAnotherName =
                info.isLinkUp() && master.info().replicas().stream().anyMatch(node::isAt);
        return !master.isAt(info.master()) && !followsByAnotherName;
    }

    private void consider(Node node, Stray stray) {
        boolean masterConfirmed = group.master().refreshSince(stray.mark);
        long doubtEnd = stray.since + DOUBT_HELLOS * context.millis(Timing.PUBLISH_PERIOD);
        long queueEnd = stray.since + context.millis(Timing.SLAVE_RECONF_TIMEOUT);
        if (node.refreshSince(stray.mark)
                && masterConfirmed
                && context.reached(stray.toldAt + RESEND_MILLIS)
                && (isSafeToRepoint(node.info()) || context.reached(doubtEnd))
                && (!needsSyncSlot(node) || hasFreeSyncSlot(node) || context.reached(queueEnd))) {
            repoint(node, stray);
        }
    }

    private boolean isSafeToRepoint(NodeInfo node) {
        NodeInfo master = group.master().info();
        // An elected master calls its voters in itself, and one that stays away may be standing for a later term.
        if (node.descendsFrom(master) || node.needsElection()) {
            return false;
        }
        if (isLeading()) {
            return true;
        }
        boolean holdsNothing = !node.hasSynced() || node.offset() <= 1;
        boolean chained = node.isLinkUp() && node.sharesHistoryWith(master);
        return !node.hasLaterGenerationThan(master)
                && (master.hasLaterGenerationThan(node) || master.descendsFrom(node) || holdsNothing || chained);
    }

    private boolean isLeading() {
        return context.now() < leadingUntil && group.election.vote().epoch() <= group.configEpoch();
    }

    /** Only a full sync takes a replica away from its readers. */
    private boolean needsSyncSlot(Node node) {
        return isServingReads(node) && !group.master().info().canResume(node.info());
    }

    private static boolean isServingReads(Node node) {
        return node.info().isReplica() && node.info().hasSynced();
    }

    private boolean hasFreeSyncSlot(Node waiting) {
        List<Node> syncing = group.replicas().stream()
                .filter(node -> node != waiting && node.isUsable() && isServingReads(node))
                .filter(node -> isStray(node) ? wasTold(node) : !node.info().isLinkUp())
                .toList();
        syncing.forEach(node -> node.poll(POLL_MILLIS));
        return syncing.size() < group.settings().parallelSyncs();
    }

    private boolean wasTold(Node node) {
        Stray stray = strays.get(node);
        return stray != null && stray.toldAt != Context.LONG_AGO;
    }

    private void repoint(Node node, Stray stray) {
        stray.toldAt = context.now();
        Address master = group.master().announced();
        if (node.info().isHandingOver()) {
            node.tell("FAILOVER", "ABORT");
        }
        node.connection.send(
                answer -> {
                    if (answer.isError()) {
                        node.complain("refuses to follow " + master + ": " + answer.text());
                    }
                },
                node.nameOf("SLAVEOF"),
                master.host(),
                Integer.toString(master.port()));
        node.settleRole();
        node.refreshSince(context.mark());
        Event event = isLeading() ? Event.REPOINT_SENT : Event.REPOINTED;
        group.publish(node.info().isMaster() ? Event.DEMOTED : event, node.describe());
    }

    /** Watches a repointed node closely until its link is up. */
    private void followUp(Node node) {
        Stray stray = strays.get(node);
        if (stray == null || !wasTold(node)) {
            strays.remove(node);
            return;
        }
        if (!stray.obeyed) {
            stray.obeyed = true;
            report(Event.REPOINT_TAKEN, node);
        }
        if (node.info().isLinkUp()) {
            strays.remove(node);
            report(Event.REPOINT_DONE, node);
        } else if (!context.reached(stray.toldAt + RESEND_MILLIS)) {
            node.poll(POLL_MILLIS);
        }
    }

    private void report(Event event, Node node) {
        if (isLeading()) {
            group.publish(event, node.describe());
        }
    }
}
