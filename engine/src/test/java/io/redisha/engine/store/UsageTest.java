package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Usage.Measure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    private static final Slice KEY = Slice.of("key");
    private static final Slice VALUE = Slice.of("value");
    private static final long START_MILLIS = 1_800_000_000_000L;

    private final Keyspace keyspace = new Keyspace(1, new Random(1));
    private final Database database = keyspace.database(0);
    private final Usage usage = keyspace.usage();

    @BeforeEach
    void storeAKey() {
        keyspace.setTime(START_MILLIS, ExpiryRule.DELETE);
        database.putString(KEY, VALUE, Records.NO_EXPIRY);
    }

    @AfterEach
    void close() {
        keyspace.close();
    }

    @Test
    void onlyLookupsThatTouchEndTheIdleTime() {
        pass(Duration.ofDays(100));
        database.peek(KEY);
        keyspace.setTouching(false);
        database.find(KEY);
        database.putString(KEY, Slice.of("a longer value"), Records.NO_EXPIRY);
        assertThat(idle(KEY)).isEqualTo(Duration.ofDays(100));
        database.touch(KEY);
        assertThat(idle(KEY)).isZero();

        keyspace.setTouching(true);
        pass(Duration.ofSeconds(8));
        database.find(KEY);
        assertThat(idle(KEY)).isZero();
    }

    @Test
    void aClockThatIsSetBackMakesNoKeyLookOld() {
        pass(Duration.ofHours(-2));
        assertThat(idle(KEY)).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 65_534, 65_535, 65_536, 200_000})
    void aKeyOfAnyLengthKeepsItsUsageWhenItsRecordMoves(int length) {
        Slice key = Slice.of("k".repeat(length));
        pass(Duration.ofSeconds(8));
        database.move(KEY, database, key);
        database.setExpiry(key, Long.MAX_VALUE);
        database.writeString(key, 2000, VALUE);

        long record = database.peek(key);
        assertThat(idle(key)).isEqualTo(Duration.ofSeconds(8));
        assertThat(Records.key(record, new Span()).length()).isEqualTo(length);
        assertThat(Records.value(record, new Span()).length()).isEqualTo(2005);
        assertThat(Records.expiry(record)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aFrequencyRisesWithTheLogarithmOfTheUsesAndOutlivesTheValue() {
        usage.configure(Measure.FREQUENCY, 10, Duration.ZERO);
        assertThat(frequency()).isEqualTo(5);
        for (int i = 0; i < 1000; i++) {
            database.find(KEY);
        }
        database.putString(KEY, Slice.of("a longer value"), Records.NO_EXPIRY);
        pass(Duration.ofDays(1));
        assertThat(frequency()).isBetween(14, 24);
    }

    @Test
    void aFrequencyStopsAtItsHighestValue() {
        usage.configure(Measure.FREQUENCY, 0, Duration.ZERO);
        for (int i = 0; i < 300; i++) {
            database.find(KEY);
        }
        assertThat(frequency()).isEqualTo(Usage.MAX_FREQUENCY);
    }

    @Test
    void aFrequencyFallsByOneInEachPeriodHoweverOftenTheKeyIsUsed() {
        usage.configure(Measure.FREQUENCY, Integer.MAX_VALUE, Duration.ofMinutes(1));
        pass(Duration.ofSeconds(30));
        usage.setFrequency(database.peek(KEY), 100);
        for (int i = 0; i < 6000; i++) {
            pass(Duration.ofMillis(100));
            database.find(KEY);
        }
        assertThat(frequency()).isEqualTo(90);
        pass(Duration.ofDays(1));
        assertThat(frequency()).isZero();
    }

    @Test
    void readsAreCountedAndListenersHearOfMissesAndNewKeys() {
        List<String> heard = new ArrayList<>();
        keyspace.setKeyListener(new Keyspace.KeyListener() {
            @Override
            public void onMissed(Database database, Slice key) {
                heard.add("missed " + key);
            }

            @Override
            public void onCreated(Database database, Slice key) {
                heard.add("new " + key);
            }
        });
        keyspace.setExpiryListener((_, key) -> heard.add("expired " + key));
        Slice other = Slice.of("other");
        database.find(KEY);
        database.find(other);
        database.findForWrite(other);
        database.peekQuietly(other);
        database.putString(KEY, other, START_MILLIS);
        pass(Duration.ofMillis(1));
        database.putString(KEY, VALUE, Records.NO_EXPIRY);

        assertThat(heard).containsExactly("missed other", "expired key", "new key");
        assertThat(List.of(keyspace.hitCount(), keyspace.missCount())).containsExactly(1L, 1L);
    }

    private void pass(Duration time) {
        keyspace.setTime(keyspace.nowMillis() + time.toMillis(), ExpiryRule.DELETE);
    }

    private Duration idle(Slice key) {
        return Duration.ofMillis(usage.idleMillis(database.peekQuietly(key)));
    }

    private int frequency() {
        return usage.frequency(database.peekQuietly(KEY));
    }
}
