package io.redisha.engine.store;

import static io.redisha.engine.store.KeyspaceModel.key;
import static io.redisha.engine.store.KeyspaceModel.keyOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
    @ParameterizedTest
    @ValueSource(ints = {3, 40, 8000})
    void behavesAsAMapThroughGrowthAndShrinking(int keyCount) {
        try (KeyspaceModel model = new KeyspaceModel(keyCount)) {
            for (int round = 0; round < 2; round++) {
                for (int step = 0; step < 2000 + 2 * keyCount; step++) {
                    model.changeAnyKey(keyCount);
                }
                model.assertAgrees();
                for (int number = 2; number < keyCount; number++) {
                    model.delete(round, key(number));
                }
                model.assertAgrees();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aScanReturnsEachLastingKeyOnceWhileTheTableGrowsOrShrinks(boolean grows) {
        try (KeyspaceModel model = new KeyspaceModel(1)) {
            int lasting = 300;
            int total = 8000;
            IntStream.range(0, grows ? lasting : total).forEach(number -> model.put(0, key(number)));
            Random random = new Random(2);
            List<String> seen = new ArrayList<>();
            Handles step = new Handles();
            int next = lasting;
            long cursor = 0;
            do {
                step.clear();
                cursor = model.keyspace.database(0).scan(cursor, 1 + random.nextInt(10), step);
                IntStream.range(0, step.size()).forEach(i -> seen.add(keyOf(step.get(i))));
                for (int end = Math.min(total, next + 25); next < end; next++) {
                    if (grows) {
                        model.put(0, key(next));
                    } else {
                        model.delete(0, key(next));
                    }
                }
            } while (cursor != 0);

            assertThat(next).as("changes made during the scan").isEqualTo(total);
            Set<String> distinct = new HashSet<>(seen);
            assertThat(distinct).hasSameSizeAs(seen);
            assertThat(IntStream.range(0, lasting).mapToObj(KeyspaceModel::key)).allMatch(distinct::contains);
        }
    }

    @Test
    void aScanEndsFromACursorThatItNeverGave() {
        try (KeyspaceModel model = new KeyspaceModel(1)) {
            IntStream.range(0, 4000).forEach(number -> model.put(0, key(number)));
            Random random = new Random(2);
            for (int i = 0; i < 500; i++) {
                long cursor = random.nextLong() >> random.nextInt(64);
                long next = model.keyspace.database(0).scan(cursor, 10, new Handles());
                assertThat(next == 0 || Long.compareUnsigned(next, cursor) > 0).isTrue();
            }
        }
    }

    @Test
    void deletingKeysGivesBackTheMemoryOfTheirTable() {
        try (KeyspaceModel model = new KeyspaceModel(1)) {
            long empty = model.keyspace.usedBytes();
            IntStream.range(0, 8000).forEach(number -> model.put(0, key(number)));
            IntStream.range(0, 8000).forEach(number -> model.delete(0, key(number)));
            model.keyspace.reclaimAll();
            assertThat(model.keyspace.usedBytes()).isEqualTo(empty);
        }
    }

    @Test
    void everyKeyIsPickedAtRandomAboutEquallyOften() {
        try (KeyspaceModel model = new KeyspaceModel(1)) {
            IntStream.range(0, 20).forEach(number -> model.put(0, key(number)));
            Map<String, Integer> picks = new HashMap<>();
            for (int i = 0; i < 10_000; i++) {
                picks.merge(keyOf(model.keyspace.database(0).randomRecord()), 1, Integer::sum);
            }
            assertThat(picks.values()).hasSize(20).allMatch(count -> count > 400 && count < 600);
        }
    }

    @Test
    void prefetchingTouchesOnlyLiveMemoryAndRefusesAnEndlessBatch() {
        try (KeyspaceModel model = new KeyspaceModel(1)) {
            IntStream.range(0, 100).forEach(number -> model.put(0, key(2 * number)));
            Prefetcher prefetcher = new Prefetcher();
            int added = 0;
            while (added < 1000 && prefetcher.add(model.keyspace.database(0), Slice.of(key(added)))) {
                added++;
            }
            prefetcher.run(model.keyspace.database(0));
            assertThat(added).isBetween(2, 999);
            model.assertAgrees();
        }
    }
}
