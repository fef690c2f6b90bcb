package io.redisha.e2e.interop;

import java.util.List;
import java.util.Map;

final class DifferentialTransactions implements DifferentialFamily {
    /** Each with the type of the keys that it writes. */
    private final List<Map.Entry<String, DifferentialFamily>> writers = List.of(
            Map.entry("string", new DifferentialStrings()),
            Map.entry("string", new DifferentialBitmaps()),
            Map.entry("string", new DifferentialKeys()),
            Map.entry("hll", new DifferentialHyperLogLogs()),
            Map.entry("hash", new DifferentialHashes()),
            Map.entry("set", new DifferentialSets()),
            Map.entry("list", new DifferentialLists()),
            Map.entry("zset", new DifferentialSortedSets()),
            Map.entry("stream", new DifferentialStreams()));

    @Override
    public void step(DifferentialRun run) {
        if (run.oneIn(2)) {
            watchAnotherClient(run);
        } else {
            transact(run);
        }
    }

    /** A command must abort a transaction exactly when it does in Redis. */
    private void watchAnotherClient(DifferentialRun run) {
        DifferentialClient watcher = run.others().getFirst();
        Map.Entry<String, DifferentialFamily> writer = run.oneOf(writers);
        run.sameUndamaged("SELECT", 0);
        run.sameFrom(watcher, "SELECT", 0);
        run.sameFrom(watcher, "WATCH", run.several(3, 8, () -> run.key(writer.getKey())));
        writer.getValue().step(run);
        run.sameFrom(watcher, "MULTI");
        run.sameFrom(watcher, "INCR", "transactions");
        run.sameFrom(watcher, "EXEC");
    }

    private static void transact(DifferentialRun run) {
        for (int before = run.random().nextInt(4); before > 0; before--) {
            run.same(run.oneIn(2) ? List.of("WATCH", run.several(1, 4, run::anyKey)) : command(run));
        }
        run.same("MULTI");
        for (int inside = run.random().nextInt(6); inside > 0; inside--) {
            run.same(command(run));
        }
        run.same(run.oneIn(5) ? "DISCARD" : "EXEC");
        // Whatever was damaged above, the next step starts outside a transaction and with nothing watched.
        run.sameUndamaged("DISCARD");
        run.sameUndamaged("UNWATCH");
    }

    private static List<?> command(DifferentialRun run) {
        return switch (run.random().nextInt(12)) {
            case 0 -> List.of("SET", run.key("string"), run.value());
            case 1 -> List.of(run.oneOf("INCR", "GET", "GETDEL"), run.key("string"));
            case 2 -> List.of("RPUSH", run.key("list"), run.value());
            case 3 -> List.of("LMOVE", run.key("list"), run.key("list"), "LEFT", "RIGHT");
            case 4 -> List.of("HINCRBY", run.key("hash"), "v0", run.integer());
            case 5 -> List.of("ZINCRBY", run.key("zset"), run.integer(), run.value());
            case 6 -> List.of("EXPIRE", run.anyKey(), DifferentialKeys.time(run, "EX"));
            case 7 -> List.of("RENAME", run.anyKey(), run.anyKey());
            case 8 -> List.of("SELECT", run.random().nextInt(2));
            case 9 -> List.of("EVAL", "return redis.call('append', KEYS[1], 'a')", 1, run.key("string"));
            case 10 -> List.of(run.oneOf("PUBLISH", "SPUBLISH"), "channel", run.value());
            default -> List.of(run.oneOf("MULTI", "UNWATCH", "WATCH", "NONSENSE"), run.maybe(run.anyKey()));
        };
    }
}
