package io.redisha.engine.bytes;

/** Decimal integers in Redis' strict form: no plus sign, no leading zero, no space. */
public final class Longs {
    public static final int MAX_LENGTH = 20;

    private static final NumberFormatException INVALID = new NumberFormatException("not a 64-bit decimal integer");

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
            array[position] = (byte) ('0' + (int) value / 10);
            array[position + 1] = (byte) ('0' + (int) value % 10);
            return position + 2;
        }
        int first = position;
        if (value < 0) {
            array[first++] = '-';
        }
        // Negative numbers reach one further than positive ones.
        long rest = value < 0 ? value : -value;
        int end = first + 1;
        for (long limit = -10; end - first < MAX_LENGTH - 1 && rest <= limit; limit *= 10) {
            end++;
        }
        for (int i = end - 1; i >= first; i--) {
            array[i] = (byte) ('0' - rest % 10);
            rest /= 10;
        }
        return end;
    }
}
