package io.redisha.engine.bytes;

import java.math.BigInteger;

/**
 * Chooses the digits of a double by Loitsch's Grisu2. They always read back as the same double, but now and then are
 * not the fewest or the nearest that do. Redis prints scores this way, so the JDK's better digits would differ.
 *
 * <p>The reals that round to the double are scaled by a power of ten into 64-bit fixed point. The top of that interval
 * is cut to the fewest digits that stay inside, and the last digit is then lowered towards the double.
 */
final class Grisu {
    private static final int FIRST_POWER = -348;
    private static final int POWER_STEP = 8;
    private static final int POWERS = 87;

    /** Leaves the four bits that multiplying a fraction by ten needs. */
    private static final int MOST_FRACTION_BITS = 60;

    // Ten to each tabulated power is about SCALES[i] * 2^SCALE_EXPONENTS[i], where the scale is unsigned.
    private static final long[] SCALES = new long[POWERS];
    private static final int[] SCALE_EXPONENTS = new int[POWERS];

    static {
        int headroom = 1280;
        BigInteger one = BigInteger.ONE.shiftLeft(headroom);
        for (int i = 0; i < POWERS; i++) {
            int power = FIRST_POWER + i * POWER_STEP;
            BigInteger factor = BigInteger.TEN.pow(Math.abs(power));
            BigInteger scale = power < 0 ? one.divide(factor) : one.multiply(factor);
            int excess = scale.bitLength() - Long.SIZE;
            SCALES[i] = scale.shiftRight(excess).longValue() + (scale.testBit(excess - 1) ? 1 : 0);
            SCALE_EXPONENTS[i] = excess - headroom;
        }
    }

    private Grisu() {}

    /** @param value finite and above zero */
    static int write(double value, byte[] array, int position) {
        int ulpExponent = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - (Double.PRECISION - 1);
        long ulps = (long) Math.scalb(value, -ulpExponent);
        int shift = Long.numberOfLeadingZeros(ulps);
        long exact = ulps << shift;
        long gapAbove = 1L << (shift - 1);
        long gapBelow = ulps == 1L << (Double.PRECISION - 1) ? gapAbove / 2 : gapAbove;

        int productExponent = ulpExponent - shift + Long.SIZE;
        int row = firstRowReaching(-MOST_FRACTION_BITS - productExponent);
        int fractionBits = -(productExponent + SCALE_EXPONENTS[row]);
        int power = -(FIRST_POWER + row * POWER_STEP);

        // Each product can be off by one, so the interval is narrowed by as much at both ends.
        long top = scaled(exact + gapAbove, row) - 1;
        long width = top - (scaled(exact - gapBelow, row) + 1);
        long distance = top - scaled(exact, row);

        // From here on, top = digits * unit + cut, and all but the digits are unsigned.
        long unit = 1L << fractionBits;
        long digits = top >>> fractionBits;
        long cut = top & (unit - 1);
        if (isLess(width, cut)) {
            do {
                digits = digits * 10 + (cut * 10 >>> fractionBits);
                cut = cut * 10 & (unit - 1);
                width *= 10;
                distance *= 10;
                power--;
            } while (!isLess(cut, width));
        } else {
            while (!isLess(width, cut + digits % 10 * unit)) {
                cut += digits % 10 * unit;
                digits /= 10;
                unit *= 10;
                power++;
            }
        }
        while (isLess(cut + unit / 2, distance) && !isLess(width - cut, unit)) {
            digits--;
            cut += unit;
        }
        return Doubles.writeDecimal(digits, power, array, position);
    }

    private static int firstRowReaching(int exponent) {
        // Rows are just under 27 binary places apart, so this guess is never too high.
        int row = (exponent - SCALE_EXPONENTS[0]) / 27;
        while (SCALE_EXPONENTS[row] < exponent) {
            row++;
        }
        return row;
    }

    /** The upper half of the product, rounded. */
    private static long scaled(long value, int row) {
        return Math.unsignedMultiplyHigh(value, SCALES[row]) + (value * SCALES[row] >>> 63);
    }

    private static boolean isLess(long unsigned, long otherUnsigned) {
        return Long.compareUnsigned(unsigned, otherUnsigned) < 0;
    }
}
