package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Gatherers;

/**
 * Sorted set commands. Ranges by member use keys of their own, where all scores are equal. No large set is given a
 * negative zero, which Redis would keep and the engine turns into zero, as both do in a small set.
 */
final class DifferentialSortedSets implements DifferentialFamily {
    @Override
    public void step(DifferentialRun run) {
        String key = run.key("zset");
        switch (run.random().nextInt(22)) {
            case 0, 1, 2, 3 -> add(run, key);
            case 4 -> run.same("ZINCRBY", key, score(run), member(run));
            case 5 -> run.same(run.oneOf("ZREM", "ZMSCORE"), key, run.several(1, 4, () -> member(run)));
            case 6 -> locate(run, key);
            case 7, 8 -> byRank(run, key);
            case 9, 10, 11 -> byScore(run, key);
            case 12, 13, 14 -> byMember(run, "lex:" + run.random().nextInt(3));
            case 15 -> pop(run, key);
            case 16, 17, 18 -> combine(run, key);
            case 19 -> pickAtRandom(run, key);
            case 20 -> scan(run, key);
            default -> printScores(run);
        }
    }

    private static void add(DifferentialRun run, String key) {
        run.same(
                "ZADD",
                key,
                run.several(0, run.oneIn(2) ? 3 : 0, () -> run.oneOf("NX", "xx", "GT", "LT", "CH", "INCR")),
                run.oneIn(8)
                        ? run.several(50, 400, () -> List.of(run.random().nextInt(-40, 40) / 2.0, manyMembers(run)))
                        : run.several(1, 3, () -> List.of(score(run), member(run))));
        run.same("ZCARD", key);
    }

    private static void locate(DifferentialRun run, String key) {
        List<String> members =
                run.sameUndamaged("ZRANGE", key, run.integer(), -1).texts();
        String member = members.isEmpty() || run.oneIn(3) ? member(run) : members.getFirst();
        run.same(run.oneOf("ZSCORE", "ZRANK", "ZREVRANK"), key, member, run.maybe("WITHSCORE"));
    }

    private static void byRank(DifferentialRun run, String key) {
        List<Long> range = List.of(run.integer(), run.integer());
        switch (run.random().nextInt(6)) {
            case 0 -> run.same("ZREMRANGEBYRANK", key, range);
            case 1 -> run.same("ZRANGESTORE", run.key("zset"), key, range, run.maybe("REV"));
            default -> run.same(run.oneOf("ZRANGE", "ZRANGE", "ZREVRANGE"), key, range, run.maybe("rev"), options(run));
        }
    }

    private static void byScore(DifferentialRun run, String key) {
        List<String> bounds = run.several(2, 2, () -> (run.oneIn(3) ? "(" : "") + score(run));
        range(run, "SCORE", key, bounds, "ZCOUNT");
    }

    private static void byMember(DifferentialRun run, String key) {
        if (run.oneIn(4)) {
            run.sameUndamaged("ZADD", key, run.several(1, run.oneIn(6) ? 300 : 8, () -> List.of(0, member(run))));
            return;
        }
        List<String> bounds = run.several(
                2, 2, () -> run.oneIn(3) ? run.oneOf("-", "+", "-", "+", "+x") : run.oneOf("[", "(") + member(run));
        range(run, "LEX", key, bounds, "ZLEXCOUNT");
    }

    private static void range(DifferentialRun run, String by, String key, List<String> bounds, String countCommand) {
        switch (run.random().nextInt(10)) {
            case 0 -> run.same("ZREMRANGEBY" + by, key, bounds);
            case 1 -> run.same("ZRANGESTORE", run.key("zset"), key, bounds, "BY" + by, run.maybe("REV"), options(run));
            case 2, 3 -> run.same(countCommand, key, bounds);
            case 4, 5, 6 -> run.same(run.oneOf("ZRANGEBY", "ZREVRANGEBY") + by, key, bounds, options(run));
            default -> run.same("ZRANGE", key, bounds, run.maybe("REV"), options(run), "by" + by);
        }
    }

    private static List<?> options(DifferentialRun run) {
        return List.of(
                run.oneIn(3) ? List.of("LIMIT", run.oneIn(3) ? run.integer() : 1, run.integer()) : List.of(),
                run.oneIn(3) ? List.of("WITHSCORES") : List.of());
    }

    private static void pop(DifferentialRun run, String key) {
        List<String> keys = run.several(1, 3, () -> run.key("zset"));
        List<?> fromFirst = List.of(keys.size(), keys, run.oneOf("MIN", "max"), run.maybe("COUNT", run.integer()));
        switch (run.random().nextInt(4)) {
            case 0 -> run.same(run.oneOf("ZPOPMIN", "ZPOPMAX"), key, run.maybe(run.integer()));
            case 1 -> run.same("ZMPOP", fromFirst);
            case 2 -> run.sameInTransaction(run.oneOf("BZPOPMIN", "BZPOPMAX"), keys, run.timeout());
            default -> run.sameInTransaction("BZMPOP", run.timeout(), fromFirst);
        }
    }

