package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;

/** {@code SORT} and {@code LCS}. Texts are digits and letters that every locale puts in the same order. */
final class DifferentialSort implements DifferentialFamily {
    private static final int ELEMENTS = 60;

    @Override
    public void step(DifferentialRun run) {
        String key = "sort:" + run.oneOf("list", "set", "zset");
        switch (run.random().nextInt(14)) {
            case 0 -> run.sameUndamaged("RPUSH", "sort:list", run.several(1, 20, () -> element(run)));
            case 1 -> run.sameUndamaged("SADD", "sort:set", run.several(1, 20, () -> element(run)));
            case 2 ->
                run.sameUndamaged("ZADD", "sort:zset", run.several(1, 9, () -> List.of(run.integer(), element(run))));
            case 3 -> run.sameUndamaged("SET", "weight:" + element(run), weight(run));
            case 4 -> run.sameUndamaged("HSET", "row:" + element(run), "weight", weight(run));
            case 5 -> run.sameUndamaged("DEL", run.oneIn(4) ? key : "weight:" + element(run));
            case 6 -> sortByNames(run, key);
            case 7 -> keepOrder(run, key);
            case 8, 9 -> compareTexts(run);
            default -> {
                List<?> order =
                        run.oneIn(4) ? List.of("ALPHA") : run.maybe("BY", run.oneOf("weight:*", "row:*->weight"));
                String command = run.oneOf("SORT", "SORT", "SORT_RO");
                // Reading a score clears errno, which Redis' SORT would take for an error of its own.
                run.onRedis("ZADD", "sort:none", "XX", 1, "member");
                if (!key.equals("sort:list")) {
                    sameButForEvents(run, command, key, order, options(run));
                } else {
                    run.same(command, run.oneIn(20) ? run.oneOf("weight:2", "sort:none") : key, order, options(run));
                }
            }
        }
    }

    /** Every element has a name of its own, as Redis leaves the order of equal ones open. */
    private static void sortByNames(DifferentialRun run, String key) {
        List<?> names = IntStream.range(1, ELEMENTS)
                .mapToObj(i -> List.of("name:" + i, run.oneOf("a", "aaaaaaaa", "b") + "z" + (100 + i)))
                .toList();
        run.sameUndamaged("MSET", names);
        sameButForEvents(run, "SORT", key, "BY", "name:*", "ALPHA", options(run));
    }

    /** The members of a set or a sorted set are weighed in no set order, which shows in the events of missed keys. */
    private static void sameButForEvents(DifferentialRun run, Object... command) {
        assertThat(run.onEngine(command)).isEqualTo(run.onRedis(command));
    }

    private static void keepOrder(DifferentialRun run, String key) {
        if (key.equals("sort:set")) {
            run.sameUndamaged("SORT", key, "BY", "nosort", options(run), "STORE", "sort:stored");
            run.sameUndamaged("LRANGE", "sort:stored", 0, -1);
        } else {
            run.same("SORT", key, "BY", "nosort", options(run));
        }
    }

    private static int element(DifferentialRun run) {
        return run.random().nextInt(ELEMENTS);
    }

    private static String weight(DifferentialRun run) {
        return run.oneIn(4) ? run.oneOf("", " 2", "-0", "inf", "-inf", "0x10", "1e3") : run.integer() / 4.0 + "";
    }

    private static List<String> options(DifferentialRun run) {
        return run.several(0, 4, () -> switch (run.random().nextInt(6)) {
            case 0, 1 -> run.oneOf("ASC", "DESC", "desc");
            case 2 -> List.of("LIMIT", run.integer(), run.integer());
            case 3 -> List.of("STORE", "sort:stored");
            default -> List.of("GET", run.oneOf("#", "weight:*", "row:*->weight", "row:*->", "row:*", "plain"));
        });
    }

    private static void compareTexts(DifferentialRun run) {
        for (String key : List.of("lcs:0", "lcs:1")) {
            int letters = run.random().nextInt(2, 9);
            List<String> text =
                    run.several(0, run.oneIn(2) ? 9 : 200, () -> run.random().nextInt(letters));
            run.sameUndamaged("SET", key, String.join("", text));
        }
        run.same(
                "LCS",
                "lcs:0",
                run.oneIn(10) ? run.anyKey() : "lcs:1",
                run.several(
                        0,
                        3,
                        () -> run.oneIn(4)
                                ? List.of("MINMATCHLEN", run.integer())
                                : run.oneOf("IDX", "idx", "LEN", "WITHMATCHLEN")));
    }
}
