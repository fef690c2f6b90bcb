package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

final class DifferentialSets implements DifferentialFamily {
    @Override
    public void step(DifferentialRun run) {
        String key = run.key("set");
        List<String> keys = run.several(1, 4, () -> run.key("set"));
        switch (run.random().nextInt(18)) {
            case 0, 1, 2, 3 -> run.same("SADD", key, run.several(1, 8, () -> member(run)));
            case 4 -> run.same(run.oneOf("SREM", "SMISMEMBER"), key, run.several(1, 6, () -> member(run)));
            case 5 -> run.same("SISMEMBER", key, member(run));
            case 6 -> run.same("SMOVE", key, run.key("set"), member(run));
            case 7 -> run.sameInAnyOrder(1, run.oneOf("SMEMBERS", "SCARD"), key);
            case 8, 9 -> run.sameInAnyOrder(1, run.oneOf("SINTER", "SUNION", "SDIFF"), keys);
            case 10 -> run.same(run.oneOf("SINTERSTORE", "SUNIONSTORE", "SDIFFSTORE"), key, keys);
            case 11 ->
                run.same(
                        "SINTERCARD",
                        run.oneIn(8) ? run.integer() : keys.size(),
                        keys,
                        run.maybe("LIMIT", run.integer()));
            case 12 -> DifferentialEntries.scan(run, "SSCAN", key, 1);
            case 13 -> DifferentialEntries.pick(run, "SRANDMEMBER", key, List.of());
            case 14, 15 -> pop(run, key);
            case 16 ->
                run.same(
                        "SADD",
                        key,
                        run.several(
                                1, run.oneIn(4) ? 900 : 5, () -> run.random().nextInt(-700, 700)));
            default -> listIntegersInOrder(run, key);
        }
    }

    /** It pops from a copy that nothing else uses. Redis' copy is then made again, less what the engine chose. */
    private static void pop(DifferentialRun run, String key) {
        String copy = "popped:" + run.random().nextInt(20);
        run.sameUndamaged("DEL", copy);
        run.sameUndamaged("COPY", key, copy);
        DifferentialReply popped = run.sameAfter(DifferentialEntries::shape, "SPOP", copy, run.maybe(run.integer()));
        if (!popped.isError() && !popped.texts().isEmpty()) {
            run.onRedis("COPY", key, copy, "REPLACE");
            assertThat(run.onRedis("SREM", copy, popped.texts()).text())
                    .isEqualTo(Integer.toString(popped.texts().size()));
        }
    }

    private static void listIntegersInOrder(DifferentialRun run, String key) {
        run.sameUndamaged("DEL", key);
        run.sameUndamaged("SADD", key, run.several(1, 30, run::integer));
        run.sameUndamaged(run.oneOf("SMEMBERS", "SINTER", "SUNION"), key);
    }

    private static Object member(DifferentialRun run) {
        return run.oneIn(5) ? run.value() : run.integer();
    }
}
