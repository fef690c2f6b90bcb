package io.redisha.engine.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.fuzz.Inputs;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.net.Address;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Whatever a member hears, it can still say where it stands in words that others and its own files can read. The input
 * is a script, whose lines start with one of these.
 *
 * <pre>
 * f, i  a FENCE or an INVITE with a status      m  a marker
 * a     the oldest question's answer            s  it is asked to stand, by force if more follows
 * c     the status of a master to follow        t  time passes</pre>
 */
public final class MemberFuzzer implements Target {
    private static final List<Address> ADDRESSES =
            List.of(new Address("a", 1), new Address("b", 1), new Address("c", 1));
    private static final long OWN_ID = 1;

    @Override
    public List<byte[]> seeds() {
        Roster roster = new Roster(
                IntStream.range(0, 3)
                        .mapToObj(i -> new Voter(ADDRESSES.get(i), OWN_ID + i))
                        .toList(),
                1);
        Marker marker = new Marker(9, new Term(1, 2), 0, List.of(roster));
        Term won = new Term(2, OWN_ID);
        String start = "m" + marker + "\ns\n";
        return Inputs.of(
                start + line('a', 2, marker.term(), marker) + "a\n" + line('a', 2, won, marker) + "t\n",
                start
                        + line('a', 4, Term.NONE, Marker.NONE)
                        + line('a', 5, Term.NONE, Marker.NONE)
                        + (line('a', 4, new Term(1000, OWN_ID), Marker.NONE)
                                        + line('a', 5, new Term(1000, OWN_ID), Marker.NONE))
                                .repeat(2),
                start
                        + line('f', 2, new Term(3, 2), marker)
                        + line('i', 2, new Term(3, 2), marker)
                        + line('c', 2, new Term(3, 2), marker.withRosters(List.of(roster, roster))));
    }

    private static String line(char kind, long id, Term promise, Marker marker) {
        return kind + new Status(id, promise, Status.Role.NONE, false, 100, 0, 0, marker).toString() + "\n";
    }

    @Override
    public boolean accepts(byte[] input) {
        Node node = new Node();
        Inputs.forEachStep(input, (kind, text) -> {
            node.step(kind, text);
            Status status = node.member.status();
            assertThat(Status.parse(status.toString())).isEqualTo(status);
        });
        return !node.refused;
    }

    private static final class Node extends EmptySurroundings {
        final Member member =
                new Member(this, new Policy(1, ADDRESSES, ADDRESSES.getFirst(), 10_000, 100), new Random(1));
        boolean refused;

        private final Queue<Consumer<Status>> questions = new ArrayDeque<>();
        private Address upstream;
        private long now;
        private long offset;

        Node() {
            member.restore(new Member.Proof(OWN_ID, Term.NONE));
        }

        void step(char kind, String text) {
            switch (kind) {
                case 'f', 'i' ->
                    parse(text, Status::parse)
                            .ifPresent(status ->
                                    member.receive(kind == 'f' ? Verb.FENCE : Verb.INVITE, status, ADDRESSES.get(1)));
                case 'a' -> {
                    if (!questions.isEmpty()) {
                        questions
                                .remove()
                                .accept(
                                        text.isEmpty()
                                                ? null
                                                : parse(text, Status::parse).orElse(null));
                    }
                }
                case 'c' ->
                    parse(text, Status::parse).filter(_ -> !member.isLeading()).ifPresent(member::checkSource);
                case 'm' ->
                    parse(text, Marker::parse).filter(_ -> !member.isLeading()).ifPresent(member::onMarker);
                case 's' ->
                    member.stand(
                            Candidacy.byAdministrator(text.isEmpty() ? Candidacy.Kind.ASKED : Candidacy.Kind.FORCED),
                            _ -> {});
                case 't' -> {
                    now += 4000;
                    member.tick();
                }
                default -> {}
            }
        }

        private <T> Optional<T> parse(String text, Function<String, T> parser) {
            T parsed;
            try {
                parsed = parser.apply(text);
            } catch (IllegalArgumentException e) {
                refused = true;
                return Optional.empty();
            }
            assertThat(parser.apply(parsed.toString())).isEqualTo(parsed);
            return Optional.of(parsed);
        }

        @Override
        public long nowMillis() {
            return now;
        }

        @Override
        public long unixMillis() {
            return 1000 + now;
        }

        @Override
        public long offset() {
            return offset;
        }

        @Override
        public Address upstream() {
            return upstream;
        }

        @Override
        public void send(Address address, Verb verb, Status status, Consumer<Status> answer) {
            questions.add(answer);
        }

        @Override
        public void follow(Address address) {
            upstream = address;
        }

        @Override
        public void stepDown() {
            upstream = null;
            member.onSteppedDown();
        }

        @Override
        public void append(Marker marker) {
            offset++;
        }
    }
}
