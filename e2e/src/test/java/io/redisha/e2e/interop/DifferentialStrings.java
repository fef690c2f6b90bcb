package io.redisha.e2e.interop;

import java.util.List;

final class DifferentialStrings implements DifferentialFamily {
    @Override
    public void step(DifferentialRun run) {
        String key = run.key("string");
        switch (run.random().nextInt(16)) {
            case 0 -> run.same(run.oneOf("GET", "get", "STRLEN", "GETDEL"), key);
            case 1 -> run.same("MGET", run.several(1, 4, run::anyKey));
            case 2, 3 -> run.same(run.oneOf("SET", "SETNX", "GETSET", "APPEND"), key, run.value());
            case 4, 5, 6 -> {
                run.same("SET", key, run.value(), run.several(0, 3, () -> option(run)));
                // A key that has already expired is counted until it is looked up.
                run.sameUndamaged("GET", key);
            }
            case 7 -> run.same("GETEX", key, run.several(0, 2, () -> option(run)));
            case 8 -> run.same("SETEX", key, DifferentialKeys.time(run, "EX"), run.value());
            case 9 -> run.same("PSETEX", key, DifferentialKeys.time(run, "PX"), run.value());
            case 10 ->
                run.same(run.oneOf("MSET", "MSETNX"), run.several(1, 3, () -> List.of(run.key("string"), run.value())));
            case 11 -> run.same(run.oneOf("GETRANGE", "SUBSTR"), key, run.integer(), run.integer());
            case 12 -> run.same("SETRANGE", key, run.oneIn(10) ? 1020 : run.integer(), run.value());
            case 13 -> run.same(run.oneOf("INCR", "DECR"), key);
            case 14 -> run.same(run.oneOf("INCRBY", "DECRBY"), key, run.integer());
            default -> addDecimals(run, key);
        }
    }

    private static void addDecimals(DifferentialRun run, String key) {
        if (run.oneIn(2)) {
            run.same("SET", key, run.decimal(), "KEEPTTL");
        }
        for (String increment : run.several(1, 4, run::decimal)) {
            run.same("INCRBYFLOAT", key, increment);
        }
    }

    private static List<?> option(DifferentialRun run) {
        if (run.oneIn(2)) {
            return List.of(run.oneOf("NX", "xx", "GET", "KeepTtl", "PERSIST"));
        }
        String form = run.oneOf("EX", "PX", "EXAT", "PXAT");
        return List.of(form, DifferentialKeys.time(run, form));
    }
}
