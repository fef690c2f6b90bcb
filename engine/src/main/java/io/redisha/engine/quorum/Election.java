package io.redisha.engine.quorum;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to become master. Each step is taken by the answer that allows it.
 *
 * <ol>
 *   <li>Probe. Nothing is promised until enough nodes are known to answer, so a cut-off node deposes nobody.
 *   <li>Fence every known address with a new term, and catch up with any answerer that is ahead. An election quorum
 *       of answers wins.
 *   <li>Failing that, if every address has answered, confirm that none has changed since and win by a reset: the
 *       rosters keep their shape and take the IDs that are there now.
 * </ol>
 */
final class Election {
    private static final long SILENT_SOURCE_MILLIS = 3000;

    private enum Phase {
        PROBING,
        FENCING,
        CONFIRMING,
        OVER
    }

    private final Member member;
    private final Surroundings world;
    private final Candidacy candidacy;
    private final boolean hadVoters;
    private final List<Consumer<Outcome>> listeners = new ArrayList<>();
    private final Poll probes;
    private final Poll fences;
    private final Poll confirmations;
    private Phase phase = Phase.PROBING;
    private Term term = Term.NONE;
    private @Nullable Address source;

    Election(Member member, Surroundings world, Candidacy candidacy) {
        this.member = member;
        this.world = world;
        this.candidacy = candidacy;
        hadVoters = member.marker().hasVoters();
        probes = new Poll(member, world, Verb.PROBE, status -> true, this::advance);
        fences = new Poll(member, world, Verb.FENCE, this::hasPromised, this::advance);
        confirmations = new Poll(member, world, Verb.PROBE, this::hasPromised, this::advance);
    }

    private boolean hasPromised(Status status) {
        return status.promise().isSame(term);
    }

    void addListener(Consumer<Outcome> listener) {
        listeners.add(listener);
    }

    boolean isForced() {
        return candidacy.kind() == Candidacy.Kind.FORCED;
    }

    boolean hasFenced() {
        return phase != Phase.PROBING;
    }

    /** Takes the next step if it is possible. Call it after every event that could make it so. */
    void advance() {
        if (world.isReplacingData()) {
            return;
        }
        if (phase != Phase.OVER && hasFenced() && !member.promise().isSame(term)) {
            end(new Outcome.GaveWay("a later term has begun"));
        }
        switch (phase) {
            case PROBING -> probe();
            case FENCING -> fence();
            case CONFIRMING -> confirm();
            case OVER -> {}
        }
    }

    void tick() {
        if (source != null
                && !world.isReplacingData()
                && world.nowMillis() - world.upstreamHeardAtMillis() > SILENT_SOURCE_MILLIS) {
            onSourceLost();
        }
        advance();
    }

    /** An answer that cannot be caught up with must not be counted. The others may still be enough. */
    void onSourceLost() {
        if (source != null) {
            fences.answers().remove(source);
            stopCatchingUp();
            advance();
        }
    }

    private void probe() {
        Status own = member.status();
        Address best = probes.bestAheadOf(own);
        Marker marker = best == null
                ? own.marker()
                : requireNonNull(probes.answers().get(best)).marker();
        probes.ask(member.addressesIn(marker));
        long number = Math.max(candidacy.leastNumber(), own.promise().number() + 1);
        boolean rivalled = !member.isLeading() && isRival(own);
        for (Status answer : probes.answers().values()) {
            number = Math.max(number, answer.promise().number() + 1);
            rivalled |= isRival(answer);
        }

        if (rivalled) {
            end(new Outcome.GaveWay("a later term is under way"));
        } else if (mayFence(marker)) {
            phase = Phase.FENCING;
            // After a loss, terms may have been forgotten that an old snapshot still bears. The clock outranks them.
            boolean forgetful =
                    marker.hasVoters() && !marker.holdsInEach(roster -> roster.meetsEveryWriteQuorum(probes.ids()));
            term = new Term(forgetful ? Math.max(number, world.unixMillis()) : number, member.id());
            member.promiseOwn(term);
            fences.ask(probes.asked());
            fence();
        } else if (probes.isSettled()) {
            end(blocked(probes, marker));
        }
    }

