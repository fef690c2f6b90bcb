package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import java.util.random.RandomGenerator;

/**
 * A multiply-and-fold hash under random secrets. Every input word is masked by a secret before it is multiplied, so a
 * client cannot choose keys that collide without knowing them.
 */
final class KeyedHash {
    private final long wordSecret;
    private final long lengthSecret;

    KeyedHash(RandomGenerator random) {
        wordSecret = random.nextLong();
        lengthSecret = random.nextLong();
    }

    long hash(Slice key, long salt) {
        byte[] array = key.array();
        int from = key.offset();
        int length = key.length();
        int to = from + length;
        long state = salt;
        long first = 0;
        long second = 0;
        if (length >= 8) {
            for (int at = from; to - at > 16; at += 16) {
                state = fold(Memory.getLong(array, at) ^ wordSecret, Memory.getLong(array, at + 8) ^ state);
            }
            first = Memory.getLong(array, Math.max(from, to - 16));
            second = Memory.getLong(array, to - 8);
        } else if (length >= 4) {
            first = Memory.getInt(array, from);
            second = Memory.getInt(array, to - 4);
        } else if (length > 0) {
            first = (array[from] & 0xffL) << 16 | (array[from + length / 2] & 0xffL) << 8 | (array[to - 1] & 0xffL);
        }
        return fold(fold(first ^ wordSecret, second ^ state), lengthSecret ^ length) * 0x9e3779b97f4a7c15L;
    }

    private static long fold(long a, long b) {
        return a * b ^ Math.unsignedMultiplyHigh(a, b);
    }
}
