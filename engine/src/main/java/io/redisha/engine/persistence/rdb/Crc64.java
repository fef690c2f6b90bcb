package io.redisha.engine.persistence.rdb;

import static io.redisha.engine.bytes.LittleEndian.LONGS;

/**
 * CRC-64 with the Jones polynomial, reflected and starting from zero, eight bytes a step. Each step waits for the one
 * before it, so a long run is taken in three lanes, each of which has every third word.
 */
final class Crc64 {
    private static final long REFLECTED_POLYNOMIAL = 0x95AC9329AC4BC9B5L;
    private static final int STRIDE = 3 * Long.BYTES;

    /** At {@code 256 * n + b}: the CRC of the byte b followed by n zeros. */
    private static final long[] TABLE = new long[256 * STRIDE];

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
        if (to - at >= 2 * STRIDE) {
            long second = 0;
            long third = 0;
            for (; at <= to - 2 * STRIDE; at += STRIDE) {
                crc = advance(crc ^ word(bytes, at), STRIDE);
                second = advance(second ^ word(bytes, at + Long.BYTES), STRIDE);
                third = advance(third ^ word(bytes, at + 2 * Long.BYTES), STRIDE);
            }
            crc = advance(crc ^ word(bytes, at), Long.BYTES);
            crc = advance(crc ^ second ^ word(bytes, at + Long.BYTES), Long.BYTES);
            crc = advance(crc ^ third ^ word(bytes, at + 2 * Long.BYTES), Long.BYTES);
            at += STRIDE;
        }
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            crc = advance(crc ^ word(bytes, at), Long.BYTES);
        }
        for (; at < to; at++) {
            crc = (crc >>> Byte.SIZE) ^ TABLE[(int) (crc ^ bytes[at]) & 0xFF];
        }
        return crc;
    }

    private static long word(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    /** The CRC of a word padded with zeros to a length. */
    private static long advance(long word, int length) {
        // Paired, so that each step waits for three XORs in a row and not for seven.
        return ((term(word, 0, length) ^ term(word, 1, length)) ^ (term(word, 2, length) ^ term(word, 3, length)))
                ^ ((term(word, 4, length) ^ term(word, 5, length)) ^ (term(word, 6, length) ^ term(word, 7, length)));
    }

    private static long term(long word, int index, int length) {
        return TABLE[256 * (length - 1 - index) + ((int) (word >>> (Byte.SIZE * index)) & 0xFF)];
    }
}
