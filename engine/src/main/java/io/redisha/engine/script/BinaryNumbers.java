package io.redisha.engine.script;

/** Reads the numbers that {@code struct} and {@code cmsgpack} unpack. */
final class BinaryNumbers {
    private BinaryNumbers() {}

    /** Of more than eight bytes, the low eight. */
    static long readBits(byte[] data, int at, int bytes, boolean bigEndian) {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value = value << Byte.SIZE | (data[bigEndian ? at + i : at + bytes - 1 - i] & 0xff);
        }
        return value;
    }

    static double signed(long bits, int bytes) {
        int unusedBits = Math.max(0, Long.SIZE - Byte.SIZE * bytes);
        return (double) (bits << unusedBits >> unusedBits);
    }

    static double unsigned(long bits) {
        return bits >= 0 ? (double) bits : 2.0 * (double) (bits >>> 1 | (bits & 1));
    }

    /** Lua's values are NaN-boxed, so no NaN but the usual one may get in. */
    static double real(long bits, int bytes) {
        double value = bytes == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        return Double.isNaN(value) ? Double.NaN : value;
    }
}
