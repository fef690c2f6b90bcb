package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExpiryTest {
    private static final Slice KEY = Slice.of("key");
    private static final Slice VALUE = Slice.of("value");
    private static final long EXPIRY = 1000;

    private final Keyspace keyspace = new Keyspace(1, new Random(1));
    private final Database database = keyspace.database(0);
    private final List<String> reported = new ArrayList<>();

    @BeforeEach
    void storeAnExpiringKey() {
        keyspace.setExpiryListener((database, key) -> reported.add(key.toString()));
        database.putString(KEY, VALUE, EXPIRY);
    }

    @AfterEach
    void close() {
        keyspace.close();
    }

    @Test
    void aKeyLivesThroughItsLastMillisecond() {
        keyspace.setTime(EXPIRY, ExpiryRule.DELETE);
        assertThat(database.find(KEY)).isNotEqualTo(Records.NONE);
    }

    @Test
    void aMasterDeletesAnExpiredKeyAndReportsItOnce() {
        keyspace.setTime(EXPIRY + 1, ExpiryRule.DELETE);
        assertThat(database.delete(KEY)).isFalse();
        assertThat(database.find(KEY)).isEqualTo(Records.NONE);
        assertThat(reported).containsExactly("key");
        assertThat(database.size()).isZero();
        assertThat(database.expiringSize()).isZero();
    }

    @Test
    void aReplicaHidesAnExpiredKeyFromAllButItsMaster() {
        keyspace.setTime(EXPIRY + 1, ExpiryRule.HIDE);
        assertThat(database.find(KEY)).isEqualTo(Records.NONE);
        assertThat(database.findForWrite(KEY)).isEqualTo(Records.NONE);
        assertThat(database.delete(KEY)).isFalse();
        keyspace.setTime(EXPIRY + 1, ExpiryRule.IGNORE);
        assertThat(database.delete(KEY)).isTrue();
        assertThat(reported).isEmpty();
    }

    @Test
    void activeExpiryFindsEveryExpiredKeyAndNoOther() {
        for (int i = 0; i < 6000; i++) {
            database.putString(Slice.of("k" + i), VALUE, i % 3 == 0 ? Records.NO_EXPIRY : EXPIRY * (i % 3));
        }
        keyspace.setTime(EXPIRY + 1, ExpiryRule.DELETE);
        assertThat(keyspace.expireSome(database)).as("asks for more steps").isTrue();
        for (int step = 0; step < 100; step++) {
            keyspace.expireSome(database);
        }
        assertThat(keyspace.expireSome(database)).as("asks for more steps").isFalse();
        assertThat(reported).hasSize(2001).doesNotHaveDuplicates();
        assertThat(database.size()).isEqualTo(4000);
        assertThat(database.expiringSize()).isEqualTo(2000);
    }

    @ParameterizedTest
    @EnumSource(names = {"HIDE", "IGNORE"})
    void activeExpiryDeletesNothingOnAReplica(ExpiryRule rule) {
        keyspace.setTime(EXPIRY + 1, rule);
        assertThat(keyspace.expireSome(database)).isFalse();
        assertThat(database.size()).isOne();
    }
}
