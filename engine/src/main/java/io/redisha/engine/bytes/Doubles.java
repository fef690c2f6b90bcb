package io.redisha.engine.bytes;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Arrays;

/** Floating-point numbers as Redis 7.2 reads and prints them: C's {@code strtod} syntax in, short decimals out. */
public final class Doubles {
    /** The room that {@link #write} needs. */
    public static final int MAX_LENGTH = 32;

    private static final double LARGEST_PLAIN_INTEGER = 0x1p62;

    @SuppressWarnings("StaticAssignmentOfThrowable") // Callers always catch it, so its trace is never shown.
    private static final NumberFormatException INVALID = new NumberFormatException("not a floating-point number");

    private Doubles() {}

    /**
     * Reads a score. The result may be infinite but is never NaN.
     *
     * @throws NumberFormatException also for a number that is too large for a double, or so small that it would be zero
     */
    public static double parse(Slice text) {
        return parse(text.array(), text.offset(), text.offset() + text.length(), true);
    }

    /**
     * Reads the end of a range, where Redis takes more: leading space, nothing at all for zero, numbers out of range,
     * and anything after a zero byte.
     */
    public static double parseLeniently(Slice text, int skipped) {
        byte[] array = text.array();
        int from = text.offset() + skipped;
        int to = from;
        while (to < text.offset() + text.length() && array[to] != 0) {
            to++;
        }
        if (from == to) {
            return 0;
        }
        while (from < to && Ascii.isSpace(array[from])) {
            from++;
        }
        return parse(array, from, to, false);
    }

    private static double parse(byte[] array, int from, int to, boolean checkRange) {
        boolean negative = from < to && array[from] == '-';
        int first = negative || (from < to && array[from] == '+') ? from + 1 : from;
        double magnitude;
        if (spells(array, first, to, "inf") || spells(array, first, to, "infinity")) {
            magnitude = Double.POSITIVE_INFINITY;
        } else {
            boolean hex = to - first > 2 && spells(array, first, first + 2, "0x");
            magnitude = hex ? parseHex(array, first, to) : parseDigits(array, first, to);
            if (checkRange && (Double.isInfinite(magnitude) || (magnitude == 0 && !isZero(array, first, to, hex)))) {
                throw INVALID;
            }
        }
        return negative ? -magnitude : magnitude;
    }

    /** Java's syntax is C's, but for the spaces, words and type suffixes that it also takes. */
    private static double parseDigits(byte[] array, int from, int to) {
        if (from == to || !isDigitOrPoint(array[from]) || !isDigitOrPoint(array[to - 1])) {
            throw INVALID;
        }
        return JavaDoubleParser.parseDouble(array, from, to - from);
    }

    /** Java needs the exponent that C lets one leave out. */
    private static double parseHex(byte[] array, int from, int to) {
        for (int i = from; i < to; i++) {
            if (Ascii.lowerCase(array[i]) == 'p') {
                return parseDigits(array, from, to);
            }
        }
        byte[] completed = new byte[to - from + 2];
        System.arraycopy(array, from, completed, 0, to - from);
        return parseDigits(completed, 0, append("p0", completed, to - from));
    }

    private static boolean isZero(byte[] array, int from, int to, boolean hex) {
        int at = hex ? from + 2 : from;
        while (at < to && (array[at] == '0' || array[at] == '.')) {
            at++;
        }
        return at == to || Ascii.lowerCase(array[at]) == (hex ? 'p' : 'e');
    }

    private static boolean isDigitOrPoint(byte ascii) {
        return Ascii.isDigit(ascii) || ascii == '.';
    }

    private static boolean spells(byte[] array, int from, int to, String word) {
        boolean same = to - from == word.length();
        for (int i = 0; same && i < word.length(); i++) {
            same = Ascii.lowerCase(array[from + i]) == word.charAt(i);
        }
        return same;
    }

    /** Writes a number that is not NaN, and returns the position after it. */
    public static int write(double value, byte[] array, int position) {
        int at = Double.doubleToRawLongBits(value) < 0 ? append("-", array, position) : position;
        double magnitude = Math.abs(value);
        long whole = (long) magnitude;
        if (magnitude <= LARGEST_PLAIN_INTEGER && (double) whole == magnitude) {
            return Longs.write(whole, array, at);
        }
        return Double.isInfinite(magnitude) ? append("inf", array, at) : Grisu.write(magnitude, array, at);
    }

    /** Writes digits times a power of ten, with an exponent only where Redis has one. */
    static int writeDecimal(long digits, int power, byte[] array, int position) {
        int end = Longs.write(digits, array, position);
        int beforePoint = end - position + power;
        int exponent = beforePoint - 1;
        if (power >= 0 && power <= 7) {
            return insert('0', power, array, end, end);
        }
        if (power < 0 && (power >= -6 || Math.abs(exponent) <= 3)) {
            end = insert('0', Math.max(0, 1 - beforePoint), array, position, end);
            return insert('.', 1, array, end + power, end);
        }
        if (digits >= 10) {
            end = insert('.', 1, array, position + 1, end);
        }
        return Longs.write(exponent, array, append(exponent < 0 ? "e" : "e+", array, end));
    }

    private static int insert(char ascii, int copies, byte[] array, int at, int end) {
        System.arraycopy(array, at, array, at + copies, end - at);
        Arrays.fill(array, at, at + copies, (byte) ascii);
        return end + copies;
    }

    private static int append(String ascii, byte[] array, int position) {
        for (int i = 0; i < ascii.length(); i++) {
            array[position + i] = (byte) ascii.charAt(i);
        }
        return position + ascii.length();
    }
}
