package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/**
 * The nodes that vote, master included.
 *
 * @param w how many voters beside one must have a write
 */
public record Roster(List<Voter> voters, int w) {
    public Roster {
        voters = List.copyOf(voters);
        Set<Long> ids = new HashSet<>();
        Set<Address> addresses = new HashSet<>();
        for (Voter voter : voters) {
            if (!ids.add(voter.id()) || !addresses.add(voter.address())) {
                throw new IllegalArgumentException("a voter is listed twice");
            }
        }
        if (w < 0 || w >= voters.size()) {
            throw new IllegalArgumentException("w must be below the number of voters");
        }
    }

    /** With as much of the wanted {@code w} as that many voters allow. */
    static Roster of(List<Voter> voters, int wantedW) {
        return new Roster(voters, Math.min(wantedW, voters.size() - 1));
    }

    static Roster parse(String text) {
        String[] parts = Fields.split(text, ",", 2, -1);
        List<Voter> voters = new ArrayList<>();
        for (int i = 1; i < parts.length; i++) {
            voters.add(Voter.parse(parts[i]));
        }
        return new Roster(voters, Integer.parseInt(parts[0]));
    }

    /** The highest value that a write quorum has reached, given each voter's value by its ID. */
    long reachedByWriteQuorum(LongUnaryOperator valueOf) {
        long reached = Long.MIN_VALUE;
        for (int i = 0; i < voters.size(); i++) {
            long value = valueOf.applyAsLong(voters.get(i).id());
            int count = 0;
            for (int j = 0; j < voters.size() && value > reached; j++) {
                count += valueOf.applyAsLong(voters.get(j).id()) >= value ? 1 : 0;
            }
            if (count > w) {
                reached = value;
            }
        }
        return reached;
    }

    boolean isWriteQuorum(Set<Long> ids) {
        return count(ids) > w;
    }

    /** Whether these voters include someone from every possible write quorum, and so hold every committed write. */
    boolean meetsEveryWriteQuorum(Set<Long> ids) {
        return count(ids) >= voters.size() - w;
    }

    /** It is a write quorum too, so the winner can commit, and any two election quorums share a voter. */
    boolean isElectionQuorum(Set<Long> ids) {
        return meetsEveryWriteQuorum(ids) && isWriteQuorum(ids);
    }

    boolean lists(long id) {
        return count(Set.of(id)) > 0;
    }

    private int count(Set<Long> ids) {
        int count = 0;
        for (Voter voter : voters) {
            count += ids.contains(voter.id()) ? 1 : 0;
        }
        return count;
    }

    boolean isSame(Roster other) {
        return w == other.w && Set.copyOf(voters).equals(Set.copyOf(other.voters));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder().append(w);
        for (Voter voter : voters) {
            text.append(',').append(voter);
        }
        return text.toString();
    }
}
