package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Key, expiry and database commands. */
final class DifferentialKeys implements DifferentialFamily {
    /** The servers run each command at slightly different times. */
    static final Duration CLOCK_TOLERANCE = Duration.ofSeconds(30);

    private static final long YEAR_2200_SECONDS = 7_258_118_400L;

    /** An invalid or past time, or one so far off, and so far from others, that no clock decides an outcome. */
    static long time(DifferentialRun run, String form) {
        boolean absolute = form.endsWith("AT");
        if (run.oneIn(8)) {
            return run.oneOf(List.of(absolute ? 1L : 0L, 0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE - 1000));
        }
        long seconds = absolute
                ? YEAR_2200_SECONDS + run.random().nextInt(3)
                : 1000L * run.random().nextInt(100, 1_000_000);
        return form.startsWith("P") ? 1000 * seconds : seconds;
    }

    @Override
    public void step(DifferentialRun run) {
        String key = run.anyKey();
        switch (run.random().nextInt(16)) {
            case 0 -> run.same(run.oneOf("DEL", "UNLINK", "EXISTS", "TOUCH"), run.several(1, 3, run::anyKey));
            case 1 -> run.same(run.oneOf("TYPE", "PERSIST"), key);
            case 2 -> run.same(run.oneOf("RENAME", "RENAMENX"), key, run.anyKey());
            case 3 -> run.same("COPY", key, run.anyKey(), run.maybe("DB", database(run)), run.maybe("replace"));
            case 4 -> run.same("MOVE", key, database(run));
            case 5, 6, 7 -> expire(run, key);
            case 8, 9 -> compareTime(run, run.oneOf("TTL", "PTTL", "EXPIRETIME", "PEXPIRETIME"), key);
            case 10 -> run.sameInAnyOrder(1, "KEYS", pattern(run));
            case 11 -> scan(run);
            case 12 -> randomKey(run);
            case 13 -> changeDatabases(run);
            default -> run.same("SET", run.key("string"), run.value());
        }
    }

    private static void expire(DifferentialRun run, String key) {
        String form = run.oneOf("EX", "PX", "EXAT", "PXAT");
        String command = (form.startsWith("P") ? "PEXPIRE" : "EXPIRE") + (form.endsWith("AT") ? "AT" : "");
        run.same(command, key, time(run, form), run.several(0, 2, () -> run.oneOf("NX", "XX", "gt", "LT")));
    }

    private static void compareTime(DifferentialRun run, String command, String key) {
        long actual = Long.parseLong(run.onEngine(command, key).text());
        long expected = Long.parseLong(run.onRedis(command, key).text());
        long tolerance = command.startsWith("P") ? CLOCK_TOLERANCE.toMillis() : CLOCK_TOLERANCE.toSeconds();
        assertThat(actual).isCloseTo(expected, within(expected < 0 ? 0 : tolerance));
    }

    private static void scan(DifferentialRun run) {
        List<?> filters = List.of(
                run.maybe("MATCH", pattern(run)), run.maybe("TYPE", run.oneOf("string", "LIST", "zset", "other")));
        DifferentialReply whole = run.sameAfter(DifferentialReply::kind, "SCAN", run.oneIn(10) ? "x" : "0", filters);
        if (whole.isError()) {
            return;
        }
        List<String> keys = new ArrayList<>();
        int pageSize = run.random().nextInt(1, 6);
        String cursor = "0";
        do {
            List<String> page =
                    run.onEngine("SCAN", cursor, "COUNT", pageSize, filters).texts();
            cursor = page.getFirst();
            keys.addAll(page.subList(1, page.size()));
        } while (!cursor.equals("0"));
        assertThat(keys)
                .containsExactlyInAnyOrderElementsOf(run.onRedis("SCAN", 0, "COUNT", 100_000, filters)
                        .elements()
                        .getLast()
                        .texts());
    }

    private static void randomKey(DifferentialRun run) {
        DifferentialReply key = run.onEngine("RANDOMKEY");
        if (key.isNil()) {
            assertThat(key).isEqualTo(run.onRedis("RANDOMKEY"));
        } else {
            assertThat(run.onRedis("KEYS", "*").texts()).contains(key.text());
        }
        run.same("DBSIZE");
    }

    private static void changeDatabases(DifferentialRun run) {
        if (run.oneIn(20)) {
            run.same(run.oneOf("FLUSHDB", "FLUSHALL"), run.maybe(run.oneOf("SYNC", "async", "x")));
        } else if (run.oneIn(3)) {
            run.same("SWAPDB", database(run), database(run));
        } else {
            run.same("SELECT", database(run));
        }
    }

    private static String database(DifferentialRun run) {
        return run.oneIn(8) ? run.oneOf("-1", "16", "2147483648", "x") : run.oneOf("0", "0", "1");
    }

    private static String pattern(DifferentialRun run) {
        return run.oneOf("*", "s*", "*:[0-2]", "?et:*", "*[^1]", "*s*t*:\\3", "string:1", "[", "");
    }
}
