package io.redisha.engine.command;

/**
 * The map as Redis divides it. At level n it has 2^n rows and as many columns, and a cell's code interleaves the bits
 * of the two. A place's score is its code at the finest level, so every coarser cell is one range of scores.
 */
final class GeoGrid {
    static final int FINEST_LEVEL = 26;
    static final double MAX_LONGITUDE = 180;

    /** Where the Web Mercator projection ends. */
    static final double MAX_LATITUDE = 85.05112878;

    private static final long ROW_BITS = 0x5555_5555_5555_5555L;
    private static final long COLUMN_BITS = ROW_BITS << 1;

    private GeoGrid() {}

    static long code(long row, long column) {
        return Long.expand(row, ROW_BITS) | Long.expand(column, COLUMN_BITS);
    }

    /** @param latitudeLimit {@link #MAX_LATITUDE} for a score, 90 for a standard geohash */
    static long codeOf(double longitude, double latitude, double latitudeLimit) {
        return code(band(latitude, latitudeLimit, FINEST_LEVEL), band(longitude, MAX_LONGITUDE, FINEST_LEVEL));
    }

    /** The row or column of a coordinate that lies between minus the limit and the limit. */
    static long band(double degrees, double limit, int level) {
        return (long) ((degrees + limit) / (2 * limit) * (1L << level));
    }

    /** The coordinate at which a row or column begins. */
    static double edge(long band, double limit, int level) {
        return band / (double) (1L << level) * (2 * limit) - limit;
    }

    static double longitude(double score) {
        return middle(Long.compress((long) score, COLUMN_BITS), MAX_LONGITUDE);
    }

    static double latitude(double score) {
        return middle(Long.compress((long) score, ROW_BITS), MAX_LATITUDE);
    }

    private static double middle(long band, double limit) {
        double middle = (edge(band, limit, FINEST_LEVEL) + edge(band + 1, limit, FINEST_LEVEL)) / 2;
        return Math.min(middle, limit);
    }
}
