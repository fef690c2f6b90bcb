package io.redisha.e2e.interop;

import java.util.List;

final class DifferentialHashes implements DifferentialFamily {
    @Override
    public void step(DifferentialRun run) {
        String key = run.key("hash");
        switch (run.random().nextInt(16)) {
            case 0, 1, 2 ->
                run.same(run.oneOf("HSET", "HMSET"), key, run.several(1, 3, () -> List.of(field(run), run.value())));
            case 3 -> run.same("HSETNX", key, field(run), run.value());
            case 4, 5 -> run.same(run.oneOf("HGET", "HEXISTS", "HSTRLEN"), key, field(run));
            case 6 -> run.same("HMGET", key, run.several(1, 4, () -> field(run)));
            case 7, 8 -> run.same("HDEL", key, run.several(1, 8, () -> field(run)));
            case 9 -> run.same("HINCRBY", key, field(run), run.integer());
            case 10 -> run.same("HINCRBYFLOAT", key, field(run), run.decimal());
            case 11 -> run.sameInAnyOrder(1, run.oneOf("HKEYS", "HVALS", "HLEN"), key);
            case 12 -> run.sameInAnyOrder(2, "HGETALL", key);
            case 13 -> DifferentialEntries.scan(run, "HSCAN", key, 2);
            case 14 -> DifferentialEntries.pick(run, "HRANDFIELD", key, run.maybe("withValues"));
            default -> resize(run, key);
        }
    }

    private static void resize(DifferentialRun run, String key) {
        if (run.oneIn(4)) {
            run.same(
                    "HSET",
                    key,
                    run.several(100, 200, () -> List.of("v" + run.random().nextInt(400), run.integer())));
        } else {
            run.same("DEL", key);
        }
    }

    private static String field(DifferentialRun run) {
        return run.oneIn(6) ? run.value() : "v" + run.random().nextInt(6);
    }
}
