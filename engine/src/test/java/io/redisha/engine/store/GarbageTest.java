package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GarbageTest {
    private static final Slice KEY = Slice.of("key");
    private static final int MEBIBYTE = 1024 * 1024;

    private final Keyspace keyspace = new Keyspace(1, new Random(1));
    private final Database database = keyspace.database(0);
    private final Garbage garbage = keyspace.garbage();
    private final Elements elements = new Elements(keyspace);
    private final long emptyBytes = keyspace.usedBytes();

    @AfterEach
    void everyByteComesBack() {
        try (keyspace) {
            database.flush();
            keyspace.reclaimAll();
            assertThat(usedBytes()).isZero();
            assertThat(garbage.pendingCount()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "SET", "HASH", "SORTED_SET"})
    void aLargeCollectionIsGoneAtOnceAndFreedInSmallSteps(ValueType type) {
        long record = elements.fill(KEY, type, 5000);
        long bytes = usedBytes();
        assertThat(keyspace.bytesOf(record, Long.MAX_VALUE)).isEqualTo(bytes);
        assertThat(keyspace.bytesOf(record, 5)).isBetween(bytes / 2, 2 * bytes);

        database.delete(KEY);
        assertThat(database.size()).isZero();
        assertFreedInSteps(bytes);
    }

    @Test
    void aHugeStringIsFreedInSmallSteps() {
        database.putString(KEY, Slice.of(""), Records.NO_EXPIRY);
        database.writeString(KEY, 16 * MEBIBYTE, KEY);
        database.delete(KEY);
        assertFreedInSteps(usedBytes());
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "SET", "HASH", "SORTED_SET"})
    void aSmallCollectionIsFreedAtOnce(ValueType type) {
        elements.fill(KEY, type, 100);
        database.delete(KEY);
        assertThat(usedBytes()).isZero();
        assertThat(garbage.freedCount()).isZero();
    }

    @Test
    void aFewHugeElementsAreNotAllFreedAtOnce() {
        long list = database.putCollection(KEY, ValueType.LIST, Records.NO_EXPIRY);
        Slice element = Slice.of("x".repeat(MEBIBYTE));
        for (int i = 0; i < 20; i++) {
            keyspace.lists().addLast(list, element);
        }
        database.delete(KEY);
        assertThat(usedBytes()).isGreaterThan(15L * MEBIBYTE);
    }

    @Test
    void overwritingAndExpiryLeaveALargeValueForLaterToo() {
        elements.fill(KEY, ValueType.SET, 1000);
        database.putString(KEY, KEY, Records.NO_EXPIRY);
        assertThat(garbage.pendingCount()).isOne();
        keyspace.reclaimAll();

        elements.fill(KEY, ValueType.SET, 1000);
        database.setExpiry(KEY, 1);
        keyspace.setTime(2, ExpiryRule.DELETE);
        assertThat(database.find(KEY)).isEqualTo(Records.NONE);
        assertThat(garbage.pendingCount()).isOne();
    }

    @Test
    void aFlushedCollectionIsFreedInSmallStepsToo() {
        elements.fill(KEY, ValueType.HASH, 5000);
        database.flush();
        assertFreedInSteps(usedBytes());
    }

    @Test
    void garbageDoesNotPileUpWhenNothingElseGetsATurn() {
        elements.fill(KEY, ValueType.SET, 1000);
        long one = usedBytes();
        for (int i = 0; i < 10; i++) {
            elements.fill(KEY, ValueType.SET, 1000);
        }
        assertThat(usedBytes()).isLessThan(3 * one);

        Slice huge = Slice.of("x".repeat(5 * MEBIBYTE));
        for (int i = 0; i < 10; i++) {
            database.putString(KEY, huge, Records.NO_EXPIRY);
        }
        assertThat(usedBytes()).isLessThan(3L * huge.length());
    }

    private void assertFreedInSteps(long bytes) {
        assertThat(garbage.pendingCount()).isOne();
        for (long before = usedBytes(); keyspace.reclaim(); before = usedBytes()) {
            assertThat(before - usedBytes()).isLessThan(bytes / 3);
        }
        assertThat(usedBytes()).isZero();
        assertThat(garbage.freedCount()).isOne();
    }

    private long usedBytes() {
        return keyspace.usedBytes() - emptyBytes;
    }
}
