package io.redisha.e2e.interop;

import java.util.List;

final class DifferentialBitmaps implements DifferentialFamily {
    @Override
    public void step(DifferentialRun run) {
        String key = run.key("string");
        switch (run.random().nextInt(12)) {
            case 0 -> run.same("SET", key, bytes(run));
            case 1, 2 -> run.same("SETBIT", key, offset(run), run.random().nextInt(2));
            case 3 -> run.same("GETBIT", key, offset(run));
            case 4, 5 -> run.same("BITCOUNT", key, run.maybe(index(run), index(run), unit(run)));
            case 6, 7 ->
                run.same(
                        "BITPOS",
                        key,
                        run.random().nextInt(2),
                        run.maybe(index(run), run.maybe(index(run), unit(run))));
            case 8 -> {
                String operator = run.oneOf("AND", "or", "XOR", "NOT", "NAND");
                run.sameUndamaged("BITOP", operator, key, run.several(1, 3, () -> run.key("string")));
                run.sameUndamaged("GET", key);
            }
            default -> useFields(run, key);
        }
    }

    /** Redis lengthens the string for a write that then fails, and reports that only along with some other change. */
    private static void useFields(DifferentialRun run, String key) {
        List<String> operations = run.several(0, 4, () -> operation(run));
        List<?> change = operations.contains("FAIL") ? List.of("INCRBY", "u8", 0, 1) : List.of();
        run.same(run.oneIn(5) ? "BITFIELD_RO" : "BITFIELD", key, change, operations);
    }

    /** Long runs of equal bits around a few random ones, sometimes longer than what BITOP takes at once. */
    private static String bytes(DifferentialRun run) {
        String filler = run.oneOf("\0", "\u00ff");
        int longest = run.oneIn(4) ? 20_000 : 70;
        return filler.repeat(run.random().nextInt(longest))
                + String.join("", run.several(0, 12, () -> (char) run.random().nextInt(256)))
                + filler.repeat(run.random().nextInt(longest));
    }

    private static long offset(DifferentialRun run) {
        return run.oneIn(20)
                ? run.oneOf(List.of(-1L, 1L << 32, 9000L))
                : run.random().nextInt(200);
    }

    private static long index(DifferentialRun run) {
        return run.oneIn(2) ? run.integer() : run.random().nextInt(-900, 900);
    }

    private static List<String> unit(DifferentialRun run) {
        return run.maybe(run.oneOf("BIT", "bit", "BYTE"));
    }

    private static List<?> operation(DifferentialRun run) {
        int width = run.oneIn(3) ? run.random().nextInt(62, 65) : run.random().nextInt(run.oneIn(2) ? 9 : 66);
        String type = run.oneOf("i", "u") + width;
        String offset = (run.oneIn(4) ? "#" : "") + offset(run);
        long value = run.oneIn(2)
                ? run.integer()
                : run.random().nextLong() >> run.random().nextInt(64);
        List<String> overflow = run.maybe("OVERFLOW", run.oneOf("WRAP", "sat", "SAT", "FAIL"));
        return run.oneIn(3)
                ? List.of("GET", type, offset)
                : List.of(overflow, run.oneOf("SET", "incrby"), type, offset, value);
    }
}
