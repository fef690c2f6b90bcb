package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;

/** It keeps to keys of its own, since Redis' reading of a score that is no geohash depends on its compiler. */
final class DifferentialGeo implements DifferentialFamily {
    /** Places gather around these, which include the date line and the edges of the map. */
    private static final List<List<Double>> CENTRES = List.of(
            List.of(13.4, 52.5),
            List.of(0.0, 0.0),
            List.of(179.9, -70.0),
            List.of(-179.9, -70.0),
            List.of(-60.0, 84.9));

    private static final double MAX_LATITUDE = 85.05112878;

    @Override
    public void step(DifferentialRun run) {
        String key = key(run);
        switch (run.random().nextInt(14)) {
            case 0, 1, 2 ->
                run.sameUndamaged(
                        "GEOADD",
                        key,
                        run.several(0, 2, () -> run.oneOf("NX", "xx", "CH", "CH")),
                        run.several(1, 30, () -> List.of(point(run), member(run))));
            case 3 -> run.same("GEOADD", "geo:odd", oddPoint(run), member(run));
            case 4 -> run.same("GEODIST", key, member(run), member(run), run.maybe(unit(run)));
            case 5 ->
                run.same(
                        run.oneOf("GEOPOS", "GEOHASH"),
                        run.oneOf(key, "geo:odd"),
                        run.several(0, 5, () -> member(run)));
            case 6, 7, 8 -> run.same("GEOSEARCH", key, area(run), options(run));
            case 9 -> run.same(run.oneOf("GEORADIUS", "GEORADIUS_RO"), key, point(run), radius(run), oldOptions(run));
            case 10 -> {
                String command = run.oneOf("GEORADIUSBYMEMBER", "GEORADIUSBYMEMBER_RO");
                run.same(command, key, member(run), radius(run), oldOptions(run));
            }
            case 11 -> run.sameUndamaged("GEOSEARCHSTORE", "geo:stored", key, area(run), options(run));
            case 12 -> storeDistances(run, key);
            default -> run.sameUndamaged("SET", "geo:string", "text");
        }
    }

    /** The last bit of a sine depends on the library, so Redis is given the engine's distances once they are close. */
    private static void storeDistances(DifferentialRun run, String key) {
        String target = "geo:distances";
        if (run.oneIn(2)) {
            run.sameUndamaged("GEOSEARCHSTORE", target, key, area(run), "STOREDIST");
        } else {
            run.sameUndamaged("GEORADIUS", key, point(run), radius(run), "STOREDIST", target);
        }
        List<String> stored =
                run.onEngine("ZRANGE", target, 0, -1, "WITHSCORES").texts();
        for (int i = 0; i < stored.size(); i += 2) {
            double expected = Double.parseDouble(
                    run.onRedis("ZSCORE", target, stored.get(i)).text());
            assertThat(Double.parseDouble(stored.get(i + 1))).isCloseTo(expected, within(expected * 1e-12));
            run.onRedis("ZADD", target, stored.get(i + 1), stored.get(i));
        }
    }

    private static String key(DifferentialRun run) {
        return "geo:"
                + (run.oneIn(12) ? run.oneOf("string", "missing" + run.random().nextInt(99)) : run.oneOf("0", "1"));
    }

    private static String member(DifferentialRun run) {
        return "place" + run.random().nextInt(run.oneIn(2) ? 20 : 300);
    }

    /** No two are alike, as Redis leaves the order of equally distant places open. */
    private static List<Double> point(DifferentialRun run) {
        List<Double> centre = run.oneOf(CENTRES);
        double spread = Math.pow(10, run.random().nextInt(-1, 3));
        double longitude = centre.getFirst() + run.random().nextDouble(-spread, spread);
        double latitude = centre.getLast() + run.random().nextDouble(-spread, spread);
        return List.of(Math.IEEEremainder(longitude, 360), Math.IEEEremainder(latitude, 2 * MAX_LATITUDE));
    }

    private static List<String> oddPoint(DifferentialRun run) {
        return List.of(
                run.oneOf("180", "-180", "180.0000005", "0", "-0", "1e-7", "inf", "nan"),
                run.oneOf("85.05112878", "-85.05112878", "85.0511288", "0", "-1e30"));
    }

    private static List<?> area(DifferentialRun run) {
        return List.of(
                run.oneIn(3) ? List.of("FROMMEMBER", member(run)) : List.of("fromlonlat", point(run)),
                run.oneIn(2) ? List.of("BYRADIUS", radius(run)) : List.of("BYBOX", size(run), radius(run)));
    }

    private static List<?> radius(DifferentialRun run) {
        return List.of(size(run), unit(run));
    }

    private static double size(DifferentialRun run) {
        return run.oneIn(20) ? 0 : Math.pow(10, run.random().nextDouble(0, 5));
    }

    private static String unit(DifferentialRun run) {
        return run.oneOf("m", "KM", "km", "mi", "ft");
    }

    private static List<String> options(DifferentialRun run) {
        return run.several(0, 3, () -> switch (run.random().nextInt(8)) {
            case 0, 1 -> List.of("COUNT", run.random().nextInt(12), run.maybe("ANY"));
            case 2, 3, 4 -> run.oneOf("ASC", "desc");
            default -> run.oneOf("WITHDIST", "WITHCOORD", "withhash");
        });
    }

    private static List<?> oldOptions(DifferentialRun run) {
        return List.of(options(run), run.oneIn(4) ? List.of("STORE", "geo:stored") : List.of());
    }
}
