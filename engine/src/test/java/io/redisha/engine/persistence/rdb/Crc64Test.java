package io.redisha.engine.persistence.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class Crc64Test {
    @Test
    void givesRedisCheckValue() {
        assertThat(Crc64.update(0, Hex.bytes("'123456789'"), 0, 9)).isEqualTo(0xE9C6D914C4B8D9CAL);
    }

    @Test
    void doesNotDependOnWhereTheBytesAreSplit() {
        byte[] bytes = new byte[100];
        new Random(1).nextBytes(bytes);
        long whole = Crc64.update(0, bytes, 0, bytes.length);
        for (int split = 0; split <= bytes.length; split++) {
            assertThat(Crc64.update(Crc64.update(0, bytes, 0, split), bytes, split, bytes.length))
                    .isEqualTo(whole);
        }
    }
}
