package io.redisha.engine.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of {@code INCRBYFLOAT} and {@code HINCRBYFLOAT}. Redis computes them in C's {@code long double}, whose 64
 * bits of precision make 0.1 + 0.2 print as 0.3. Java has no such type, so its rounding is done here on integers.
 */
final class Floats {
    static final Value ZERO = new Value(BigInteger.ZERO, 0);

    private static final CommandException NOT_FINITE =
            CommandException.error("increment would produce NaN or Infinity");

    private static final int PRECISION_BITS = 64;
    private static final int OVERFLOW_EXPONENT = 16384;
    private static final int LEAST_EXPONENT = -16445;
    private static final Value INFINITE = new Value(BigInteger.ONE, OVERFLOW_EXPONENT);

    private static final int MAX_TEXT_BYTES = 5 * 1024 - 1;
    private static final int DECIMALS = 17;
    private static final long DECIMAL_SCALE = 100_000_000_000_000_000L;
    private static final int DIGITS_IN_LONG = 15;
    private static final BigInteger[] POWERS_OF_FIVE =
            IntStream.rangeClosed(0, 27).mapToObj(BigInteger.valueOf(5)::pow).toArray(BigInteger[]::new);

    /** No digits that fit in the text can bring a number with such an exponent back into range. */
    private static final int ABSURD_EXPONENT = 40_000;

    private Floats() {}

    /** The number {@code significand * 2^exponent}. */
    record Value(BigInteger significand, int exponent) {
        boolean isInfinite() {
            return significand.abs().bitLength() + exponent > OVERFLOW_EXPONENT;
        }
    }

    /** Reads what C's {@code strtold} does, but for NaN, white space, and numbers too large or small to hold. */
    static Value parse(Bytes bytes, CommandException refusal) {
        Value value = bytes.length() > MAX_TEXT_BYTES ? null : new Reader(bytes.toArray()).number();
        if (value == null) {
            throw refusal;
        }
        return value;
    }

    /**
     * The sum as it is stored and returned: no exponent, up to 17 decimals.
     *
     * @throws CommandException if it is not finite
     */
    static Slice sum(Value a, Value b) {
        int exponent = Math.min(a.exponent, b.exponent);
        BigInteger exact =
                a.significand.shiftLeft(a.exponent - exponent).add(b.significand.shiftLeft(b.exponent - exponent));
        Value sum = nearest(exact, exponent);
        if (a.isInfinite() || b.isInfinite() || sum.isInfinite()) {
            throw NOT_FINITE;
        }
        return print(sum);
    }

    private static Slice print(Value value) {
        BigInteger magnitude = value.significand.abs();
        BigInteger whole = magnitude.shiftLeft(value.exponent);
        long decimals = 0;
        if (value.exponent < 0) {
            BigInteger fraction = magnitude.subtract(whole.shiftLeft(-value.exponent));
            decimals = shiftRounding(fraction.multiply(POWERS_OF_FIVE[DECIMALS]), -value.exponent - DECIMALS)
                    .longValue();
        }
        if (decimals == DECIMAL_SCALE) {
            whole = whole.add(BigInteger.ONE);
            decimals = 0;
        }
        boolean negative = value.significand.signum() < 0 && (whole.signum() > 0 || decimals > 0);
        String front = (negative ? "-" : "")
                + (whole.bitLength() < Long.SIZE ? Long.toString(whole.longValue()) : whole.toString());
        byte[] text = Arrays.copyOf(front.getBytes(ISO_8859_1), front.length() + Longs.MAX_LENGTH);
        // The leading 1 keeps the zeros after the point, and the point takes its place.
        int end = Longs.write(DECIMAL_SCALE + decimals, text, front.length());
        text[front.length()] = '.';
        while (text[end - 1] == '0') {
            end--;
        }
        return new Slice().set(text, 0, decimals == 0 ? end - 1 : end);
    }

