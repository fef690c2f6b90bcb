package io.redisha.engine.sentinel;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One attempt by this sentinel to become the leader of an epoch. */
final class Candidacy {
    enum Outcome {
        OPEN,
        WON,
        LOST
    }

    private final Group group;
    private final Vote ballot;
    private final long deadline;
    private final Map<Peer, Long> askedOnConnection = new HashMap<>();
    private final Set<Peer> answered = new HashSet<>();

    Candidacy(Group group, long timeoutMillis) {
        this.group = group;
        ballot = group.election.voteForSelf();
        deadline = group.context.now() + timeoutMillis;
    }

    long epoch() {
        return ballot.epoch();
    }

    /** Whether this sentinel has since voted in a later epoch. */
    boolean isOvertaken() {
        return !group.election.vote().equals(ballot);
    }

    void canvass() {
        for (Peer peer : group.electorate.usable()) {
            Long previous = askedOnConnection.put(peer, peer.connection.id());
            if (previous == null || previous != peer.connection.id()) {
                peer.askAboutMaster(ballot.epoch(), ballot.leader(), _ -> answered.add(peer));
            }
        }
    }

    Outcome count() {
        Electorate electorate = group.electorate;
        int needed = electorate.votesNeeded();
        int votes = electorate.countWithSelf(votersFor(ballot));
        if (votes >= needed && group.election.isVoteStored()) {
            return Outcome.WON;
        }
        int undecided = Electorate.count(electorate.usable().stream().filter(peer -> !answered.contains(peer)));
        if (votes + undecided >= needed && !group.context.reached(deadline)) {
            return Outcome.OPEN;
        }
        for (Peer peer : electorate.others()) {
            Vote rival = peer.vote();
            if (rival.epoch() >= ballot.epoch() && !rival.equals(ballot)) {
                group.context.approachEpoch(rival.epoch(), group);
                if (Electorate.count(votersFor(rival)) >= needed) {
                    group.election.deferTo(rival.leader());
                }
            }
        }
        return Outcome.LOST;
    }

    private Stream<Peer> votersFor(Vote vote) {
        return group.electorate.others().stream().filter(peer -> peer.vote().equals(vote));
    }
}
