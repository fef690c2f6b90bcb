package io.redisha.engine.command;

import static io.redisha.engine.store.Bitmap.CHUNK_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Strings that end on either side of the edges of words and of chunks. */
class BitCommandsTest {
    private static final int[] LENGTHS = {1, 8, 13, CHUNK_BYTES - 1, CHUNK_BYTES, 2 * CHUNK_BYTES + 9};

    private final Random random = new Random(1);

    @AutoClose
    private final CommandRunner runner = new CommandRunner();

    @Test
    void everyOneInARangeIsCountedOnce() {
        for (int length : LENGTHS) {
            BitSet bits = BitSet.valueOf(store("k", length));
            for (int first = 0; first < Math.min(length, 11); first++) {
                assertThat(runner.run("BITCOUNT k " + first + " -1"))
                        .isEqualTo(":" + bits.get(8 * first, 8 * length).cardinality());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"AND", "OR", "XOR"})
    void theShorterSourceIsPaddedWithZeros(String operator) {
        for (int leftLength : LENGTHS) {
            for (int rightLength : LENGTHS) {
                BitSet expected = BitSet.valueOf(store("left", leftLength));
                BitSet right = BitSet.valueOf(store("right", rightLength));
                switch (operator) {
                    case "AND" -> expected.and(right);
                    case "OR" -> expected.or(right);
                    default -> expected.xor(right);
                }

                runner.run("BITOP " + operator + " right left right");

                assertThat(stored("right"))
                        .isEqualTo(Arrays.copyOf(expected.toByteArray(), Math.max(leftLength, rightLength)));
            }
        }
    }

    private byte[] store(String key, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        runner.keyspace.database(0).putString(Slice.of(key), Slice.of(bytes), Records.NO_EXPIRY);
        return bytes;
    }

    private byte[] stored(String key) {
        return Records.value(runner.keyspace.database(0).find(Slice.of(key)), new Span())
                .toArray();
    }
}