    private static Value nearestToDecimal(BigInteger digits, int powerOfTen) {
        int size = Math.abs(powerOfTen);
        BigInteger fives = size < POWERS_OF_FIVE.length ? POWERS_OF_FIVE[size] : POWERS_OF_FIVE[1].pow(size);
        if (powerOfTen >= 0) {
            return nearest(digits.multiply(fives), powerOfTen);
        }
        // Two bits more than are kept, and a last one that tells whether anything follows, settle the rounding.
        int shift = Math.max(0, PRECISION_BITS + 2 + fives.bitLength() - digits.bitLength());
        BigInteger[] division = digits.shiftLeft(shift).divideAndRemainder(fives);
        return nearest(division[1].signum() == 0 ? division[0] : division[0].setBit(0), powerOfTen - shift);
    }

    /** The {@code long double} nearest to {@code significand * 2^exponent}. */
    private static Value nearest(BigInteger significand, int exponent) {
        if (significand.signum() == 0) {
            return ZERO;
        }
        BigInteger magnitude = significand.abs();
        int dropped = Math.max(0, Math.max(magnitude.bitLength() - PRECISION_BITS, LEAST_EXPONENT - exponent));
        BigInteger rounded = shiftRounding(magnitude, dropped);
        return new Value(significand.signum() < 0 ? rounded.negate() : rounded, exponent + dropped);
    }

    /** The integer nearest to {@code magnitude / 2^bits}, and the even one in a tie. */
    private static BigInteger shiftRounding(BigInteger magnitude, int bits) {
        BigInteger lower = magnitude.shiftRight(bits);
        boolean up =
                bits > 0 && magnitude.testBit(bits - 1) && (magnitude.getLowestSetBit() < bits - 1 || lower.testBit(0));
        return up ? lower.add(BigInteger.ONE) : lower;
    }

    private static final class Reader {
        private final byte[] text;
        private int at;
        private BigInteger digits = BigInteger.ZERO;

        Reader(byte[] text) {
            this.text = text;
        }

        @Nullable
        Value number() {
            boolean negative = readSign();
            Slice rest = new Slice().set(text, at, text.length - at);
            if (rest.is("inf") || rest.is("infinity")) {
                return INFINITE;
            }
            boolean hexadecimal = rest.length() > 1 && rest.set(text, at, 2).is("0x");
            at += hexadecimal ? 2 : 0;
            int radix = hexadecimal ? 16 : 10;
            int wholeDigits = readDigits(radix);
            int fractionDigits = skip('.') ? readDigits(radix) : 0;
            boolean scaled = hexadecimal ? skip('p') || skip('P') : skip('e') || skip('E');
            int exponent = scaled ? readExponent() : 0;
            if (wholeDigits + fractionDigits == 0 || at != text.length) {
                return null;
            }
            if (digits.signum() == 0) {
                return ZERO;
            }
            if (Math.abs(exponent) > ABSURD_EXPONENT) {
                return null;
            }
            Value value = hexadecimal
                    ? nearest(digits, exponent - 4 * fractionDigits)
                    : nearestToDecimal(digits, exponent - fractionDigits);
            if (value.isInfinite() || value.significand.signum() == 0) {
                return null;
            }
            return negative ? new Value(value.significand.negate(), value.exponent) : value;
        }

        /** Appends them to {@link #digits}, a long's worth at a time, and returns how many there were. */
        private int readDigits(int radix) {
            int first = at;
            while (digit(radix) >= 0) {
                long part = 0;
                long scale = 1;
                for (int i = 0; i < DIGITS_IN_LONG && digit(radix) >= 0; i++, at++) {
                    part = part * radix + digit(radix);
                    scale *= radix;
                }
                digits = digits.multiply(BigInteger.valueOf(scale)).add(BigInteger.valueOf(part));
            }
            return at - first;
        }

        /** One with no digits leaves the position short of the end. */
        private int readExponent() {
            int letter = at - 1;
            boolean negative = readSign();
            if (digit(10) < 0) {
                at = letter;
            }
            int size = 0;
            for (; digit(10) >= 0; at++) {
                size = Math.min(ABSURD_EXPONENT + 1, 10 * size + digit(10));
            }
            return negative ? -size : size;
        }

        private boolean readSign() {
            return !skip('+') && skip('-');
        }

        private int digit(int radix) {
            return at < text.length && text[at] >= 0 ? Character.digit(text[at], radix) : -1;
        }

        private boolean skip(char wanted) {
            boolean found = at < text.length && text[at] == wanted;
            at += found ? 1 : 0;
            return found;
        }
    }
}
