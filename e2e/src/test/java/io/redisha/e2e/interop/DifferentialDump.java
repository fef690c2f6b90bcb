package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** The two servers encode a value differently, so each is given its own payloads and the other's. */
final class DifferentialDump implements DifferentialFamily {
    private static final List<DifferentialFamily> SUPPLIERS = List.of(
            new DifferentialStrings(),
            new DifferentialHashes(),
            new DifferentialSets(),
            new DifferentialLists(),
            new DifferentialSortedSets(),
            new DifferentialStreams());

    @Override
    public void step(DifferentialRun run) {
        run.oneOf(SUPPLIERS).step(run);
        String key = run.oneIn(5) ? run.key("stream") : run.anyKey();
        DifferentialReply ours = run.onEngine("DUMP", key);
        DifferentialReply theirs = run.onRedis("DUMP", key);
        assertThat(ours.type()).isEqualTo(theirs.type());
        if (ours.isNil()) {
            run.sameUndamaged("MIGRATE", ServerProcess.HOST, 0, key, run.oneOf("0", "x"), 1, run.maybe("KEYS", key));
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
        int at = run.random().nextInt(payload.length());
        return payload.substring(0, at) + (char) (payload.charAt(at) ^ 1) + payload.substring(at + 1);
    }
}
