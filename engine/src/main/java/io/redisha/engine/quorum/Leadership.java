package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One term as master: counts acknowledgements, calls absent members in, and changes the voters. */
final class Leadership {
    /** How long a new master takes writes on trust, since its replicas are still connecting. */
    private static final long GRACE_MILLIS = 1000;

    private static final long INVITATION_PERIOD_MILLIS = 250;

    private final Member member;
    private final Surroundings world;
    private final Recruitment recruitment;
    private final long beganAtMillis;
    private final long firstMarkerOffset;
    private final Map<Address, Long> nextInvitationMillis = new HashMap<>();
    private final LongUnaryOperator ackedOffset = this::ackedOffset;
    private long lastMarkerOffset;
    private long committedOffset;
    private long committedAtLastTick;
    private long quorumHeardAtMillis;
    private boolean writable = true;

    /** The term's first marker has just been appended. */
    Leadership(Member member, Surroundings world) {
        this.member = member;
        this.world = world;
        recruitment = new Recruitment(member, world);
        beganAtMillis = world.nowMillis();
        quorumHeardAtMillis = beganAtMillis;
        firstMarkerOffset = world.offset();
        lastMarkerOffset = firstMarkerOffset;
    }

    long committedOffset() {
        return committedOffset;
    }

    boolean isWritable() {
        return writable;
    }

    /** Whether the voters are final and a write quorum knows them. */
    boolean isSettled() {
        return committedOffset >= lastMarkerOffset && !member.marker().isChanging();
    }

    void onAcknowledged() {
        long reached = reachedInEachRoster(ackedOffset);
        // An earlier term's write can still be overruled until this term's marker stands behind it.
        if (reached > committedOffset && reached >= firstMarkerOffset) {
            boolean markerCommitted = committedOffset < lastMarkerOffset && reached >= lastMarkerOffset;
            committedOffset = reached;
            world.onCommitted(reached);
            if (markerCommitted) {
                review();
            }
        }
    }

    /** Call it when followers, or the policy, have changed. */
    void review() {
        if (committedOffset >= lastMarkerOffset) {
            changeVoters();
        }
        Marker marker = member.marker();
        boolean inGrace = committedOffset == 0 && world.nowMillis() - beganAtMillis < GRACE_MILLIS;
        Set<Long> online = idsOf(Follower::isOnline);
        writable = marker.rosters().getLast().w() >= member.policy().w()
                && (inGrace || marker.holdsInEach(roster -> roster.isWriteQuorum(online)));
        onAcknowledged();
    }

    void tick() {
        review();
        committedAtLastTick = committedOffset;
        quorumHeardAtMillis = Math.max(quorumHeardAtMillis, reachedInEachRoster(this::heardAtMillis));
        invite();
    }

    boolean hasLostQuorum() {
        return world.nowMillis() - quorumHeardAtMillis > member.policy().maxLagMillis();
    }

    /** Whether restarted nodes are waiting to be listed, while too few listed ones are left to commit that change. */
    boolean needsReset() {
        Set<Long> attached = idsOf(follower -> true);
        Marker marker = member.marker();
        if (writable || marker.holdsInEach(roster -> roster.isWriteQuorum(attached))) {
            return false;
        }
        return world.followers().stream()
                .anyMatch(follower -> follower.id() != Fields.NO_ID && !marker.lists(follower.id()));
    }

    void invite() {
        long now = world.nowMillis();
        Set<Address> absent = member.addressesIn(member.marker());
        nextInvitationMillis.keySet().retainAll(absent);
        for (Follower follower : world.followers()) {
            absent.remove(follower.address());
        }
        for (Address address : absent) {
            if (!member.isAt(address) && now >= nextInvitationMillis.getOrDefault(address, now)) {
                nextInvitationMillis.put(address, Long.MAX_VALUE);
                world.send(address, Verb.INVITE, member.status(), answer -> {
                    nextInvitationMillis.put(address, world.nowMillis() + INVITATION_PERIOD_MILLIS);
                    if (answer != null) {
                        member.hearOf(answer);
                    }
                });
            }
        }
    }

    /** One step at a time, each after the last is committed: old, then old and new together, then new. */
    private void changeVoters() {
        Marker marker = member.marker();
        Roster current = marker.rosters().getLast();
        if (marker.isChanging()) {
            append(List.of(current));
            return;
        }
        Roster wanted = recruitment.wantedRoster(current.voters(), Math.max(firstMarkerOffset, committedAtLastTick));
        if (wanted != null && !wanted.isSame(current) && wanted.isWriteQuorum(idsOf(Follower::isOnline))) {
            append(List.of(current, wanted));
        }
    }

    private void append(List<Roster> rosters) {
        member.append(member.marker().withRosters(rosters));
        lastMarkerOffset = world.offset();
    }

    private long reachedInEachRoster(LongUnaryOperator valueOf) {
        List<Roster> rosters = member.marker().rosters();
        long reached = Long.MAX_VALUE;
        for (int i = 0; i < rosters.size(); i++) {
            reached = Math.min(reached, rosters.get(i).reachedByWriteQuorum(valueOf));
        }
        return reached;
    }

    private long ackedOffset(long id) {
        if (id == member.id()) {
            return world.safeOffset();
        }
        Follower follower = follower(id);
        return follower == null ? 0 : follower.ackedOffset();
    }

    private long heardAtMillis(long id) {
        if (id == member.id()) {
            return world.nowMillis();
        }
        Follower follower = follower(id);
        return follower == null ? Long.MIN_VALUE : follower.heardAtMillis();
    }

    /** The latest to attach, since a node's broken link can linger beside its new one. */
    private @Nullable Follower follower(long id) {
        List<? extends Follower> followers = world.followers();
        for (int i = followers.size() - 1; i >= 0; i--) {
            if (followers.get(i).id() == id) {
                return followers.get(i);
            }
        }
        return null;
    }

    /** This node's ID and those of some of its followers. */
    private Set<Long> idsOf(Predicate<Follower> wanted) {
        Set<Long> ids = new HashSet<>(Set.of(member.id()));
        for (Follower follower : world.followers()) {
            if (wanted.test(follower)) {
                ids.add(follower.id());
            }
        }
        return ids;
    }
}
