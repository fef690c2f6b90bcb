package io.redisha.engine.command;

import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Coordinates, distances and units in arguments and replies, to Redis' digits. */
final class GeoText {
    private static final CommandException BAD_UNIT =
            CommandException.error("unsupported unit provided. please use M, KM, FT, MI");
    private static final String GEOHASH_DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";
    private static final int GEOHASH_LENGTH = 11;
    private static final int GEOHASH_DIGIT_BITS = 5;
    private static final long DISTANCE_SCALE = 10_000;
    private static final long COORDINATE_SCALE = 100_000_000_000_000_000L;

    private final byte[] room = new byte[2 * Longs.MAX_LENGTH + 2];
    private final Slice text = new Slice();

    static double unitMeters(Slice unit) {
        if (unit.is("m")) {
            return 1;
        }
        if (unit.is("km")) {
            return 1000;
        }
        if (unit.is("ft")) {
            return 0.3048;
        }
        if (unit.is("mi")) {
            return 1609.34;
        }
        throw BAD_UNIT;
    }

    static double coordinate(Call call, int index) {
        return Scores.parse(call, index, CommandException.NOT_A_FLOAT);
    }

    static void requireOnMap(double longitude, double latitude) {
        if (Math.abs(longitude) > GeoGrid.MAX_LONGITUDE || Math.abs(latitude) > GeoGrid.MAX_LATITUDE) {
            throw CommandException.error(
                    "invalid longitude,latitude pair " + sixDecimals(longitude) + "," + sixDecimals(latitude));
        }
    }

    private static String sixDecimals(double value) {
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        return Double.isInfinite(value)
                ? sign + "inf"
                : sign + new BigDecimal(Math.abs(value)).setScale(6, RoundingMode.HALF_EVEN);
    }

    void replyDistance(RespWriter reply, double distance) {
        long scaled = (long) Math.rint(distance * DISTANCE_SCALE);
        reply.bulk(text.set(room, 0, writeFixed(0, scaled / DISTANCE_SCALE, scaled % DISTANCE_SCALE, DISTANCE_SCALE)));
    }

    void replyPosition(RespWriter reply, double score) {
        reply.array(2).real(degrees(GeoGrid.longitude(score)));
        reply.real(degrees(GeoGrid.latitude(score)));
    }

    /** The standard geohash. The score's 52 bits fill ten digits, and the eleventh is always 0. */
    void replyGeohash(RespWriter reply, double score) {
        long code = GeoGrid.codeOf(GeoGrid.longitude(score), GeoGrid.latitude(score), 90);
        long digits = code >>> 2 << GEOHASH_DIGIT_BITS;
        for (int i = GEOHASH_LENGTH - 1; i >= 0; i--, digits >>>= GEOHASH_DIGIT_BITS) {
            room[i] = (byte) GEOHASH_DIGITS.charAt((int) digits & (GEOHASH_DIGITS.length() - 1));
        }
        reply.bulk(text.set(room, 0, GEOHASH_LENGTH));
    }

    /** The exact value rounded to 17 decimals, less any zeros at the end. */
    Slice degrees(double value) {
        double magnitude = Math.abs(value);
        long whole = (long) magnitude;
        room[0] = '-';
        int end = writeFixed(value < 0 ? 1 : 0, whole, scaledFraction(magnitude - (double) whole), COORDINATE_SCALE);
        while (room[end - 1] == '0') {
            end--;
        }
        return text.set(room, 0, room[end - 1] == '.' ? end - 1 : end);
    }

    /** Multiplies in 128 bits, by twice the scale so as to keep the bit that decides the rounding. */
    private static long scaledFraction(double fraction) {
        int shift = -1 - Math.getExponent(fraction);
        if (shift >= Long.SIZE) {
            return 0;
        }
        long significand = Double.doubleToRawLongBits(fraction) << 11 | Long.MIN_VALUE;
        long high = Math.unsignedMultiplyHigh(significand, 2 * COORDINATE_SCALE);
        long halves = high >>> shift;
        boolean isTie = halves << shift == high && significand * (2 * COORDINATE_SCALE) == 0;
        return (halves + (isTie ? halves >>> 1 & 1 : 1)) >>> 1;
    }

    /** Adding the scale keeps the fraction's leading zeros, behind a 1 that the point then replaces. */
    private int writeFixed(int position, long whole, long fraction, long scale) {
        int point = Longs.write(whole, room, position);
        int end = Longs.write(scale + fraction, room, point);
        room[point] = '.';
        return end;
    }
}
