package io.redisha.e2e.interop;

import java.util.ArrayList;
import java.util.List;

/** Clients block on a few keys while another changes those. The ones that are left waiting are then unblocked. */
final class DifferentialBlocking implements DifferentialFamily {
    private static final List<String> KEYS = List.of("awaited:0", "awaited:1", "awaited:2");
    private static final List<String> TYPES = List.of("list", "zset", "stream");

    @Override
    public void step(DifferentialRun run) {
        String type = run.oneOf(TYPES);
        if (run.oneIn(4)) {
            blockAndServe(run, type);
        } else if (run.oneIn(8)) {
            run.sameUndamaged(blockingCommand(run, type, run.oneOf("1", "1", "-1000", "x")));
        } else {
            change(run, type);
        }
    }

    private static void blockAndServe(DifferentialRun run, String type) {
        int database = run.random().nextInt(2);
        run.sameUndamaged("SELECT", database);
        run.sameUndamaged("DEL", KEYS.subList(run.oneIn(6) ? 1 : 0, KEYS.size()));
        if (type.equals("stream")) {
            KEYS.forEach(key -> run.sameUndamaged("XGROUP", "CREATE", key, "group", "$", "MKSTREAM"));
        }
        List<Runnable> endings = new ArrayList<>();
        for (DifferentialClient waiter : run.others()) {
            run.sameFrom(waiter, "SELECT", database);
            endings.add(run.beginBlocking(waiter, blockingCommand(run, mostly(run, type), "0")));
        }
        for (int changes = run.random().nextInt(4); changes >= 0; changes--) {
            change(run, mostly(run, type));
        }
        endings.forEach(Runnable::run);
    }

    private static String mostly(DifferentialRun run, String type) {
        return run.oneIn(8) ? run.oneOf(TYPES) : type;
    }

    private static List<?> blockingCommand(DifferentialRun run, String type, String millis) {
        String seconds = millis + "e-3";
        List<String> keys = run.several(1, 2, () -> run.oneOf(KEYS));
        List<String> count = run.maybe("COUNT", run.random().nextInt(1, 4));
        return run.oneOf(
                switch (type) {
                    case "list" ->
                        List.<List<?>>of(
                                List.of(run.oneOf("BLPOP", "BRPOP"), keys, seconds),
                                List.of("BLMPOP", seconds, keys.size(), keys, end(run), count),
                                List.of("BLMOVE", run.oneOf(KEYS), run.oneOf(KEYS), end(run), end(run), seconds),
                                List.of("BRPOPLPUSH", run.oneOf(KEYS), run.oneOf(KEYS), seconds));
                    case "zset" ->
                        List.<List<?>>of(
                                List.of(run.oneOf("BZPOPMIN", "BZPOPMAX"), keys, seconds),
                                List.of("BZMPOP", seconds, keys.size(), keys, run.oneOf("MIN", "MAX"), count));
                    default -> {
                        List<?> streams = List.of(count, "BLOCK", millis, "STREAMS", keys);
                        List<?> group = List.of("GROUP", "group", run.oneOf("ann", "bob"), run.maybe("NOACK"));
                        yield List.<List<?>>of(
                                List.of("XREAD", streams, run.several(keys.size(), keys.size(), () -> "$")),
                                List.of(
                                        "XREADGROUP",
                                        group,
                                        streams,
                                        run.several(keys.size(), keys.size(), () -> ">")));
                    }
                });
    }

    private static void change(DifferentialRun run, String type) {
        String key = run.oneOf(KEYS);
        switch (run.random().nextInt(12)) {
            case 0 -> {
                run.sameUndamaged("MULTI");
                run.sameUndamaged(addition(run, type, key));
                run.sameUndamaged(run.oneIn(3) ? List.of("DEL", key) : addition(run, type, run.oneOf(KEYS)));
                run.sameUndamaged("EXEC");
            }
            case 1 -> run.sameUndamaged("EVAL", "return redis.call(unpack(ARGV))", 0, addition(run, type, key));
            case 2 -> {
                run.sameUndamaged(addition(run, type, "awaited:next"));
                run.sameUndamaged("RENAME", "awaited:next", key);
            }
            case 3 -> run.sameUndamaged("COPY", run.key(type), key, "REPLACE");
            case 4 -> run.sameUndamaged("DEL", key);
            case 5 ->
                run.sameUndamaged(run.oneIn(2) ? List.of("SET", key, "") : List.of("XGROUP", "DESTROY", key, "group"));
            default -> run.sameUndamaged(addition(run, type, key));
        }
    }

    private static List<?> addition(DifferentialRun run, String type, String key) {
        return switch (type) {
            case "list" -> List.of(run.oneOf("LPUSH", "RPUSH"), key, run.several(1, 3, run::value));
            case "zset" -> List.of("ZADD", key, run.several(1, 3, () -> List.of(run.integer(), run.value())));
            default -> List.of("XADD", key, "1000000-*", "name", run.value());
        };
    }

    private static String end(DifferentialRun run) {
        return run.oneOf("LEFT", "RIGHT");
    }
}
