package io.redisha.engine.bytes;

import static io.redisha.engine.bytes.LittleEndian.SHORTS;

/** Decimal integers in Redis' strict form: no plus sign, no leading zero, no space. */
public final class Longs {
    public static final int MAX_LENGTH = 20;

    private static final NumberFormatException INVALID = new NumberFormatException("not a 64-bit decimal integer");
    private static final long[] POWERS_OF_TEN = new long[MAX_LENGTH - 1];

    /** The two digits of each number below 100. */
    private static final short[] PAIRS = new short[100];

    static {
        for (int i = 0; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = Math.powExact(10L, i);
        }
        for (int i = 0; i < PAIRS.length; i++) {
            PAIRS[i] = (short) (('0' + i / 10) | ('0' + i % 10) << Byte.SIZE);
        }
    }

    private Longs() {}

    public static long parse(Slice text) {
        return parse(text.array(), text.offset(), text.offset() + text.length());
    }

    /** @throws NumberFormatException one shared instance, so that a refusal allocates nothing */
    public static long parse(byte[] array, int from, int to) {
        boolean negative = from < to && array[from] == '-';
        int first = negative ? from + 1 : from;
        if (first == to || to - first >= MAX_LENGTH || (array[first] == '0' && to - from > 1)) {
            throw INVALID;
        }
        long magnitude = 0;
        for (int i = first; i < to; i++) {
            int digit = array[i] - '0';
            if (digit < 0 || digit > 9) {
                throw INVALID;
            }
            magnitude = magnitude * 10 + digit;
        }
        // Nineteen digits fit in 64 unsigned bits, so the sign bit is the only overflow.
        if (magnitude < 0 && !(negative && magnitude == Long.MIN_VALUE)) {
            throw INVALID;
        }
        return negative ? -magnitude : magnitude;
    }

    /** Writes at most {@link #MAX_LENGTH} bytes and returns the position after them. */
    public static int write(long value, byte[] array, int position) {
        if (value >= 0 && value < 10) {
            array[position] = (byte) ('0' + value);
            return position + 1;
        }
        if (value >= 0 && value < 100) {
            SHORTS.set(array, position, PAIRS[(int) value]);
            return position + 2;
        }
        int first = position;
        if (value < 0) {
            array[first++] = '-';
        }
        // Negative numbers reach one further than positive ones.
        long rest = value < 0 ? value : -value;
        int end = first + digitsOf(rest);
        int at = end;
        for (; rest <= -10; rest /= 100) {
            at -= 2;
            SHORTS.set(array, at, PAIRS[(int) -(rest % 100)]);
        }
        if (at > first) {
            array[first] = (byte) ('0' - rest);
        }
        return end;
    }

    private static int digitsOf(long negative) {
        // A bit is worth 1233 / 4096 of a digit, so this is right or one short.
        int fewest = (Long.SIZE - Long.numberOfLeadingZeros(~negative)) * 1233 >>> 12;
        return negative <= -POWERS_OF_TEN[fewest] ? fewest + 1 : fewest;
    }
}
