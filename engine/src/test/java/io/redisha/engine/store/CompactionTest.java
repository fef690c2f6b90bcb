package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.KeyspaceModel.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
    private static final long MEBIBYTE = 1024 * 1024;

    @Test
    void pagesThatDeletionsLeftSparseGoBackToTheSystem() {
        try (Keyspace keyspace = new Keyspace(1, new Random(1))) {
            Database database = keyspace.database(0);
            Slice value = Slice.of("v".repeat(4000));
            IntStream.range(0, 10_000).forEach(i -> database.putString(Slice.of("k" + i), value, Records.NO_EXPIRY));
            IntStream.range(0, 10_000).filter(i -> i % 10 != 0).forEach(i -> database.delete(Slice.of("k" + i)));
            assertThat(keyspace.reservedBytes()).isGreaterThan(38 * MEBIBYTE);

            finish(keyspace);
            assertThat(keyspace.reservedBytes()).isLessThanOrEqualTo(keyspace.usedBytes() + 7 * MEBIBYTE);
            assertThat(IntStream.range(0, 1000).mapToObj(i -> database.find(Slice.of("k" + 10 * i))))
                    .allMatch(record -> Records.value(record, new Span()).contentEquals(value));
        }
    }

    @Test
    void blocksThatCannotMoveCauseNoEndlessPasses() {
        try (Keyspace keyspace = new Keyspace(1, new Random(1))) {
            List<Long> detached = IntStream.range(0, 4000)
                    .mapToObj(_ -> keyspace.createDetached(Slice.of("k".repeat(4000)), ValueType.SET, 1))
                    .toList();
            IntStream.range(0, 4000).filter(i -> i % 10 != 0).forEach(i -> keyspace.free(detached.get(i)));
            assertThat(finish(keyspace)).isBetween(1, 100);
            IntStream.range(0, 400).forEach(i -> keyspace.free(detached.get(10 * i)));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void keysAndARunningSnapshotStayExactWhileRecordsMove(long seed) {
        try (KeyspaceModel model = new KeyspaceModel(seed)) {
            Keyspace keyspace = model.keyspace;
            IntStream.range(0, 5000).forEach(_ -> model.changeAnyKey(3000));
            List<Map<String, Entry>> atStart = model.expected();
            List<Map<String, Entry>> delivered = List.of(new HashMap<>(), new HashMap<>());
            Snapshot snapshot = keyspace.beginSnapshot((database, record) -> assertThat(
                            delivered.get(database).put(KeyspaceModel.keyOf(record), Entry.of(record)))
                    .isNull());
            Random random = new Random(seed);
            moveEverything(keyspace);
            while (keyspace.compaction().advance() || !snapshot.isComplete()) {
                IntStream.range(0, 20).forEach(_ -> model.changeAnyKey(3000));
                if (random.nextInt(40) == 0) {
                    model.flushOrSwap();
                }
                keyspace.reclaim();
                snapshot.advance();
            }
            assertThat(keyspace.compaction().movedCount()).isGreaterThan(500);
            assertThat(delivered).isEqualTo(atStart);
            model.assertAgrees();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "SET", "HASH", "SORTED_SET"})
    void everyBlockOfACollectionMovesWhileItChanges(ValueType type) {
        try (Keyspace keyspace = new Keyspace(1, new Random(1));
                Keyspace undisturbed = new Keyspace(1, new Random(1))) {
            Elements moving = new Elements(keyspace);
            Elements still = new Elements(undisturbed);
            List<Integer> sizes = List.of(5, 30, 100, 5000);
            sizes.forEach(size -> moving.fill(key(size), type, size));
            sizes.forEach(size -> still.fill(key(size), type, size));

            int changes = 0;
            moveEverything(keyspace);
            while (keyspace.compaction().advance()) {
                for (Elements elements : List.of(moving, still)) {
                    elements.add(find(elements, 5000), 5000 + changes);
                    elements.remove(find(elements, 5000), changes);
                }
                changes++;
            }
            assertThat(keyspace.compaction().movedCount()).isGreaterThan(type == ValueType.LIST ? 100 : 4000);
            for (int size : sizes) {
                assertThat(moving.read(find(moving, size))).isEqualTo(still.read(find(still, size)));
            }
            IntStream.range(0, 5000).forEach(i -> moving.remove(find(moving, 5000), 4999 - i));
            assertThat(keyspace.sizeOf(find(moving, 5000))).isEqualTo(type == ValueType.LIST ? 0 : changes);
        }
    }

    @Test
    void aCollectionMayBeReplacedHalfwayThroughItsMove() {
        for (int steps = 1; steps < 40; steps += 6) {
            try (Keyspace keyspace = new Keyspace(1, new Random(1))) {
                Elements elements = new Elements(keyspace);
                elements.fill(key(0), ValueType.SORTED_SET, 1000);
                moveEverything(keyspace);
                IntStream.range(0, steps).forEach(_ -> keyspace.compaction().advance());
                ValueType type = steps % 4 == 1 ? ValueType.LIST : ValueType.SORTED_SET;
                List<String> content = elements.read(elements.fill(key(0), type, 200));
                finish(keyspace);
                assertThat(elements.read(find(elements, 0))).isEqualTo(content);
            }
        }
    }

    /** Starts a pass in which every block has to move. */
    private static void moveEverything(Keyspace keyspace) {
        keyspace.compaction().begin(Integer.MAX_VALUE);
    }

    private static int finish(Keyspace keyspace) {
        int steps = 0;
        while (steps < 100_000 && keyspace.compaction().advance()) {
            steps++;
        }
        return steps;
    }

    private static long find(Elements elements, int size) {
        return elements.keyspace().database(0).findForWrite(key(size));
    }

    private static Slice key(int size) {
        return Slice.of("size" + size);
    }
}
