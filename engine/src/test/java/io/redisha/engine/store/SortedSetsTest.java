package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortedSetsTest {
    private static final Comparator<Scored> ORDER =
            Comparator.comparingDouble(Scored::score).thenComparing(Scored::member);

    private final Keyspace keyspace = new Keyspace(1, new SplittableRandom(1));
    private final SortedSets sets = keyspace.sortedSets();
    private final long startBytes = keyspace.usedBytes();
    private final long record = create();
    private final List<Scored> ordered = new ArrayList<>();
    private final Map<Slice, Double> scores = new HashMap<>();
    private final SplittableRandom random = new SplittableRandom(2);

    private record Scored(Slice member, double score) {}

    @AfterEach
    void allMemoryIsReturned() {
        keyspace.free(record);
        assertThat(keyspace.usedBytes()).isEqualTo(startBytes);
        keyspace.close();
    }

    @ParameterizedTest
    @CsvSource({
        "20, 5, 1",
        "120, 1000000, 1",
        "300, 1, 2",
        "300, 20, 2",
        "5000, 1, 3",
        "5000, 40, 3",
        "5000, 1000000, 3"
    })
    void behavesLikeASortedListWhileGrowingAndShrinking(int names, int distinctScores, int levels) {
        DoubleSupplier anyScore = () -> distinctScores > 1 && random.nextInt(50) == 0
                ? Math.copySign(Double.POSITIVE_INFINITY, random.nextInt())
                : (random.nextInt(distinctScores) - 2) / (distinctScores > 100 && random.nextBoolean() ? 3.0 : 1);
        for (int step = 0; step < Math.max(2000, 2 * names); step++) {
            if (random.nextInt(8) == 0) {
                remove(name(random.nextInt(names)));
            } else {
                put(name(random.nextInt(names)), anyScore.getAsDouble());
            }
            if (step % (1 + names / 100) == 0) {
                assertLookups(name(random.nextInt(names)), anyScore.getAsDouble());
            }
        }
        assertThat(levels()).isEqualTo(levels);
        assertThat(contents(record)).isEqualTo(ordered);
        while (!ordered.isEmpty()) {
            assertLookups(name(random.nextInt(names)), anyScore.getAsDouble());
            Scored any = ordered.get(random.nextInt(ordered.size()));
            switch (random.nextInt(5)) {
                case 0 -> put(any.member(), any.score() + random.nextInt(Math.min(3, distinctScores)));
                case 1 -> remove(any.member());
                case 2 -> removeRange(0, 1);
                case 3 -> removeRange(ordered.size() - 1, 1);
                default -> {
                    int first = random.nextInt(ordered.size());
                    removeRange(first, random.nextInt(Math.min(ordered.size() - first, 2 + names / 30) + 1));
                }
            }
        }
        assertThat(contents(record)).isEmpty();
        assertThat(levels()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void membersThatArriveInOrderFillTheirNodes(int direction) {
        int count = 50_000;
        for (int i = 0; i < count; i++) {
            sets.put(record, name(i), (double) direction * i);
        }
        assertThat(levels()).isEqualTo(4);
        assertThat(leaves(root())).isLessThan(count / 50);
        for (int i = 0; i < count; i += 97) {
            assertThat(sets.rank(record, (double) direction * i, name(i))).isEqualTo(direction > 0 ? i : count - 1 - i);
        }
        sets.removeRange(record, 1, count - 2);
        assertThat(contents(record)).extracting(Scored::member).containsExactlyInAnyOrder(name(0), name(count - 1));
        assertThat(levels()).isEqualTo(1);
    }

    @Test
    void staysPackedUpTo128Members() {
        for (int i = 0; i < 128; i++) {
            put(name(i), i);
        }
        put(name(0), 1000);
        assertThat(sets.encoding(record)).isEqualTo("listpack");
        put(name(128), 0);
        assertThat(sets.encoding(record)).isEqualTo("skiplist");
        assertThat(contents(record)).isEqualTo(ordered);
    }

    @Test
    void staysPackedUpTo64BytesAMember() {
        put(Slice.of("x".repeat(64)), 1);
        assertThat(sets.encoding(record)).isEqualTo("listpack");
        put(Slice.of("x".repeat(65)), 1);
        assertThat(sets.encoding(record)).isEqualTo("skiplist");
        put(Slice.of("x".repeat(100_000)), 1);
        removeRange(1, 2);
        assertThat(contents(record)).isEqualTo(ordered);
    }

    @ParameterizedTest
    @ValueSource(ints = {50, 500})
    void aCopyOutlivesChangesToItsSource(int count) {
        for (int i = 0; i < count; i++) {
            put(name(i), random.nextDouble());
        }
        long copy = create();
        sets.copy(record, copy);
        sets.removeRange(record, 0, count);
        assertThat(contents(copy)).isEqualTo(ordered);
        keyspace.free(copy);
    }

    @ParameterizedTest
    @ValueSource(ints = {50, 500})
    void aScanFindsEachMemberOnceWithItsScore(int count) {
        for (int i = 0; i < count; i++) {
            put(name(i), i);
        }
        List<Scored> found = new ArrayList<>();
        sets.visit(
                record,
                entry -> found.add(
                        new Scored(Slice.of(sets.name(record, entry).toArray()), sets.scoreOfEntry(record, entry))));
        found.sort(ORDER);
        assertThat(found).isEqualTo(ordered);
    }

    @ParameterizedTest
    @ValueSource(ints = {50, 500})
    void findsMembersByNameWhereScoresRiseWithThem(int count) {
        for (int i = 0; i < count; i++) {
            put(Slice.of("m" + (1000 + i)), i);
        }
        for (int i = 0; i < count; i++) {
            assertThat(sets.countMembersBelow(record, ordered.get(i).member(), false))
                    .isEqualTo(i);
            assertThat(sets.countMembersBelow(record, ordered.get(i).member(), true))
                    .isEqualTo(i + 1);
        }
    }

    @Test
    void aWalkIsNotDisturbedByAnother() {
        for (int i = 0; i < 300; i++) {
            put(name(i), i);
        }
        ScoreCursor cursor = sets.newCursor().open(record, 100, 2, false);
        assertThat(cursor.next()).isTrue();
        assertThat(contents(record)).hasSize(300);
        assertThat(cursor.member().toArray()).isEqualTo(name(100).toArray());
        assertThat(cursor.next()).isTrue();
        assertThat(cursor.score()).isEqualTo(101);
    }

    private void assertLookups(Slice member, double score) {
        assertThat(sets.size(record)).isEqualTo(ordered.size());
        assertThat(Double.valueOf(sets.score(record, member))).isEqualTo(scores.getOrDefault(member, Double.NaN));
        Scored probe = new Scored(member, scores.getOrDefault(member, score));
        assertThat(sets.rank(record, probe.score(), member)).isEqualTo(count(other -> ORDER.compare(other, probe) < 0));
        assertThat(sets.countScoresBelow(record, score, false)).isEqualTo(count(other -> other.score() < score));
        assertThat(sets.countScoresBelow(record, score, true)).isEqualTo(count(other -> other.score() <= score));
        if (ordered.isEmpty()) {
            return;
        }
        if (ordered.getFirst().score() == ordered.getLast().score()) {
            assertThat(sets.countMembersBelow(record, member, true))
                    .isEqualTo(count(other -> other.member().compareTo(member) <= 0));
        }
        int first = random.nextInt(ordered.size());
        List<Scored> expected = ordered.subList(first, Math.min(ordered.size(), first + random.nextInt(80)));
        boolean reversed = random.nextBoolean();
        List<Scored> walked = new ArrayList<>();
        ScoreCursor cursor = sets.newCursor().open(record, first, expected.size(), reversed);
        while (cursor.next()) {
            walked.add(new Scored(Slice.of(cursor.member().toArray()), cursor.score()));
        }
        assertThat(walked).isEqualTo(reversed ? expected.reversed() : expected);
    }

    private long count(Predicate<Scored> condition) {
        return ordered.stream().filter(condition).count();
    }

    private void put(Slice member, double score) {
        assertThat(Double.valueOf(sets.exchange(record, member, score)))
                .isEqualTo(scores.getOrDefault(member, Double.NaN));
        forget(member);
        scores.put(member, score);
        Scored scored = new Scored(member, score);
        ordered.add(~Collections.binarySearch(ordered, scored, ORDER), scored);
    }

    private void remove(Slice member) {
        assertThat(sets.remove(record, member)).isEqualTo(scores.containsKey(member));
        forget(member);
    }

    private void removeRange(int first, int count) {
        sets.removeRange(record, first, count);
        List.copyOf(ordered.subList(first, first + count)).forEach(scored -> forget(scored.member()));
    }

    private void forget(Slice member) {
        Double score = scores.remove(member);
        if (score != null) {
            ordered.remove(Collections.binarySearch(ordered, new Scored(member, score), ORDER));
        }
    }

    private List<Scored> contents(long set) {
        List<Scored> all = new ArrayList<>();
        sets.forEach(set, (member, score) -> all.add(new Scored(Slice.of(member.toArray()), score)));
        return all;
    }

    private long create() {
        return keyspace.createDetached(Slice.of("key"), ValueType.SORTED_SET, Records.NO_EXPIRY);
    }

    /** One for a packed set. */
    private int levels() {
        int levels = 1;
        if (SortedSets.isIndexed(Records.pointer(record))) {
            for (long node = root(); !ScoreNode.isLeaf(node); node = ScoreNode.child(node, 0)) {
                levels++;
            }
        }
        return levels;
    }

    private long root() {
        return IndexedScores.root(SortedSets.indexedSet(Records.pointer(record)));
    }

    private static int leaves(long node) {
        if (ScoreNode.isLeaf(node)) {
            return 1;
        }
        int leaves = 0;
        for (int i = 0; i < ScoreNode.count(node); i++) {
            leaves += leaves(ScoreNode.child(node, i));
        }
        return leaves;
    }

    /** Includes the empty name, bytes above 127, and names that start with another. */
    private static Slice name(int number) {
        return Slice.of(number == 0 ? "" : (number % 3 == 0 ? "é" : "a long prefix ") + number);
    }
}
