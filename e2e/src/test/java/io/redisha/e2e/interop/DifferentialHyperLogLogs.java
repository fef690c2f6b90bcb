package io.redisha.e2e.interop;

/** The values are strings, so the comparison of the data also holds the engine to Redis' bytes. */
final class DifferentialHyperLogLogs implements DifferentialFamily {
    @Override
    public void step(DifferentialRun run) {
        String key = run.key("hll");
        switch (run.random().nextInt(14)) {
            case 0, 1, 2 -> run.same("PFADD", key, run.several(0, 4, run::value));
            case 3, 4, 5 -> run.same("PFADD", key, run.several(1, run.oneIn(8) ? 900 : 40, run.random()::nextLong));
            case 6, 7 -> run.same("PFCOUNT", key);
            case 8 -> run.same("PFCOUNT", key, run.several(1, 3, () -> run.key("hll")));
            case 9 -> run.same("PFMERGE", key, run.several(0, 2, () -> run.key("hll")));
            case 10 -> run.same("PFDEBUG", run.oneIn(10) ? run.oneOf("GETREG", "todense", "x") : "DECODE", key);
            case 11 -> run.same("PFDEBUG", "ENCODING", key);
            case 12 -> run.same("DEL", key, run.key("hll"));
            default -> corrupt(run);
        }
        run.sameUndamaged("GET", key);
    }

    /** No elements are added: Redis keeps those that it had added before it met the damage. */
    private static void corrupt(DifferentialRun run) {
        String key = "hll:corrupt";
        run.sameUndamaged("PFADD", key, run.several(1, 9, run::value));
        run.sameUndamaged("SETRANGE", key, run.random().nextInt(24), run.oneOf("\0", "a", "\u00ff\u00ff"));
        run.sameUndamaged("PFCOUNT", key, run.maybe("hll:missing"));
        run.sameUndamaged("PFMERGE", run.key("hll"), key);
        run.sameUndamaged("DEL", key);
    }
}
