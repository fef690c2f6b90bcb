package io.redisha.engine.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of {@code INCRBYFLOAT} and {@code HINCRBYFLOAT}. Redis computes them in C's {@code long double}, whose 64
 * bits of precision make 0.1 + 0.2 print as 0.3. Java has no such type, so its rounding is done here on integers.
 */
final class Floats {
    static final CommandException NOT_A_FLOAT = CommandException.error("value is not a valid float");
    static final Value ZERO = new Value(BigInteger.ZERO, 0);

    private static final CommandException NOT_FINITE =
            CommandException.error("increment would produce NaN or Infinity");

    private static final int PRECISION_BITS = 64;
    private static final int OVERFLOW_EXPONENT = 16384;
    private static final int LEAST_EXPONENT = -16445;
    private static final Value INFINITE = new Value(BigInteger.ONE, OVERFLOW_EXPONENT);

    private static final int MAX_TEXT_BYTES = 5 * 1024 - 1;
    private static final int DECIMALS = 17;
    private static final BigInteger DECIMAL_SCALE = BigInteger.TEN.pow(DECIMALS);

    /** No digits that fit in the text can bring a number with such an exponent back into range. */
    private static final BigInteger ABSURD_EXPONENT = BigInteger.valueOf(40_000);

    private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");
    private static final Pattern DECIMAL = Pattern.compile("(?i)([+-]?)(?=\\.?\\d)(\\d*+)\\.?(\\d*+)(?:e([+-]?\\d+))?");
    private static final Pattern HEXADECIMAL =
            Pattern.compile("(?i)([+-]?)0x(?=\\.?[\\da-f])([\\da-f]*+)\\.?([\\da-f]*+)(?:p([+-]?\\d+))?");

    private Floats() {}

    /** The number {@code significand * 2^exponent}. */
    record Value(BigInteger significand, int exponent) {
        boolean isInfinite() {
            return significand.abs().bitLength() + exponent > OVERFLOW_EXPONENT;
        }
    }

    /** Reads what C's {@code strtold} does, but for NaN, white space, and numbers too large or small to hold. */
    static Value parse(Bytes bytes, CommandException refusal) {
        Value value = bytes.length() > MAX_TEXT_BYTES ? null : parse(new String(bytes.toArray(), ISO_8859_1));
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
        Value sum = nearest(exact, BigInteger.ONE, exponent);
        if (a.isInfinite() || b.isInfinite() || sum.isInfinite()) {
            throw NOT_FINITE;
        }
        BigInteger scaled = divide(sum.significand.multiply(DECIMAL_SCALE), BigInteger.ONE, sum.exponent);
        String text = new BigDecimal(scaled, DECIMALS).toPlainString();
        int end = text.length();
        while (text.charAt(end - 1) == '0') {
            end--;
        }
        return Slice.of(text.substring(0, text.charAt(end - 1) == '.' ? end - 1 : end));
    }

    private static @Nullable Value parse(String text) {
        Matcher decimal = DECIMAL.matcher(text);
        if (decimal.matches()) {
            return parse(decimal, 10);
        }
        Matcher hexadecimal = HEXADECIMAL.matcher(text);
        if (hexadecimal.matches()) {
            return parse(hexadecimal, 16);
        }
        return INFINITY.matcher(text).matches() ? INFINITE : null;
    }

    /** @param parts the sign, the digits before and after the point, and the exponent */
    private static @Nullable Value parse(Matcher parts, int radix) {
        BigInteger digits = new BigInteger(parts.group(1) + parts.group(2) + parts.group(3), radix);
        BigInteger exponent = new BigInteger(Objects.requireNonNullElse(parts.group(4), "0"));
        if (digits.signum() == 0) {
            return ZERO;
        }
        if (exponent.abs().compareTo(ABSURD_EXPONENT) > 0) {
            return null;
        }
        int fractionDigits = parts.group(3).length();
        Value value = radix == 16
                ? nearest(digits, BigInteger.ONE, exponent.intValue() - 4 * fractionDigits)
                : nearestToDecimal(digits, exponent.intValue() - fractionDigits);
        return value.isInfinite() || value.significand.signum() == 0 ? null : value;
    }

    private static Value nearestToDecimal(BigInteger digits, int powerOfTen) {
        BigInteger power = BigInteger.TEN.pow(Math.abs(powerOfTen));
        return powerOfTen < 0 ? nearest(digits, power, 0) : nearest(digits.multiply(power), BigInteger.ONE, 0);
    }

    /** The {@code long double} nearest to {@code numerator / denominator * 2^shift}. */
    private static Value nearest(BigInteger numerator, BigInteger denominator, int shift) {
        if (numerator.signum() == 0) {
            return ZERO;
        }
        BigInteger magnitude = numerator.abs();
        boolean carries =
                magnitude.shiftLeft(denominator.bitLength()).compareTo(denominator.shiftLeft(magnitude.bitLength()))
                        >= 0;
        int bits = magnitude.bitLength() - denominator.bitLength() + (carries ? 1 : 0) + shift;
        int exponent = Math.max(LEAST_EXPONENT, bits - PRECISION_BITS);
        return new Value(divide(numerator, denominator, shift - exponent), exponent);
    }

    /** The integer nearest to {@code numerator / denominator * 2^shift}, and the even one in a tie. */
    private static BigInteger divide(BigInteger numerator, BigInteger denominator, int shift) {
        BigDecimal dividend = new BigDecimal(numerator.shiftLeft(Math.max(0, shift)));
        BigDecimal divisor = new BigDecimal(denominator.shiftLeft(Math.max(0, -shift)));
        return dividend.divide(divisor, 0, RoundingMode.HALF_EVEN).unscaledValue();
    }
}
