package io.redisha.engine.command;

/**
 * A circle or a box on a spherical earth, and the cells that cover it. They are the cells that Redis would search, in
 * its order, since that order shows in replies that are not sorted.
 */
final class GeoArea {
    static final double OUTSIDE = -1;

    private static final double EARTH_RADIUS_METERS = 6372797.560856;
    private static final double HALF_EQUATOR_METERS = 20037726.37;
    private static final double RADIANS_IN_DEGREE = Math.PI / 180;

    // The centre's cell, then N, S, E, W, NE, NW, SE and SW of it.
    private static final int[] NORTHWARD = {0, 1, -1, 0, 0, 1, 1, -1, -1};
    private static final int[] EASTWARD = {0, 0, 0, 1, -1, 1, -1, 1, -1};

    private final long[] cells = new long[NORTHWARD.length];
    private double longitude;
    private double latitude;
    private boolean round;
    private double halfWidthMeters;
    private double halfHeightMeters;
    private double reachMeters;
    private int level;
    private int cellCount;

    /** By the haversine formula, in meters. */
    static double distance(double longitude, double latitude, double otherLongitude, double otherLatitude) {
        double across = Math.sin((radians(otherLongitude) - radians(longitude)) / 2);
        if (across == 0) {
            return meridianDistance(latitude, otherLatitude);
        }
        double along = Math.sin((radians(otherLatitude) - radians(latitude)) / 2);
        double narrowing = Math.cos(radians(latitude)) * Math.cos(radians(otherLatitude));
        return 2 * EARTH_RADIUS_METERS * Math.asin(Math.sqrt(Math.min(1, along * along + narrowing * across * across)));
    }

    private static double meridianDistance(double latitude, double otherLatitude) {
        return EARTH_RADIUS_METERS * Math.abs(radians(otherLatitude) - radians(latitude));
    }

    private static double radians(double degrees) {
        return degrees * RADIANS_IN_DEGREE;
    }

    void setCentre(double longitude, double latitude) {
        this.longitude = longitude;
        this.latitude = latitude;
    }

    void setCircle(double radius, double unitMeters) {
        round = true;
        reachMeters = radius * unitMeters;
        halfWidthMeters = reachMeters;
        halfHeightMeters = reachMeters;
    }

    void setBox(double width, double height, double unitMeters) {
        round = false;
        reachMeters = Math.sqrt(width * width + height * height) / 2 * unitMeters;
        halfWidthMeters = width / 2 * unitMeters;
        halfHeightMeters = height / 2 * unitMeters;
    }

    /** The meters from the centre to the place with this score, or {@link #OUTSIDE}. */
    double distanceTo(double score) {
        double placeLatitude = GeoGrid.latitude(score);
        // This spares most places outside a circle the trigonometry; the margin leaves close calls to it.
        if (meridianDistance(placeLatitude, latitude) > (round ? 1.001 * reachMeters + 1 : halfHeightMeters)) {
            return OUTSIDE;
        }
        double placeLongitude = GeoGrid.longitude(score);
        if (!round && distance(placeLongitude, placeLatitude, longitude, placeLatitude) > halfWidthMeters) {
            return OUTSIDE;
        }
        double distance = distance(longitude, latitude, placeLongitude, placeLatitude);
        return round && distance > reachMeters ? OUTSIDE : distance;
    }

    /** Chooses up to nine cells, and returns how many. */
    int cover() {
        double halfHeight = halfHeightMeters / EARTH_RADIUS_METERS / RADIANS_IN_DEGREE;
        double poleward = latitude < 0 ? latitude - halfHeight : latitude + halfHeight;
        double halfWidth = halfWidthMeters / EARTH_RADIUS_METERS / Math.cos(radians(poleward)) / RADIANS_IN_DEGREE;
        level = likelyLevel();
        if (level > 1
                && !(neighboursSpan(latitude, halfHeight, GeoGrid.MAX_LATITUDE)
                        && neighboursSpan(longitude, halfWidth, GeoGrid.MAX_LONGITUDE))) {
            level--;
        }
        long row = GeoGrid.band(latitude, GeoGrid.MAX_LATITUDE, level);
        long column = GeoGrid.band(longitude, GeoGrid.MAX_LONGITUDE, level);
        cellCount = 0;
        for (int i = 0; i < cells.length; i++) {
            if (spills(row, NORTHWARD[i], latitude, halfHeight, GeoGrid.MAX_LATITUDE)
                    && spills(column, EASTWARD[i], longitude, halfWidth, GeoGrid.MAX_LONGITUDE)) {
                addCell(GeoGrid.code(neighbour(row, NORTHWARD[i]), neighbour(column, EASTWARD[i])));
            }
        }
        return cellCount;
    }

    double lowestScore(int cell) {
        return firstScore(cells[cell]);
    }

    /** The lowest score past the cell. */
    double endScore(int cell) {
        return firstScore(cells[cell] + 1);
    }

    private double firstScore(long code) {
        return (double) (code << 2 * (GeoGrid.FINEST_LEVEL - level));
    }

    /** The level whose cells are about as wide as the area. They narrow towards the poles. */
    private int likelyLevel() {
        if (reachMeters == 0) {
            return GeoGrid.FINEST_LEVEL;
        }
        int doublings = Math.getExponent(HALF_EQUATOR_METERS) - Math.getExponent(reachMeters);
        doublings += Math.scalb(reachMeters, doublings) < HALF_EQUATOR_METERS ? 1 : 0;
        int narrowing = Math.abs(latitude) > 80 ? 2 : Math.abs(latitude) > 66 ? 1 : 0;
        return Math.clamp(doublings - 1L - narrowing, 1, GeoGrid.FINEST_LEVEL);
    }

    private boolean neighboursSpan(double centre, double half, double limit) {
        long band = GeoGrid.band(centre, limit, level);
        return !(GeoGrid.edge(neighbour(band, 1) + 1, limit, level) < centre + half
                || GeoGrid.edge(neighbour(band, -1), limit, level) > centre - half);
    }

    /** Whether the area may reach the next row or column in a direction. */
    private boolean spills(long band, int direction, double centre, double half, double limit) {
        if (direction == 0 || level == 1) {
            return true;
        }
        return direction > 0
                ? !(GeoGrid.edge(band + 1, limit, level) > centre + half)
                : !(GeoGrid.edge(band, limit, level) < centre - half);
    }

    private long neighbour(long band, int direction) {
        return direction == 0 ? band : (band + direction) & ((1L << level) - 1);
    }

    /** On a coarse grid the neighbours on both sides can be one cell. */
    private void addCell(long code) {
        for (int i = 0; i < cellCount; i++) {
            if (cells[i] == code) {
                return;
            }
        }
        cells[cellCount++] = code;
    }
}
