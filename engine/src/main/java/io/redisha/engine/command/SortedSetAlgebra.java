package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Scores.Layout;
import io.redisha.engine.store.Entries;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ScoreCursor;
import io.redisha.engine.store.SortedSets;
import io.redisha.engine.store.ValueType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * One run of a union, intersection or difference of sorted sets and sets. The result is built off the heap.
 *
 * <p>A member's scores are combined from the smallest input to the largest, ties in the order of the keys. That is
 * Redis' order, and it depends on the data alone, so every node rounds a sum alike.
 */
final class SortedSetAlgebra {
    private static final CommandException BAD_WEIGHT = CommandException.error("weight value is not a float");

    private final Call call;
    private final Keyspace keyspace;
    private final SortedSets sortedSets;
    private final Operation operation;
    private final Output output;
    private final List<Input> inputs = new ArrayList<>();
    private Aggregate aggregate = Aggregate.SUM;
    private boolean withScores;
    private long limit;
    private long counted;

    enum Operation {
        UNION,
        INTERSECTION,
        DIFFERENCE
    }

    private enum Output {
        REPLY,
        STORE,
        COUNT
    }

    private enum Aggregate {
        SUM,
        MIN,
        MAX;

        double apply(double total, double score) {
            return switch (this) {
                case SUM -> zeroIfNaN(total + score);
                case MIN -> score < total ? score : total;
                case MAX -> score > total ? score : total;
            };
        }
    }

    private interface Visitor {
        /** Returns whether to go on. */
        boolean visit(Slice member, double score);
    }

    private SortedSetAlgebra(Call call, Operation operation, Output output) {
        this.call = call;
        this.operation = operation;
        this.output = output;
        keyspace = call.keyspace();
        sortedSets = keyspace.sortedSets();
    }

    static void reply(Call call, Operation operation, Scores scores) {
        SortedSetAlgebra algebra = new SortedSetAlgebra(call, operation, Output.REPLY);
        long result = algebra.compute();
        try {
            scores.replyRange(
                    call, result, 0, call.keyspace().sizeOf(result), false, Layout.of(call, algebra.withScores));
        } finally {
            call.keyspace().free(result);
        }
    }

    static void store(Call call, Operation operation, KeyEvent event) {
        StoredResults.store(call, call.arg(1), new SortedSetAlgebra(call, operation, Output.STORE).compute(), event);
    }

    static void zintercard(Call call) {
        SortedSetAlgebra algebra = new SortedSetAlgebra(call, Operation.INTERSECTION, Output.COUNT);
        algebra.parse();
        algebra.intersect((member, score) -> ++algebra.counted != algebra.limit);
        call.reply().integer(algebra.counted);
    }

    /** Returns a detached sorted set. */
    private long compute() {
        parse();
        Slice key = output == Output.STORE ? call.arg(1) : new Slice();
        return keyspace.buildDetached(key, SORTED_SET, this::fill);
    }

    private void fill(long result) {
        switch (operation) {
            case UNION -> unite(result);
            case INTERSECTION -> intersect((member, score) -> put(result, member, score));
            case DIFFERENCE -> subtract(result);
        }
    }

    private void unite(long result) {
        sortedSets.expectAtLeast(result, inputs.getLast().size);
        for (Input input : inputs) {
            boolean first = sortedSets.size(result) == 0;
            input.visit((member, score) -> {
                double weighted = zeroIfNaN(score * input.weight);
                double total = first ? Double.NaN : sortedSets.score(result, member);
                if (total == 0) {
                    // A stored zero is not replaced by the equal one of the other sign.
                    sortedSets.remove(result, member);
                }
                return put(result, member, Double.isNaN(total) ? weighted : aggregate.apply(total, weighted));
            });
        }
    }

    private void intersect(Visitor common) {
        Input smallest = inputs.getFirst();
        smallest.visit((member, score) -> {
            double total = zeroIfNaN(score * smallest.weight);
            for (int i = 1; i < inputs.size(); i++) {
                double other = inputs.get(i).score(member);
                if (Double.isNaN(other)) {
                    return true;
                }
                total = aggregate.apply(total, other * inputs.get(i).weight);
            }
            return common.visit(member, total);
        });
    }

