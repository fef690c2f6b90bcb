package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Streams and their groups. Entries are either fresh or two hours idle, so that no outcome depends on the clock. */
final class DifferentialStreams implements DifferentialFamily {
    /** Times, and the shape of Redis' own index. */
    private static final Set<String> INCOMPARABLE =
            Set.of("radix-tree-keys", "radix-tree-nodes", "seen-time", "active-time", "idle", "inactive");

    private static final DifferentialReply HIDDEN = new DifferentialReply(':', "", List.of());
    private static final String HOUR = "3600000";
    private static final String TWO_HOURS = "7200000";
    private static final String MOST = "18446744073709551615";

    /** The IDs in use are near this time. */
    private long millis = 1;

    @Override
    public void step(DifferentialRun run) {
        String key = run.key("stream");
        switch (run.random().nextInt(20)) {
            case 0, 1, 2, 3, 4, 5 -> add(run, key);
            case 6, 7 -> read(run, key);
            case 8 -> remove(run, key);
            case 9, 10 -> manageGroup(run, key);
            case 11, 12, 13 -> readInGroup(run, key);
            case 14, 15 -> claim(run, key);
            case 16, 17 -> pending(run, key);
            case 18 -> describe(run, key);
            default -> rare(run, key);
        }
    }

    /** An {@code XINFO} reply with only what two servers must agree on, less these fields too. */
    static DifferentialReply comparable(DifferentialReply reply, Set<String> hidden) {
        List<DifferentialReply> elements = new ArrayList<>();
        String label = "";
        for (DifferentialReply element : reply.elements()) {
            if (INCOMPARABLE.contains(label) || hidden.contains(label)) {
                elements.add(HIDDEN);
            } else {
                elements.add(label.equals("pending") ? withoutTimes(element) : comparable(element, hidden));
            }
            label = element.text();
        }
        return new DifferentialReply(reply.type(), reply.text(), elements);
    }

    /** Each pending entry in a list ends with a time and a count. */
    private static DifferentialReply withoutTimes(DifferentialReply list) {
        return new DifferentialReply(
                list.type(),
                list.text(),
                list.elements().stream()
                        .map(entry -> {
                            List<DifferentialReply> parts = new ArrayList<>(entry.elements());
                            parts.set(parts.size() - 2, HIDDEN);
                            return new DifferentialReply(entry.type(), entry.text(), parts);
                        })
                        .toList());
    }

    private void add(DifferentialRun run, String key) {
        millis += run.random().nextInt(2);
        String id = run.oneIn(10) ? id(run) : millis + run.oneOf("-*", "-*", "-*", "", "-1");
        List<String> fields = run.oneIn(3)
                ? run.several(1, 3, () -> List.of(run.value(), run.value()))
                : List.of("name", run.value());
        run.same(
                "XADD",
                key,
                run.oneIn(9) ? "NOMKSTREAM" : List.of(),
                run.oneIn(12) ? trim(run) : List.of(),
                id,
                fields);
    }

    private void read(DifferentialRun run, String key) {
        switch (run.random().nextInt(4)) {
            case 0 -> run.same("XRANGE", key, bound(run, "-"), bound(run, "+"), count(run));
            case 1 -> run.same("XREVRANGE", key, bound(run, "+"), bound(run, "-"), count(run));
            case 2 -> run.same("XREAD", count(run), streams(run, key, "$"));
            default -> run.same("XLEN", key);
        }
    }

    private void remove(DifferentialRun run, String key) {
        if (run.oneIn(2)) {
            run.same("XDEL", key, ids(run));
            return;
        }
        run.same("XTRIM", key, trim(run));
        // Redis can keep an emptied node and fill it again, which would shift its later approximate trims.
        if (run.sameUndamaged("XLEN", key).text().equals("0")) {
            describe(run, key);
            run.sameUndamaged("DEL", key);
        }
    }

    private void manageGroup(DifferentialRun run, String key) {
        List<String> read =
                run.oneIn(4) ? List.of("ENTRIESREAD", "" + run.random().nextInt(-2, 9)) : List.of();
        String from = run.oneOf("0", "$", id(run));
        switch (run.random().nextInt(10)) {
            case 0 -> run.same("XGROUP", "DESTROY", key, group(run));
            case 1 -> run.same("XGROUP", "CREATECONSUMER", key, group(run), consumer(run));
            case 2 -> run.same("XGROUP", "DELCONSUMER", key, group(run), consumer(run));
            case 3, 4 -> run.same("XGROUP", "SETID", key, group(run), from, read);
            default -> run.same("XGROUP", "CREATE", key, group(run), from, run.maybe("MKSTREAM"), read);
        }
    }

    private void readInGroup(DifferentialRun run, String key) {
        List<String> noAck = run.oneIn(6) ? List.of("NOACK") : List.of();
        run.same("XREADGROUP", "GROUP", group(run), consumer(run), count(run), noAck, streams(run, key, ">"));
    }

