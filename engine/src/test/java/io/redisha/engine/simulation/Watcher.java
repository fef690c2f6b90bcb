package io.redisha.engine.simulation;

import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.quorum.Roster;
import io.redisha.engine.quorum.Term;
import io.redisha.engine.quorum.Voter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Looks into each data node after each of its events. It checks that the terms' commits form one history, and decides
 * whether a loss that the engine reports is one that the guarantee allows.
 */
final class Watcher {
    private final Cluster cluster;

    /** Where each term that committed anything took the stream over, and how far it has committed. */
    private final NavigableMap<Term, Span> commits = new TreeMap<>();

    /** The voters of the last settled marker, and of all that were proposed since. */
    private final List<Roster> rosters = new ArrayList<>();

    private long group = Fields.NO_ID;

    int termsWon;
    int lossesForgiven;

    /** Whether a new group has rightly been founded. Only an administrator can reconcile it with the old one. */
    boolean refounded;

    private record Span(long start, long committed) {}

    Watcher(Cluster cluster) {
        this.cluster = cluster;
    }

    boolean hasGroup() {
        return group != Fields.NO_ID;
    }

    /** With no list of members, a group whose every node has lost its data is gone, until someone starts another. */
    void checkForWipeOut() {
        refounded |= !cluster.setup.listed()
                && cluster.nodes().stream()
                        .allMatch(node -> node.replication.hasStarted()
                                && !node.member().marker().hasVoters())
                && cluster.members.stream().allMatch(Host::isUp)
                && exceedsGuaranteeWithout(null);
    }

    /** Whether more than w voters would then have lost their state before being replaced. The host may be null. */
    boolean exceedsGuaranteeWithout(Host victim) {
        for (Roster roster : rosters) {
            int lost = roster.voters().size();
            for (Voter voter : roster.voters()) {
                for (Host host : cluster.dataHosts) {
                    // A reset may hear from either of two processes at one address, so neither can be relied on.
                    lost -= host != victim && host.voterId == voter.id() && host.programs.size() < 2 ? 1 : 0;
                }
            }
            if (lost > roster.w()) {
                return true;
            }
        }
        return false;
    }

    Runnable watch(Program node) {
        return new Runnable() {
            private Marker seen = Marker.NONE;
            private long start;
            private long committed;
            private boolean started;

            @Override
            @SuppressWarnings(
                    "ReferenceEquality") // A marker is replaced whenever it changes, and this runs very often.
            public void run() {
                Member member = node.member();
                if (node.replication.hasStarted() && node == node.host.program()) {
                    if (!started) {
                        started = true;
                        checkReturn(node);
                    }
                    noteVoter(node);
                }
                if (node.replication.isMaster() != (node.roleChanges % 2 == 1)) {
                    node.roleChanges++;
                }
                if (!member.isLeading()) {
                    return;
                }
                Marker marker = member.marker();
                if (marker != seen) {
                    if (!marker.term().equals(seen.term())) {
                        start = node.replication.stream().history().forkOffset();
                        committed = 0;
                        onTermWon(marker);
                    }
                    seen = marker;
                    rosters.addAll(marker.rosters());
                }
                if (member.committedOffset() != committed && !refounded) {
                    committed = member.committedOffset();
                    onCommitted(member, new Span(start, committed));
                }
            }
        };
    }

    private static void checkReturn(Program node) {
        Host host = node.host;
        long id = node.member().id();
        if (id == host.spentVoterId) {
            throw Invariant.VOTERS_RETURN_ONLY_WITH_THEIR_STATE.violated(node + " is the voter that crashed");
        }
        if (host.keepsVoterInACrash() && id != host.voterId) {
            throw Invariant.VOTERS_RETURN_ONLY_WITH_THEIR_STATE.violated(node + " is not the voter in its log");
        }
    }

    private void noteVoter(Program node) {
        Host host = node.host;
        Member member = node.member();
        host.voterId = member.id();
        if (cluster.setup.log() == Setup.Log.NONE) {
            host.spentVoterId = member.isFrozen() ? Fields.NO_ID : member.id();
        } else if (cluster.setup.log() == Setup.Log.ALWAYS
                && cluster.w > 0
                && node.replication.log().durableOffset() >= 0) {
            host.loggedVoterId = member.id();
        }
    }

    private void onTermWon(Marker marker) {
        termsWon++;
        boolean reportsLoss = marker.lossTerm() == marker.term().number();
        if (hasGroup() && marker.group() != group) {
            // Without a list of members, any w + 1 empty nodes can found a group.
            if (cluster.setup.listed() && !exceedsGuaranteeWithout(null)) {
                throw Invariant.ONE_COMMITTED_HISTORY.violated("a second group was founded beside a sound one");
            }
            refounded = true;
            cluster.ledger.forgive();
        } else if (reportsLoss && !cluster.setup.listed() && overlooksAVoter(marker)) {
            refounded = true;
            cluster.ledger.forgive();
        } else if (reportsLoss && exceedsGuaranteeWithout(null)) {
            cluster.world.trace.note("watcher", () -> "too many voters lost their state, so a loss is allowed");
            forgiveLoss();
        }
    }

    /** With no list of members, a reset from old snapshots cannot know of voters that joined later. */
    private boolean overlooksAVoter(Marker marker) {
        return !addressesIn(marker.rosters()).containsAll(addressesIn(rosters));
    }

    private static List<Address> addressesIn(List<Roster> rosters) {
        return rosters.stream()
                .flatMap(roster -> roster.voters().stream())
                .map(Voter::address)
                .toList();
    }

    void forgiveLoss() {
        lossesForgiven++;
        commits.clear();
        cluster.ledger.forgive();
    }

    private void onCommitted(Member master, Span span) {
        Term term = master.marker().term();
        group = master.marker().group();
        commits.put(term, span);
        requireInOrder(commits.lowerEntry(term), commits.floorEntry(term));
        requireInOrder(commits.floorEntry(term), commits.higherEntry(term));
        if (master.isSettled() && master == cluster.leader().member() && term.equals(commits.lastKey())) {
            rosters.clear();
            rosters.addAll(master.marker().rosters());
        }
    }

    private static void requireInOrder(Map.Entry<Term, Span> earlier, Map.Entry<Term, Span> later) {
        if (earlier != null
                && later != null
                && earlier.getValue().committed() > later.getValue().start()) {
            throw Invariant.ONE_COMMITTED_HISTORY.violated(
                    "term " + earlier.getKey().number() + " committed up to "
                            + earlier.getValue().committed() + ", but term "
                            + later.getKey().number() + " went on from "
                            + later.getValue().start());
        }
    }
}
