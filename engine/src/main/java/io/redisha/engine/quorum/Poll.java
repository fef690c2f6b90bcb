package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One question to a growing set of addresses, and the answers so far. */
final class Poll {
    private final Member member;
    private final Surroundings world;
    private final Verb verb;
    private final Predicate<Status> counts;
    private final Runnable onAnswer;
    private final Set<Address> asked = new LinkedHashSet<>();
    private final Set<Address> own = new HashSet<>();
    private final Map<Address, Status> answers = new LinkedHashMap<>();
    private int pending;
    private boolean refused;

    /** @param counts tells an answer from a refusal */
    Poll(Member member, Surroundings world, Verb verb, Predicate<Status> counts, Runnable onAnswer) {
        this.member = member;
        this.world = world;
        this.verb = verb;
        this.counts = counts;
        this.onAnswer = onAnswer;
    }

    /** Asks those of the addresses that have not been asked. */
    void ask(Collection<Address> addresses) {
        for (Address address : addresses) {
            if (!asked.add(address)) {
                continue;
            }
            if (member.isAt(address)) {
                own.add(address);
            } else {
                pending++;
                world.send(address, verb, member.status(), status -> take(address, status));
            }
        }
    }

    private void take(Address address, @Nullable Status status) {
        pending--;
        if (status != null && status.id() == member.id()) {
            own.add(address);
        } else if (status != null && !status.marker().isForeignTo(member.marker())) {
            if (counts.test(status)) {
                answers.put(address, status);
            } else {
                refused = true;
            }
        }
        onAnswer.run();
    }

    Set<Address> asked() {
        return asked;
    }

    /** The answers of the other nodes. */
    Map<Address, Status> answers() {
        return answers;
    }

    boolean isSettled() {
        return pending == 0;
    }

    boolean wasRefused() {
        return refused;
    }

    /** Those who answered, and the node that asks. */
    Set<Long> ids() {
        Set<Long> ids = new HashSet<>(Set.of(member.id()));
        for (Status status : answers.values()) {
            ids.add(status.id());
        }
        return ids;
    }

    /** The nodes that answered, each at the first address where it did. */
    List<Voter> voters() {
        Set<Long> seen = new HashSet<>();
        List<Voter> voters = new ArrayList<>();
        for (Address address : asked) {
            long id = idAt(address);
            if (id != Fields.NO_ID && seen.add(id)) {
                voters.add(new Voter(address, id));
            }
        }
        return voters;
    }

    private long idAt(Address address) {
        Status status = answers.get(address);
        if (status != null) {
            return status.id();
        }
        return own.contains(address) ? member.id() : Fields.NO_ID;
    }

    /** The addresses that gave no answer of their own. Two names that lead to one node leave one of them here. */
    List<Address> missing() {
        List<Address> missing = new ArrayList<>(asked);
        for (Voter voter : voters()) {
            missing.remove(voter.address());
        }
        return missing;
    }

    /** The address of the answer that is furthest ahead, if any is ahead of the given status. */
    @Nullable
    Address bestAheadOf(Status status) {
        Address best = null;
        Status bestStatus = status;
        for (Map.Entry<Address, Status> answer : answers.entrySet()) {
            if (answer.getValue().isAheadOf(bestStatus)) {
                best = answer.getKey();
                bestStatus = answer.getValue();
            }
        }
        return best;
    }
}
