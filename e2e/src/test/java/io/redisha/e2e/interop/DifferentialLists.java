package io.redisha.e2e.interop;

import java.util.List;

final class DifferentialLists implements DifferentialFamily {
    @Override
    public void step(DifferentialRun run) {
        String key = run.key("list");
        switch (run.random().nextInt(21)) {
            case 0, 1, 2 -> run.same(run.oneOf("LPUSH", "RPUSH", "LPUSHX", "RPUSHX"), key, elements(run, 6));
            case 3 -> run.same(run.oneOf("LPUSH", "RPUSH"), key, elements(run, run.oneIn(4) ? 500 : 10));
            case 4, 5 -> run.same(run.oneOf("LPOP", "RPOP"), key, run.maybe(index(run)));
            case 6 -> run.same("LLEN", key);
            case 7 -> run.same("LINDEX", key, index(run));
            // Redis 7.2 cuts this index to 32 bits, and so overwrites an element where it should refuse.
            case 8 -> run.same("LSET", key, (int) index(run), element(run));
            case 9 -> run.same("LRANGE", key, index(run), index(run));
            case 10 -> run.same("LTRIM", key, index(run), index(run));
            case 11 -> run.same("LINSERT", key, run.oneOf("BEFORE", "after"), element(run), element(run));
            case 12 -> run.same("LREM", key, run.integer(), element(run));
            case 13, 14 ->
                run.same(
                        "LPOS",
                        key,
                        element(run),
                        run.several(0, 3, () -> List.of(run.oneOf("RANK", "count", "MAXLEN"), run.integer())));
            case 15 -> run.same("LMOVE", key, run.key("list"), end(run), end(run));
            case 16 -> run.same("RPOPLPUSH", key, run.key("list"));
            case 17 -> run.sameInTransaction(run.oneOf("BLPOP", "BRPOP"), keys(run), run.timeout());
            case 18 -> run.sameInTransaction("BLMOVE", key, run.key("list"), end(run), end(run), run.timeout());
            case 19 -> run.sameInTransaction("BRPOPLPUSH", key, run.key("list"), run.timeout());
            default -> popFromFirst(run);
        }
    }

    private static void popFromFirst(DifferentialRun run) {
        List<String> keys = keys(run);
        List<?> arguments = List.of(
                run.oneIn(8) ? run.integer() : keys.size(),
                keys,
                end(run),
                run.several(0, run.oneIn(8) ? 2 : 1, () -> List.of("COUNT", run.integer())));
        if (run.oneIn(2)) {
            run.same("LMPOP", arguments);
        } else {
            run.sameInTransaction("BLMPOP", run.timeout(), arguments);
        }
    }

    private static List<String> keys(DifferentialRun run) {
        return run.several(1, 3, () -> run.key("list"));
    }

    private static List<String> elements(DifferentialRun run, int most) {
        return run.several(1, most, () -> element(run));
    }

    private static String element(DifferentialRun run) {
        return run.oneIn(3) ? run.value() : run.oneOf("a", "b", "1");
    }

    private static long index(DifferentialRun run) {
        return run.oneIn(4) ? run.random().nextInt(-300, 300) : run.integer();
    }

    private static String end(DifferentialRun run) {
        return run.oneOf("LEFT", "right");
    }
}
