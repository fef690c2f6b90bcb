package io.redisha.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Candidacy;
import io.redisha.engine.quorum.EmptySurroundings;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.quorum.Outcome;
import io.redisha.engine.quorum.Policy;
import io.redisha.engine.quorum.Roster;
import io.redisha.engine.quorum.Status;
import io.redisha.engine.quorum.Term;
import io.redisha.engine.quorum.Verb;
import io.redisha.engine.quorum.Voter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Histories in which one node's requests reach different processes at one address, so each is delivered by hand. */
class MessageHistoriesTest {
    private static final long GROUP = 7;

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void t20AResetAsksEveryoneAgain() {
        Marker marker = marker(4, 2);
        Node a = new Node(1, marker);
        Node b = new Node(2, marker);
        Node c = new Node(3, marker);
        Node d = new Node(4, marker);
        a.stand();
        a.deliverTo(b, c, d);
        a.deliverTo(b);
        assertThat(b.member.promise()).isEqualTo(a.member.promise());

        b.stand();
        b.deliverTo(c, d);
        b.deliverTo(c, d);
        assertThat(b.member.isLeading()).isTrue();

        Node newC = new Node(3, Marker.NONE);
        Node newD = new Node(4, Marker.NONE);
        a.deliverTo(newC, newD);
        a.deliverTo(b, newC, newD);
        assertThat(a.outcomes).singleElement().isInstanceOf(Outcome.GaveWay.class);
    }

    @Test
    void t22ANodeThatCopiesFromARivalWithTheSameNumberNoLongerCountsAsFenced() {
        Marker marker = marker(3, 1);
        Node a = new Node(3, marker);
        Node b = new Node(2, marker);
        Node c = new Node(1, marker);
        c.stand();
        c.deliverTo(b);
        a.stand();
        a.deliverTo(b);
        a.deliverTo(b);
        assertThat(a.member.isLeading()).isTrue();
        assertThat(a.member.promise().number()).isEqualTo(c.member.promise().number());

        Node newB = new Node(2, Marker.NONE);
        c.deliverTo(newB);
        assertThat(newB.member.checkSource(a.member.status())).isNull();
        newB.member.onMarker(a.member.marker());

        Node newA = new Node(3, Marker.NONE);
        c.deliverTo(newA, newA);
        c.deliverTo(newB, newA);
        assertThat(c.outcomes).singleElement().isInstanceOf(Outcome.GaveWay.class);
    }

    private static Marker marker(int voters, int w) {
        List<Voter> listed = LongStream.rangeClosed(1, voters)
                .mapToObj(id -> new Voter(address(id), id))
                .toList();
        return new Marker(GROUP, new Term(1, 1), 0, List.of(new Roster(listed, w)));
    }

    private static Address address(long place) {
        return new Address("node" + place, Host.PORT);
    }

    private record Message(Address to, Verb verb, Status status, Consumer<Status> answer) {}

    /** A member with no data and no links. With a marker it has the ID of its place, and without one a new ID. */
    private final class Node extends EmptySurroundings {
        final Member member;
        final List<Outcome> outcomes = new ArrayList<>();
        private final Address address;
        private final List<Message> outbox = new ArrayList<>();

        Node(long place, Marker marker) {
            address = address(place);
            member = new Member(this, new Policy(1, List.of(), address, 10_000, 100), random);
            member.onMarker(marker);
            member.restore(marker.hasVoters() ? new Member.Proof(place, marker.term()) : null);
        }

        void stand() {
            member.stand(Candidacy.byAdministrator(Candidacy.Kind.ASKED), outcomes::add);
        }

        /** Delivers the oldest request for each node's address, and brings back its answer. */
        void deliverTo(Node... nodes) {
            for (Node node : nodes) {
                Message message = outbox.stream()
                        .filter(waiting -> waiting.to().equals(node.address))
                        .findFirst()
                        .orElseThrow();
                outbox.remove(message);
                message.answer().accept(node.member.receive(message.verb(), message.status(), address));
            }
        }

        @Override
        public void send(Address to, Verb verb, Status status, Consumer<Status> answer) {
            outbox.add(new Message(to, verb, status, answer));
        }

        @Override
        public void stepDown() {
            member.onSteppedDown();
        }
    }
}