    /** Looks for each member in the other inputs, unless going through those once is less work. */
    private void subtract(long result) {
        Input first = inputs.getFirst();
        List<Input> others =
                inputs.stream().skip(1).filter(input -> input.size > 0).toList();
        long otherMembers = others.stream().mapToLong(input -> input.size).sum();
        if (first.size * others.size() <= first.size + otherMembers) {
            first.visit((member, score) -> isInAny(others, member) || put(result, member, score));
            return;
        }
        first.visit((member, score) -> put(result, member, score));
        for (Input other : others) {
            other.visit((member, score) -> !sortedSets.remove(result, member) || sortedSets.size(result) > 0);
        }
    }

    private static boolean isInAny(List<Input> candidates, Slice member) {
        for (Input input : candidates) {
            if (!Double.isNaN(input.score(member))) {
                return true;
            }
        }
        return false;
    }

    /** Returns true, so that a visitor can end with it. */
    private boolean put(long result, Slice member, double score) {
        sortedSets.put(result, member, output == Output.STORE ? Scores.storable(score) : score);
        return true;
    }

    private static double zeroIfNaN(double score) {
        return Double.isNaN(score) ? 0 : score;
    }

    private void parse() {
        int countAt = output == Output.STORE ? 2 : 1;
        long keyCount = call.integer(countAt);
        if (keyCount < 1) {
            throw CommandException.error(
                    "at least 1 input key is needed for '" + call.text(0).toLowerCase(Locale.ROOT) + "' command");
        }
        if (keyCount >= call.count() - countAt) {
            throw CommandException.SYNTAX;
        }
        int next = countAt + 1;
        while (inputs.size() < keyCount) {
            inputs.add(new Input(call.db().find(call.arg(next++))));
        }
        while (next < call.count()) {
            next = parseOption(next);
        }
        if (operation != Operation.DIFFERENCE) {
            inputs.sort(Comparator.comparingLong(input -> input.size));
        }
    }

    /** Returns the position after the option. */
    private int parseOption(int at) {
        Slice option = call.arg(at);
        int following = call.count() - at - 1;
        boolean combines = operation != Operation.DIFFERENCE && output != Output.COUNT;
        if (combines && following >= inputs.size() && option.is("weights")) {
            for (int i = 0; i < inputs.size(); i++) {
                inputs.get(i).weight = Scores.parse(call, at + 1 + i, BAD_WEIGHT);
            }
            return at + 1 + inputs.size();
        }
        if (combines && following > 0 && option.is("aggregate")) {
            aggregate = parseAggregate(call.arg(at + 1));
            return at + 2;
        }
        if (output == Output.REPLY && option.is("withscores")) {
            withScores = true;
            return at + 1;
        }
        if (output == Output.COUNT && following > 0 && option.is("limit")) {
            limit = call.integer(at + 1, 0, Long.MAX_VALUE, CommandException.NEGATIVE_LIMIT);
            return at + 2;
        }
        throw CommandException.SYNTAX;
    }

    private static Aggregate parseAggregate(Slice word) {
        for (Aggregate candidate : Aggregate.values()) {
            if (word.is(candidate.name().toLowerCase(Locale.ROOT))) {
                return candidate;
            }
        }
        throw CommandException.SYNTAX;
    }

    /** A sorted set, a set whose members all score 1, or a missing key. */
    private final class Input {
        private final long record;
        private final boolean scored;
        private final long size;
        private double weight = 1;

        Input(long record) {
            this.record = record;
            scored = record != Records.NONE && Records.hasType(record, SORTED_SET);
            if (record != Records.NONE && !scored && !Records.hasType(record, ValueType.SET)) {
                throw CommandException.WRONG_TYPE;
            }
            size = record == Records.NONE ? 0 : keyspace.sizeOf(record);
        }

        /** NaN if the member is not there. */
        double score(Slice member) {
            if (scored) {
                return sortedSets.score(record, member);
            }
            return size > 0 && keyspace.sets().contains(record, member) ? 1 : Double.NaN;
        }

        /** In order of score, in which a result takes members most cheaply. */
        void visit(Visitor visitor) {
            if (scored) {
                ScoreCursor cursor = sortedSets.newCursor().open(record, 0, size, false);
                boolean more = true;
                while (more && cursor.next()) {
                    more = visitor.visit(call.scratch().copyOf(cursor.member()), cursor.score());
                }
            } else if (size > 0) {
                Entries members = keyspace.sets();
                members.visit(record, entry -> visitor.visit(call.scratch().copyOf(members.name(record, entry)), 1));
            }
        }
    }
}
