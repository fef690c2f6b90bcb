package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.redisha.engine.store.KeyspaceModel.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    @ParameterizedTest
    @CsvSource({"1, 5, 200", "2, 300, 20", "3, 5000, 2"})
    void holdsTheStateAtItsStartWhateverChangesMeanwhile(long seed, int keyCount, int rounds) {
        try (KeyspaceModel model = new KeyspaceModel(seed)) {
            Random random = new Random(seed);
            for (int round = 0; round < rounds; round++) {
                change(model, keyCount, keyCount);
                assertSnapshotIsExact(model, keyCount, random);
            }
            model.assertAgrees();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 1", "3, 1000"})
    void abandoningOneLeavesTheNextCorrect(long seed, int reclaimSteps) {
        try (KeyspaceModel model = new KeyspaceModel(seed)) {
            Random random = new Random(seed);
            for (int round = 0; round < 5; round++) {
                change(model, 600, 1200);
                Handles delivered = new Handles();
                Snapshot abandoned = model.keyspace.beginSnapshot((database, record) -> delivered.add(record));
                abandoned.advance();
                change(model, 600, 200);
                assertThat(abandoned.isComplete()).isFalse();
                abandoned.abandon();
                delivered.clear();
                change(model, 600, 200);
                model.flushOrSwap();
                for (int step = 0; step < reclaimSteps; step++) {
                    model.keyspace.reclaim();
                }

                assertSnapshotIsExact(model, 600, random);
                assertThat(delivered.size()).isZero();
            }
        }
    }

    @Test
    void keepsKeysThatExpireWhileItRuns() {
        try (KeyspaceModel model = new KeyspaceModel(1)) {
            change(model, 500, 500);
            Recorder recorder = new Recorder();
            Snapshot snapshot = model.keyspace.beginSnapshot(recorder);
            model.keyspace.setTime(Long.MAX_VALUE, ExpiryRule.DELETE);
            while (!snapshot.isComplete()) {
                model.keyspace.databases().forEach(model.keyspace::expireSome);
                snapshot.advance();
            }
            assertThat(model.keyspace.database(1).expiringSize()).isZero();
            assertThat(recorder.databases).isEqualTo(model.expected());
        }
    }

    @Test
    void onlyOneRunsAtATime() {
        try (KeyspaceModel model = new KeyspaceModel(1)) {
            model.put(0, "key");
            Snapshot running = model.keyspace.beginSnapshot(new Recorder());
            assertThatIllegalStateException().isThrownBy(() -> model.keyspace.beginSnapshot(new Recorder()));
            running.abandon();
        }
    }

    private static void assertSnapshotIsExact(KeyspaceModel model, int keyCount, Random random) {
        List<Map<String, Entry>> atStart = model.expected();
        Recorder recorder = new Recorder();
        Snapshot snapshot = model.keyspace.beginSnapshot(recorder);
        while (!snapshot.isComplete()) {
            // Twice the keys, so that tables grow and split under the walk.
            change(model, 2 * keyCount, random.nextInt(Math.min(4 * keyCount, 300)));
            if (random.nextInt(5 + keyCount / 100) == 0) {
                model.flushOrSwap();
            }
            model.keyspace.reclaim();
            snapshot.advance();
        }
        assertThat(recorder.databases).isEqualTo(atStart);
    }

    private static void change(KeyspaceModel model, int keyCount, int changes) {
        for (int i = 0; i < changes; i++) {
            model.changeAnyKey(keyCount);
        }
    }

    private static final class Recorder implements Snapshot.Sink {
        final List<Map<String, Entry>> databases = List.of(new HashMap<>(), new HashMap<>());

        @Override
        public void accept(int database, long record) {
            assertThat(databases.get(database).put(KeyspaceModel.keyOf(record), Entry.of(record)))
                    .as("an earlier delivery of the same key")
                    .isNull();
        }
    }
}
