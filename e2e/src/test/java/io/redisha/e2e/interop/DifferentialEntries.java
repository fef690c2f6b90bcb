package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Gatherers;

/** Checks the scans and random picks of hashes and sets, whose replies may rightly differ from Redis'. */
final class DifferentialEntries {
    private DifferentialEntries() {}

    /** @param width 2 if each name comes with its value */
    static void scan(DifferentialRun run, String command, String key, int width) {
        List<String> filter = run.maybe("MATCH", run.oneOf("*", "v1*", "*[0-4]", "-*", ""));
        String start = run.oneIn(6) ? run.oneOf("x", "-1", "+0", "", "18446744073709551616") : "0";
        DifferentialReply first =
                run.sameAfter(DifferentialReply::kind, command, key, start, filter, run.maybe("COUNT", run.integer()));
        if (first.isError() || run.onRedis(command, key, 0).isError()) {
            return;
        }
        List<List<String>> entries = new ArrayList<>();
        int pageSize = run.random().nextInt(1, 60);
        String cursor = "0";
        do {
            DifferentialReply page = run.onEngine(command, key, cursor, filter, "COUNT", pageSize);
            cursor = page.elements().getFirst().text();
            entries.addAll(groups(page.elements().getLast(), width));
        } while (!cursor.equals("0"));
        DifferentialReply whole = run.onRedis(command, key, 0, filter, "COUNT", 1_000_000);
        assertThat(entries)
                .containsExactlyInAnyOrderElementsOf(groups(whole.elements().getLast(), width));
    }

    /** @param option {@code WITHVALUES} or nothing */
    static void pick(DifferentialRun run, String command, String key, List<String> option) {
        long count = run.oneIn(8)
                ? run.oneOf(List.of(Long.MIN_VALUE, Long.MAX_VALUE, 30L, -300L))
                : run.random().nextInt(-5, 6);
        run.sameAfter(DifferentialEntries::shape, command, key, run.maybe(count, option));
        DifferentialReply picks = run.onEngine(command, key, count, option);
        if (picks.isError()) {
            return;
        }
        int width = 1 + option.size();
        assertThat(groups(picks, width)).isSubsetOf(groups(run.onRedis(command, key, 1_000_000, option), width));
        if (count > 0) {
            assertThat(groups(picks, width)).doesNotHaveDuplicates();
        }
    }

    /** The reply with the content of its strings left out. */
    static DifferentialReply shape(DifferentialReply reply) {
        return new DifferentialReply(
                reply.type(),
                reply.type() == '$' ? "" : reply.text(),
                reply.elements().stream().map(DifferentialEntries::shape).toList());
    }

    private static List<List<String>> groups(DifferentialReply reply, int width) {
        return reply.texts().stream().gather(Gatherers.windowFixed(width)).toList();
    }
}
