package io.redisha.engine.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.persistence.rdb.Contents;
import io.redisha.engine.persistence.rdb.RdbWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Export;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.ValueType;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Values that are too large for one step, changed by real commands while they are saved. */
class SnapshotUnderWritesTest {
    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("redisha.snapshotSeeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aSnapshotHoldsTheDataOfItsInstant(long seed) {
        Random random = new Random(seed);
        try (CommandRunner runner = new CommandRunner()) {
            Keyspace keyspace = runner.keyspace;
            long emptyBytes = keyspace.usedBytes();
            LargeValues values = new LargeValues(runner, random);
            for (int round = 0; round < 3; round++) {
                values.fillMissing();
                if (random.nextBoolean()) {
                    Saving abandoned = new Saving(keyspace);
                    churn(abandoned, values, random, random.nextInt(60));
                    abandoned.export.abandon();
                    int written = abandoned.file.size();
                    churn(abandoned, values, random, 3);
                    assertThat(abandoned.file.size()).isEqualTo(written);
                }
                // This is a snapshot too, so a mark that the last one left would lose a key, or below an entry.
                Map<?, ?> atStart = Contents.of(keyspace);
                Saving saving = new Saving(keyspace);
                churn(saving, values, random, Integer.MAX_VALUE);
                saving.assertHolds(atStart);
            }
            keyspace.databases().forEach(Database::flush);
            keyspace.reclaimAll();
            assertThat(keyspace.usedBytes()).as("bytes in use after a flush").isEqualTo(emptyBytes);
        }
    }

    @ParameterizedTest
    @EnumSource
    void neitherAStepNorAWriteHandlesMuchOfALargeValue(ValueType type) {
        try (CommandRunner runner = new CommandRunner()) {
            LargeValues values = new LargeValues(runner, new Random(1));
            values.fill(type, 1000, 2000);
            Saving saving = new Saving(runner.keyspace);
            while (!saving.export.isComplete()) {
                long before = saving.file.size() + saving.export.keptBytes();
                values.changeOneElement(type);
                saving.export.advance();
                assertThat(saving.file.size() + saving.export.keptBytes() - before)
                        .isLessThan(200_000);
            }
            assertThat(saving.file.size()).isGreaterThan(1_500_000);
        }
    }

    @Test
    void aDeletedValueThatIsStillToBeSavedNoLongerCountsTowardsMaxmemory() {
        try (CommandRunner runner = new CommandRunner()) {
            runner.run("SETRANGE large 10000000 x");
            Map<?, ?> atStart = Contents.of(runner.keyspace);
            Saving saving = new Saving(runner.keyspace);
            runner.run("DEL large");

            assertThat(runner.keyspace.usedBytes()).isLessThan(100_000);
            assertThat(saving.export.keptBytes()).isGreaterThan(10_000_000);
            assertThat(saving.export.isInDebt()).isTrue();
            while (!saving.export.isComplete()) {
                saving.export.advance();
            }
            saving.assertHolds(atStart);
        }
    }

    @Test
    void smallKeysGoFirstSoThatTheirChangesKeepNothing() {
        try (CommandRunner runner = new CommandRunner()) {
            runner.run("SETRANGE large 2000000 x");
            for (int i = 0; i < 1000; i++) {
                runner.run("SET small" + i + " old");
            }
            Saving saving = new Saving(runner.keyspace);
            while (saving.file.size() == 0) {
                saving.export.advance();
            }
            long kept = saving.export.keptBytes();
            for (int i = 0; i < 1000; i++) {
                runner.run("SET small" + i + " new");
            }

            assertThat(saving.export.isComplete()).isFalse();
            assertThat(saving.export.keptBytes()).isEqualTo(kept);
        }
    }

    private static void churn(Saving saving, LargeValues values, Random random, int steps) {
        int pace = 1 << random.nextInt(1, 6);
        for (int step = 0; step < steps && !saving.export.isComplete(); step++) {
            saving.full = random.nextInt(4) == 0;
            for (int left = random.nextInt(pace); left > 0; left--) {
                values.changeAnything();
            }
            saving.keyspace.garbage().freeBriefly();
            saving.keyspace.compaction().request();
            saving.keyspace.compaction().advance();
            saving.export.advance();
        }
    }

    private static final class Saving implements Export.Outlet {
        final ByteArrayOutputStream file = new ByteArrayOutputStream();
        final Keyspace keyspace;
        final RdbWriter writer;
        final Export export;
        boolean full;

        Saving(Keyspace keyspace) {
            this.keyspace = keyspace;
            writer = new RdbWriter(keyspace, this);
            export = writer.begin(Map.of());
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            file.write(bytes, offset, length);
        }

        @Override
        public boolean isFull() {
            return full;
        }

        /** By key, as a failure that printed the values would run to megabytes. */
        void assertHolds(Map<?, ?> expected) {
            writer.finish();
            Map<?, ?> loaded = Contents.load(file.toByteArray(), () -> 50_000);
            assertThat(loaded.keySet()).isEqualTo(expected.keySet());
            assertThat(expected.keySet().stream()
                            .filter(key -> !expected.get(key).equals(loaded.get(key))))
                    .as("keys that differ")
                    .isEmpty();
        }
    }
}
