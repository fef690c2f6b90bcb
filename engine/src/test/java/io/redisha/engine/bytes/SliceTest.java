package io.redisha.engine.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class SliceTest {
    @Test
    void theStartHasOnlyItsOwnBytesAndOnlyAsciiCapitalsLowered() {
        Random random = new Random(1);
        byte[] array = new byte[14];
        for (int round = 0; round < 20_000; round++) {
            random.nextBytes(array);
            int offset = random.nextInt(array.length);
            int length = random.nextInt(array.length - offset + 1);
            long expected = 0;
            for (int i = 0; i < Math.min(length, Long.BYTES); i++) {
                expected |= (long) Ascii.lowerCase(array[offset + i] & 0xff) << (Byte.SIZE * i);
            }
            assertThat(new Slice().set(array, offset, length).lowerCaseStart()).isEqualTo(expected);
        }
    }
}
