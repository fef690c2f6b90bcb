package io.redisha.e2e.interop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A data command, as Redis describes it: one that reads, writes, or belongs to scripts or transactions.
 *
 * @param name such as {@code get} or {@code xinfo|groups}
 * @param arity the number of its words, or the negative of their least number
 * @param varies whether the same data may give another reply
 * @param options the keywords that it knows
 */
record DifferentialCommand(String name, int arity, boolean varies, List<String> options) {
    private static final Set<String> CATEGORIES = Set.of("@read", "@write", "@scripting", "@transaction");

    /** These are in the category of scripts, and concern no data. */
    private static final Set<String> LEFT_OUT =
            Set.of("script|help", "script|kill", "script|debug", "function|help", "function|kill");

    static List<DifferentialCommand> allOf(ServerProcess redis) throws IOException {
        try (DifferentialConnection connection = new DifferentialConnection(redis)) {
            return connection.ask("COMMAND").elements().stream()
                    .flatMap(row -> Stream.concat(Stream.of(row), row.elements().getLast().elements().stream()))
                    .map(DifferentialReply::elements)
                    .filter(row -> row.get(6).texts().stream().anyMatch(CATEGORIES::contains))
                    .filter(row -> !LEFT_OUT.contains(row.getFirst().text()))
                    .map(row -> of(row, connection))
                    .sorted(Comparator.comparing(DifferentialCommand::name))
                    .toList();
        }
    }

    private static DifferentialCommand of(List<DifferentialReply> row, DifferentialConnection connection) {
        String name = row.getFirst().text();
        List<String> docs = connection.ask("COMMAND", "DOCS", name).texts();
        List<String> options = new ArrayList<>();
        for (int i = 1; i < docs.size(); i++) {
            if (docs.get(i - 1).equals("token")) {
                options.add(docs.get(i));
            }
        }
        boolean varies = row.get(7).texts().stream().anyMatch(tip -> tip.startsWith("nondeterministic_output"));
        return new DifferentialCommand(name, Integer.parseInt(row.get(1).text()), varies, options);
    }

    List<String> words() {
        return List.of(name.split("\\|"));
    }
}
