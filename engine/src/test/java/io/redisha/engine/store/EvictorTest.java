package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class EvictorTest {
    private static final long FAR = Long.MAX_VALUE / 2;

    private final Keyspace keyspace = new Keyspace(3, new Random(1));
    private final List<String> evicted = new ArrayList<>();
    private final Evictor evictor = new Evictor(keyspace, (_, key) -> evicted.add(key.toString()));

    @AfterEach
    void close() {
        keyspace.close();
    }

    @ParameterizedTest
    @EnumSource
    void aPolicyTakesEveryKeyThatItMayAndNoOther(EvictionPolicy policy) {
        use(policy);
        IntStream.range(0, 600).forEach(i -> put(i % 3, "k" + i, i % 2 == 0 ? FAR : Records.NO_EXPIRY));
        while (evictor.evictOne()) {
            pass(1);
        }
        int step = policy.takesAllKeys() ? 1 : 2;
        assertThat(evicted)
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, policy == EvictionPolicy.NOEVICTION ? 0 : 600)
                        .filter(i -> i % step == 0)
                        .mapToObj(i -> "k" + i)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "ALLKEYS_LRU, 99, 100",
        "VOLATILE_LRU, 99, 100",
        "ALLKEYS_LFU, 99, 100",
        "VOLATILE_LFU, 99, 100",
        "ALLKEYS_RANDOM, 0, 10"
    })
    void hotKeysSurviveAStreamOfColdOnes(EvictionPolicy policy, int least, int most) {
        use(policy);
        IntStream.range(0, 100).forEach(i -> put(0, "hot" + i, FAR));
        for (int i = 0; i < 6000; i++) {
            pass(2);
            keyspace.database(0).find(Slice.of("hot" + i % 100));
            put(i % 2, "cold" + i, FAR);
            if (i >= 900) {
                evictor.evictOne();
            }
        }
        assertThat(100 - countEvicted("hot")).isBetween(least, most);
    }

    @Test
    void frequentKeysSurviveAScanThatIsMoreRecent() {
        use(EvictionPolicy.ALLKEYS_LFU);
        for (int i = 0; i < 1000; i++) {
            put(0, "hot" + i % 100, FAR);
        }
        for (int i = 0; i < 4000; i++) {
            pass(2);
            put(0, "cold" + i, FAR);
            if (i >= 900) {
                evictor.evictOne();
            }
        }
        assertThat(countEvicted("hot")).isLessThan(2);
    }

    @Test
    void theKeysThatExpireSoonestGoFirst() {
        use(EvictionPolicy.VOLATILE_TTL);
        IntStream.range(0, 1000).forEach(i -> put(i % 3, (i < 500 ? "soon" : "late") + i, FAR + i));
        IntStream.range(0, 250).forEach(_ -> evictor.evictOne());
        assertThat(countEvicted("soon")).isGreaterThan(245);
    }

    @Test
    void aSmallDatabaseLosesOnlyItsShare() {
        use(EvictionPolicy.ALLKEYS_RANDOM);
        IntStream.range(0, 1000).forEach(i -> put(i < 100 ? 2 : 0, "k" + i, FAR));
        IntStream.range(0, 500).forEach(_ -> evictor.evictOne());
        assertThat(keyspace.database(2).size()).isBetween(35L, 65L);
    }

    @Test
    void candidatesThatHaveGoneMeanwhileAreNotRead() {
        use(EvictionPolicy.ALLKEYS_LRU);
        Random random = new Random(2);
        for (int i = 0; i < 3000; i++) {
            pass(10);
            Database database = keyspace.database(random.nextInt(3));
            switch (random.nextInt(40)) {
                case 0 -> database.flush();
                case 1 -> database.swapWith(keyspace.database(0));
                case 2, 3, 4 -> keyspace.reclaim();
                case 5, 6, 7, 8, 9 -> evictor.evictOne();
                case 10, 11, 12, 13, 14 -> database.delete(Slice.of("k" + random.nextInt(30)));
                default -> put(database.id(), "k" + random.nextInt(30), random.nextBoolean() ? FAR : Records.NO_EXPIRY);
            }
        }
        assertThat(evicted).hasSizeGreaterThan(300).allMatch(key -> key.matches("k\\d\\d?"));
    }

    private void use(EvictionPolicy policy) {
        keyspace.setTime(1_800_000_000_000L, ExpiryRule.DELETE);
        keyspace.usage().configure(policy.measure(), 10, Duration.ofMinutes(1));
        evictor.configure(policy, 5);
    }

    private void put(int database, String key, long expiry) {
        keyspace.database(database).putString(Slice.of(key), Slice.of("value"), expiry);
    }

    private void pass(long millis) {
        keyspace.setTime(keyspace.nowMillis() + millis, ExpiryRule.DELETE);
    }

    private int countEvicted(String prefix) {
        return (int) evicted.stream().filter(key -> key.startsWith(prefix)).count();
    }
}
