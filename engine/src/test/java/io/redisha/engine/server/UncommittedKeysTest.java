package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UncommittedKeysTest {
    private final UncommittedKeys keys = new UncommittedKeys();

    @Test
    void agreesWithAMapThoughKeysShareSlots() {
        Random random = new Random(1);
        Map<Long, Long> model = new HashMap<>();
        long committed = 0;
        keys.start();
        for (long offset = 1; offset <= 20_000; offset++) {
            for (int left = random.nextInt(4); left > 0; left--) {
                long hash = hash(random);
                assertThat(keys.add(hash)).isTrue();
                model.put(hash, offset);
            }
            keys.setOffset(offset);
            if (random.nextInt(500) == 0) {
                committed = random.nextLong(committed, offset + 1);
                keys.onCommitted(committed);
            }
            long hash = hash(random);
            long last = model.getOrDefault(hash, 0L);
            assertThat(keys.lastWriteTo(hash)).isEqualTo(last > committed ? last : 0);
        }
    }

    @Test
    void asksWritesToWaitLongBeforeItIsFull() {
        keys.start();
        int added = 0;
        while (!keys.isCrowded()) {
            assertThat(keys.add(added++)).isTrue();
        }
        int spare = 0;
        while (keys.add(added + spare)) {
            spare++;
        }
        assertThat(spare).isGreaterThan(added / 2);

        keys.setOffset(1);
        keys.onCommitted(1);
        assertThat(keys.isCrowded()).isFalse();
    }

    private static long hash(Random random) {
        return (long) random.nextInt(8) << 60 | random.nextInt(100);
    }
}