    /** Only a candidate that was asked goes on before every address has answered or failed to. */
    private boolean mayFence(Marker marker) {
        boolean quorum = marker.holdsInEach(roster -> roster.isElectionQuorum(probes.ids()));
        if (!probes.isSettled()) {
            return quorum && candidacy.kind() == Candidacy.Kind.ASKED;
        }
        return quorum || canReset(probes) || isForced();
    }

    private boolean isRival(Status status) {
        if (status.role() == Status.Role.FOLLOWER && !status.marker().hasVoters()) {
            // Its master has won no election, whatever it has promised.
            return false;
        }
        if (candidacy.kind() == Candidacy.Kind.OWN
                && status.role() == Status.Role.MASTER
                && status.marker().hasVoters()) {
            return true;
        }
        boolean alive =
                status.engaged() || (candidacy.kind() == Candidacy.Kind.OWN && status.role() == Status.Role.FOLLOWER);
        return alive && status.promise().number() > candidacy.deposedNumber();
    }

    private void fence() {
        Address best = fences.bestAheadOf(member.status());
        if (best != null) {
            if (source == null || !requireNonNull(fences.answers().get(source)).isAheadOf(member.status())) {
                source = best;
                world.follow(best);
            }
            return;
        }
        stopCatchingUp();
        Marker marker = member.marker();
        fences.ask(member.addressesIn(marker));
        if (marker.holdsInEach(roster -> roster.isElectionQuorum(fences.ids()))) {
            win(marker.rosters(), false);
        } else if (!fences.isSettled()) {
            return;
        } else if (canReset(fences)) {
            phase = Phase.CONFIRMING;
            confirmations.ask(fences.asked());
            confirm();
        } else if (isForced() && !fences.voters().isEmpty()) {
            win(List.of(Roster.of(fences.voters(), member.policy().w())), true);
        } else {
            end(fences.wasRefused() ? new Outcome.GaveWay("another candidate was first") : blocked(fences, marker));
        }
    }

    private void stopCatchingUp() {
        if (source != null) {
            source = null;
            world.stepDown();
        }
    }

    private static boolean canReset(Poll poll) {
        return !poll.asked().isEmpty() && poll.missing().isEmpty();
    }

    /** A node that was fenced early may since have helped another candidate, and those it helped may have restarted. */
    private void confirm() {
        if (!confirmations.isSettled()) {
            return;
        }
        List<Voter> present = fences.voters();
        if (!confirmations.voters().equals(present)) {
            end(new Outcome.GaveWay("a node changed during the election"));
            return;
        }
        Marker marker = member.marker();
        List<Roster> rosters = new ArrayList<>();
        for (Roster roster : marker.rosters()) {
            List<Voter> voters = new ArrayList<>();
            for (Voter voter : present) {
                if (roster.voters().stream().anyMatch(listed -> listed.address().equals(voter.address()))) {
                    voters.add(voter);
                }
            }
            rosters.add(new Roster(voters, roster.w()));
        }
        if (rosters.isEmpty()) {
            // Catching up can lead into a history that went on without voters, which promised nothing.
            win(List.of(Roster.of(present, member.policy().w())), hadVoters);
        } else {
            win(rosters, !marker.holdsInEach(roster -> roster.meetsEveryWriteQuorum(fences.ids())));
        }
    }

    private static Outcome blocked(Poll poll, Marker marker) {
        if (poll.asked().isEmpty()) {
            return new Outcome.Blocked("this node knows no voters and has no group-members");
        }
        String missing = poll.missing().stream().map(Address::toString).collect(Collectors.joining(" "));
        return new Outcome.Blocked(
                (marker.hasVoters() ? "too few voters answered with their state" : "a new group needs every member")
                        + ", and there is no answer from " + missing);
    }

    private void win(List<Roster> rosters, boolean possibleLoss) {
        phase = Phase.OVER;
        member.lead(rosters, possibleLoss);
        end(new Outcome.Won(term));
    }

    void end(Outcome outcome) {
        phase = Phase.OVER;
        stopCatchingUp();
        member.onElectionEnded(outcome);
        listeners.forEach(listener -> listener.accept(outcome));
    }
}
