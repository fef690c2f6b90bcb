package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;

/** What a server says of itself, and of how it stores a key. */
final class DifferentialObjects implements DifferentialFamily {
    private static final String KEY = "object";

    @Override
    public void step(DifferentialRun run) {
        switch (run.random().nextInt(9)) {
            case 0 -> run.sameAfter(DifferentialReply::kind, "OBJECT", run.oneOf("REFCOUNT", "IDLETIME"), run.anyKey());
            case 1 ->
                run.sameAfter(
                        DifferentialReply::kind, "MEMORY", "USAGE", run.anyKey(), run.maybe("SAMPLES", run.integer()));
            case 2 -> restoreIdleTime(run);
            case 3 -> restoreFrequency(run);
            case 4 -> run.sameAfter(DifferentialReply::kind, "LOLWUT", run.maybe("VERSION", run.oneOf("7", "x")));
            default -> compareEncoding(run);
        }
    }

    /** Only a new value is asked about, since Redis' choice also depends on what a value has been through. */
    private static void compareEncoding(DifferentialRun run) {
        int size = run.oneIn(4)
                ? run.oneOf(List.of(128, 129, 512, 513))
                : run.random().nextInt(1, 9);
        String prefix = run.oneOf("", "", "v", "v".repeat(run.random().nextInt(40, 70)));
        List<String> names = IntStream.range(0, size).mapToObj(i -> prefix + i).toList();
        // Lists and hashes leave their compact form sooner than in Redis.
        List<String> few = names.subList(0, Math.min(size, 20));
        List<?> pairs = names.stream().map(name -> List.of(1, name)).toList();
        run.sameUndamaged("DEL", KEY);
        switch (run.random().nextInt(6)) {
            case 0 -> run.sameUndamaged("SET", KEY, run.oneIn(2) ? names.getLast() : run.value());
            case 1 -> run.sameUndamaged("RPUSH", KEY, few);
            case 2 -> run.sameUndamaged("SADD", KEY, names);
            case 3 -> run.sameUndamaged("ZADD", KEY, pairs);
            case 4 ->
                run.sameUndamaged(
                        "HSET", KEY, few.stream().map(name -> List.of(name, 1)).toList());
            default -> run.sameUndamaged("XADD", KEY, "1-1", pairs);
        }
        run.sameUndamaged("OBJECT", "ENCODING", KEY);
    }

    private static void restoreIdleTime(DifferentialRun run) {
        int seconds = run.random().nextInt(100_000);
        restore(run, "IDLETIME", seconds);
        long tolerance = DifferentialKeys.CLOCK_TOLERANCE.toSeconds();
        assertThat(List.of(run.onEngine("OBJECT", "IDLETIME", KEY), run.onRedis("OBJECT", "IDLETIME", KEY)))
                .allMatch(reply -> Math.abs(Long.parseLong(reply.text()) - seconds) <= tolerance);
        run.sameUndamaged("OBJECT", "FREQ", KEY);
    }

    private static void restoreFrequency(DifferentialRun run) {
        run.sameUndamaged("CONFIG", "SET", "maxmemory-policy", "allkeys-lfu", "lfu-decay-time", 0);
        restore(run, "FREQ", run.random().nextInt(256));
        run.sameUndamaged("OBJECT", run.oneOf("FREQ", "FREQ", "IDLETIME"), KEY);
        run.sameUndamaged("CONFIG", "SET", "maxmemory-policy", "noeviction");
    }

    private static void restore(DifferentialRun run, String option, int value) {
        run.sameUndamaged("SET", KEY, "text");
        run.sameUndamaged("RESTORE", KEY, 0, run.sameUndamaged("DUMP", KEY).text(), "REPLACE", option, value);
    }
}
