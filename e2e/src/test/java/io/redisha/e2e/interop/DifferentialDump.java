package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** The two servers encode a value differently, so each is given its own payloads and the other's. */
final class DifferentialDump implements DifferentialFamily {
    private final List<DifferentialFamily> suppliers = List.of(
            new DifferentialStrings(),
            new DifferentialHashes(),
            new DifferentialSets(),
            new DifferentialLists(),
            new DifferentialSortedSets(),
            new DifferentialStreams());
    private final ServerProcess engineTarget;
    private final ServerProcess redisTarget;

    DifferentialDump(ServerProcess engineTarget, ServerProcess redisTarget) {
        this.engineTarget = engineTarget;
        this.redisTarget = redisTarget;
    }

    @Override
    public void step(DifferentialRun run) {
        run.oneOf(suppliers).step(run);
        if (run.oneIn(5)) {
            migrate(run);
        } else {
            dumpAndRestore(run, key(run));
        }
    }

    /** It is never damaged, which could change its target or make its timeout short. */
    private void migrate(DifferentialRun run) {
        boolean several = run.oneIn(2);
        List<?> arguments = List.of(
                several && !run.oneIn(10) ? "" : key(run),
                run.oneIn(20) ? "x" : run.oneOf("0", "1"),
                run.oneIn(20) ? "x" : "60000",
                run.maybe("COPY"),
                run.maybe("replace"),
                run.oneIn(4) ? List.of("AUTH2", "default", "any") : List.of(),
                run.oneIn(20) ? List.of("x") : List.of(),
                // Redis would send a key twice that is named twice.
                several
                        ? List.of(
                                "KEYS",
                                run.several(1, 4, () -> key(run)).stream()
                                        .distinct()
                                        .toList())
                        : List.of());
        run.sameForBoth(
                List.of("MIGRATE", ServerProcess.HOST, engineTarget.port(), arguments),
                List.of("MIGRATE", ServerProcess.HOST, redisTarget.port(), arguments));
    }

    private static String key(DifferentialRun run) {
        return run.oneIn(5) ? run.key("stream") : run.anyKey();
    }

    private static void dumpAndRestore(DifferentialRun run, String key) {
        DifferentialReply ours = run.onEngine("DUMP", key);
        DifferentialReply theirs = run.onRedis("DUMP", key);
        assertThat(ours.type()).isEqualTo(theirs.type());
        if (ours.isNil()) {
            return;
        }
        String payload = run.oneOf(ours.text(), theirs.text());
        boolean absolute = run.oneIn(3);
        long time = run.oneIn(2) ? 0 : DifferentialKeys.time(run, absolute ? "PXAT" : "PX");
        run.same(
                run.oneOf("RESTORE", "RESTORE-ASKING"),
                "restored:" + run.random().nextInt(40),
                // Redis' sum of the time and a longer time to live overflows.
                Math.min(time, Long.MAX_VALUE / 2),
                run.oneIn(10) ? damaged(run, payload) : payload,
                absolute ? List.of("ABSTTL") : List.of(),
                run.oneIn(4) ? List.of() : List.of("replace"),
                run.several(0, run.oneIn(4) ? 2 : 0, () -> List.of(run.oneOf("IDLETIME", "FREQ"), run.integer())));
    }

    private static String damaged(DifferentialRun run, String payload) {
        int at = (int) (run.random().nextDouble() * payload.length());
        return payload.substring(0, at) + (char) (payload.charAt(at) ^ 1) + payload.substring(at + 1);
    }
}