    private static void combine(DifferentialRun run, String destination) {
        List<String> keys = run.several(1, 4, () -> run.key(run.oneIn(4) ? "set" : "zset"));
        String command = run.oneOf("ZUNION", "ZINTER", "ZDIFF");
        List<String> aggregate = run.oneIn(3) ? List.of("AGGREGATE", run.oneOf("sum", "MIN", "MAX")) : List.of();
        switch (run.random().nextInt(8)) {
            case 0 -> run.same("SADD", run.key("set"), run.several(1, run.oneIn(4) ? 200 : 5, () -> member(run)));
            case 1 -> run.same("ZINTERCARD", run.oneIn(10) ? 0 : keys.size(), keys, run.maybe("LIMIT", run.integer()));
            case 2 -> run.same(command + "STORE", destination, keys.size(), keys, aggregate, run.maybe("x"));
            case 3 -> {
                List<String> weights = run.several(keys.size(), keys.size(), () -> run.oneOf("1", "1.1", "3", "inf"));
                run.sameUndamaged(command + "STORE", destination, keys.size(), keys, "WEIGHTS", weights, aggregate);
            }
            default -> {
                List<String> weights = run.maybe("weights", run.several(keys.size(), keys.size(), () -> score(run)));
                run.same(command, keys.size(), keys, weights, aggregate, run.maybe("WITHSCORES"));
            }
        }
    }

    private static void pickAtRandom(DifferentialRun run, String key) {
        int count = run.random().nextInt(-20, 200);
        DifferentialReply picked = run.onEngine("ZRANDMEMBER", key, count, "WITHSCORES");
        DifferentialReply expected = run.onRedis("ZRANDMEMBER", key, count, "WITHSCORES");
        assertThat(picked.type() + picked.text()).isEqualTo(expected.type() + expected.text());
        if (!picked.isError()) {
            assertThat(contents(run, key)).containsAll(pairs(picked));
            if (count > 0) {
                assertThat(pairs(picked)).doesNotHaveDuplicates();
            }
        }
    }

    private static void scan(DifferentialRun run, String key) {
        List<List<String>> found = new ArrayList<>();
        String cursor = "0";
        do {
            DifferentialReply page = run.onEngine("ZSCAN", key, cursor, "COUNT", 40);
            if (page.isError()) {
                assertThat(page).isEqualTo(run.onRedis("ZSCAN", key, cursor));
                return;
            }
            cursor = page.elements().getFirst().text();
            found.addAll(pairs(page.elements().getLast()));
        } while (!cursor.equals("0"));
        assertThat(found).containsExactlyInAnyOrderElementsOf(contents(run, key));
    }

    private static void printScores(DifferentialRun run) {
        Random random = run.random();
        List<String> members = run.several(100, 100, () -> {
            double score = switch (random.nextInt(4)) {
                case 0 -> Double.longBitsToDouble(random.nextLong(Double.doubleToLongBits(Double.MAX_VALUE)));
                case 1 -> Math.scalb(1.0, random.nextInt(-1074, 1024));
                case 2 -> -random.nextInt(100_000) * Math.pow(10, random.nextInt(-12, 24));
                default -> random.nextDouble() * Math.pow(10, random.nextInt(-8, 24));
            };
            return List.of(score, random.nextInt());
        });
        run.sameUndamaged("ZADD", "scores", members, "-0", "negative zero");
        run.sameUndamaged("ZPOPMIN", "scores", 101);
    }

    private static List<List<String>> contents(DifferentialRun run, String key) {
        return pairs(run.onRedis("ZRANGE", key, 0, -1, "WITHSCORES"));
    }

    private static List<List<String>> pairs(DifferentialReply reply) {
        return reply.texts().stream().gather(Gatherers.windowFixed(2)).toList();
    }

    private static String score(DifferentialRun run) {
        return switch (run.random().nextInt(10)) {
            case 0 -> run.oneOf("inf", "+inf", "-inf", "-Infinity");
            case 1 -> run.oneOf("nan", "1e400", "1e-400", "0x1.8p1", "0xA", ".5", "5.", "1f", "", " 2", "2 ", "1\0x");
            case 2, 3 -> Double.toString(run.random().nextInt(-200, 200) / 10.0);
            default -> Long.toString(run.integer());
        };
    }

    private static String member(DifferentialRun run) {
        return run.oneIn(2) ? run.value() : manyMembers(run);
    }

    private static String manyMembers(DifferentialRun run) {
        return "v" + run.random().nextInt(600);
    }
}
