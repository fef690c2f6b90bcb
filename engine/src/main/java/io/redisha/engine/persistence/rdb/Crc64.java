package io.redisha.engine.persistence.rdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** CRC-64 with the Jones polynomial, reflected and starting from zero, eight bytes a step. */
final class Crc64 {
    private static final long REFLECTED_POLYNOMIAL = 0x95AC9329AC4BC9B5L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** At {@code 256 * n + b}: the CRC of the byte b followed by n zeros. */
    private static final long[] TABLE = new long[256 * Long.BYTES];

    static {
        for (int i = 0; i < TABLE.length; i++) {
            long crc = i < 256 ? i : TABLE[i - 256];
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                crc = (crc >>> 1) ^ (-(crc & 1) & REFLECTED_POLYNOMIAL);
            }
            TABLE[i] = crc;
        }
    }

    private Crc64() {}

    static long update(long crcSoFar, byte[] bytes, int from, int to) {
        long crc = crcSoFar;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = crc ^ (long) WORDS.get(bytes, at);
            // Paired, so that each step waits for three XORs in a row and not for seven.
            crc = ((term(word, 0) ^ term(word, 1)) ^ (term(word, 2) ^ term(word, 3)))
                    ^ ((term(word, 4) ^ term(word, 5)) ^ (term(word, 6) ^ term(word, 7)));
        }
        for (; at < to; at++) {
            crc = (crc >>> Byte.SIZE) ^ TABLE[(int) (crc ^ bytes[at]) & 0xFF];
        }
        return crc;
    }

    private static long term(long word, int index) {
        return TABLE[256 * (Long.BYTES - 1 - index) + ((int) (word >>> (Byte.SIZE * index)) & 0xFF)];
    }
}