    private void claim(DifferentialRun run, String key) {
        String leastIdle = run.oneOf("0", "-5", HOUR);
        if (run.oneIn(2)) {
            run.same(
                    "XAUTOCLAIM",
                    key,
                    group(run),
                    consumer(run),
                    leastIdle,
                    bound(run, "-"),
                    count(run),
                    run.maybe("JUSTID"));
            return;
        }
        List<String> options = run.several(
                0,
                3,
                () -> run.oneOf(List.of(
                        List.of("FORCE"),
                        List.of("JUSTID"),
                        List.of("IDLE", TWO_HOURS),
                        List.of("TIME", Long.toString(run.integer())),
                        List.of("RETRYCOUNT", Long.toString(run.random().nextInt(-1, 9))),
                        List.of("LASTID", id(run)))));
        run.same("XCLAIM", key, group(run), consumer(run), leastIdle, ids(run), options);
    }

    private void pending(DifferentialRun run, String key) {
        switch (run.random().nextInt(3)) {
            case 0 -> run.same("XACK", key, group(run), ids(run));
            case 1 -> run.same("XPENDING", key, group(run));
            default ->
                run.sameAfter(
                        reply -> reply.elements().stream()
                                        .allMatch(entry -> entry.elements().size() == 4)
                                ? withoutTimes(reply)
                                : reply,
                        "XPENDING",
                        key,
                        group(run),
                        run.maybe("IDLE", HOUR),
                        bound(run, "-"),
                        bound(run, "+"),
                        run.random().nextInt(-1, 9),
                        run.maybe(consumer(run)));
        }
    }

    private static void describe(DifferentialRun run, String key) {
        run.sameAfter(
                reply -> comparable(reply, Set.of()),
                "XINFO",
                run.oneOf(List.of(
                        List.of("STREAM", key),
                        List.of("STREAM", key, "FULL", count(run)),
                        List.of("GROUPS", key),
                        List.of("CONSUMERS", key, group(run)))));
    }

    private void rare(DifferentialRun run, String key) {
        switch (run.random().nextInt(8)) {
            case 0 ->
                run.sameUndamaged("CONFIG", "SET", "stream-node-max-entries", run.oneOf("0", "1", "3", "7", "100"));
            case 1 -> run.sameUndamaged("CONFIG", "SET", "stream-node-max-bytes", run.oneOf("0", "100", "4096"));
            case 2 -> addAtTheClocksTime(run);
            case 3 -> run.sameUndamaged("XREAD", "BLOCK", run.oneOf("1", "-1", "x"), "STREAMS", key, "0");
            case 4 -> run.same("COPY", key, run.key("stream"), "REPLACE");
            case 5 -> exhaustIds(run);
            default ->
                run.same(
                        "XSETID",
                        key,
                        id(run),
                        run.maybe("ENTRIESADDED", run.random().nextInt(-1, 200)),
                        run.maybe("MAXDELETEDID", id(run)));
        }
    }

    private static void addAtTheClocksTime(DifferentialRun run) {
        String key = "stream:timed";
        String id = run.onEngine("XADD", key, "MAXLEN", 3, "*", "name", "value").text();
        assertThat(run.onRedis("XADD", key, "MAXLEN", 3, id, "name", "value").text())
                .isEqualTo(id);
    }

    private static void exhaustIds(DifferentialRun run) {
        String key = "stream:exhausted";
        run.sameUndamaged("DEL", key);
        run.sameUndamaged("XADD", key, run.oneOf(MOST, "18446744073709551614") + "-18446744073709551614", "a", "b");
        IntStream.range(0, 3).forEach(i -> run.sameUndamaged("XADD", key, run.oneOf("*", MOST + "-*"), "a", i));
    }

    private List<?> trim(DifferentialRun run) {
        boolean byLength = run.oneIn(2);
        return List.of(
                byLength ? "MAXLEN" : "MINID",
                run.maybe(run.oneOf("~", "~", "=")),
                byLength ? run.random().nextInt(-1, 40) : id(run),
                run.oneIn(4) ? List.of("LIMIT", run.random().nextInt(-1, 12)) : List.of());
    }

    private List<?> streams(DifferentialRun run, String key, String usualId) {
        List<String> more = run.oneIn(4) ? run.several(1, 2, () -> run.key("stream")) : List.of();
        int count = 1 + more.size();
        return List.of(
                "STREAMS", key, more, run.several(count, count, () -> run.oneOf(usualId, usualId, "0", id(run))));
    }

    private List<String> ids(DifferentialRun run) {
        return run.several(1, 8, () -> id(run));
    }

    private String bound(DifferentialRun run, String open) {
        return run.oneIn(2) ? open : run.oneOf("", "(") + id(run);
    }

    private String id(DifferentialRun run) {
        if (run.oneIn(60)) {
            return run.oneOf(
                    "-", "+", "$", ">", "0-0", "01-+1", "1-", "-1", "1-1-1", "1-" + MOST, "18446744073709551616");
        }
        return Math.max(0, millis - run.random().nextInt(25)) + run.oneOf("", "-0", "-1");
    }

    private static List<String> count(DifferentialRun run) {
        return run.maybe("COUNT", run.random().nextInt(-1, 7));
    }

    private static String group(DifferentialRun run) {
        return run.oneIn(4) ? "other group" : "group";
    }

    private static String consumer(DifferentialRun run) {
        return run.oneOf("ann", "bob", "", "\u00ff");
    }
}
