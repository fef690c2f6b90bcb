package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out who a master would like the voters to be. Any answer is safe; a good one keeps elections possible. */
final class Recruitment {
    /** With no list of members, a voter that stays away this long is taken to be gone, lest it block elections. */
    private static final long GONE_AFTER_MILLIS = 60_000;

    private final Member member;
    private final Surroundings world;
    private final Map<Address, Long> absentSinceMillis = new HashMap<>();

    Recruitment(Member member, Surroundings world) {
        this.member = member;
        this.world = world;
    }

    /**
     * Returns null if the master does not know its own address yet.
     *
     * @param caughtUpOffset what a follower must have acknowledged to be listed
     */
    @Nullable
    Roster wantedRoster(List<Voter> current, long caughtUpOffset) {
        Policy policy = member.policy();
        Address ownAddress = member.address();
        if (ownAddress == null) {
            return null;
        }
        List<Voter> voters = new ArrayList<>(current);
        for (Follower follower : world.followers()) {
            absentSinceMillis.remove(follower.address());
            if (follower.id() != Fields.NO_ID && follower.isOnline() && follower.ackedOffset() >= caughtUpOffset) {
                place(voters, new Voter(follower.address(), follower.id()));
            }
        }
        if (!policy.members().isEmpty()) {
            voters.removeIf(voter -> !policy.members().contains(voter.address()));
        }
        // A master that is no longer a member goes on voting until it has handed over.
        place(voters, new Voter(ownAddress, member.id()));
        if (policy.members().isEmpty()) {
            dropGone(voters, policy.w());
        }
        return Roster.of(voters, policy.w());
    }

    private static void place(List<Voter> voters, Voter voter) {
        if (!voters.contains(voter)) {
            voters.removeIf(other -> other.id() == voter.id() || other.address().equals(voter.address()));
            voters.add(voter);
        }
    }

    /** Keeps 2w + 1 voters, the fewest that can elect a master with w of them away. */
    private void dropGone(List<Voter> voters, int w) {
        long now = world.nowMillis();
        for (Voter voter : List.copyOf(voters)) {
            long since = absentSinceMillis.computeIfAbsent(voter.address(), _ -> now);
            if (voter.id() != member.id() && now - since > GONE_AFTER_MILLIS && voters.size() > 2L * w + 1) {
                voters.remove(voter);
            }
        }
    }
}
