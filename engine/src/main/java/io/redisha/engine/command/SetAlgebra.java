package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.SET;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Handles;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Sets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Intersection, union and difference of the sets that one command names. Results are built off the heap. */
final class SetAlgebra {
    private static final CommandException TOO_FEW_KEYS =
            CommandException.error("Number of keys can't be greater than number of args");

    private final Sets sets;
    private final Scratch scratch;

    /** In the command's order, with {@link Records#NONE} for a missing key. */
    private final long[] sources;

    /** The source whose entries {@link #visitCommon} passes on. */
    private long smallest;

    private long counted;

    interface Operation {
        void fill(SetAlgebra algebra, long result);
    }

    private SetAlgebra(Call call, int firstKey, int endOfKeys) {
        sets = call.keyspace().sets();
        scratch = call.scratch();
        sources = IntStream.range(firstKey, endOfKeys)
                .mapToLong(i -> call.read(call.arg(i), SET))
                .toArray();
    }

    static void reply(Call call, Operation operation) {
        long result = compute(call, 1, operation);
        try {
            SetCommands.writeMembers(call, result);
        } finally {
            call.keyspace().free(result);
        }
    }

    /** An intersection has no duplicates, so it needs no set of its own. */
    static void sinter(Call call) {
        SetAlgebra algebra = new SetAlgebra(call, 1, call.count());
        Handles common = new Handles();
        algebra.visitCommon(entry -> {
            common.add(entry);
            return true;
        });
        RespWriter reply = call.reply().set(common.size());
        for (int i = 0; i < common.size(); i++) {
            reply.bulk(algebra.sets.name(algebra.smallest, common.get(i)));
        }
    }

    static void store(Call call, Operation operation, KeyEvent event) {
        StoredResults.store(call, call.arg(1), compute(call, 2, operation), event);
    }

    static void sintercard(Call call) {
        long keyCount = call.integer(1, 1, Long.MAX_VALUE, CommandException.NO_KEYS);
        if (keyCount > call.count() - 2) {
            throw TOO_FEW_KEYS;
        }
        int endOfKeys = 2 + (int) keyCount;
        long limit = 0;
        for (int i = endOfKeys; i < call.count(); i += 2) {
            if (i + 1 == call.count() || !call.arg(i).is("limit")) {
                throw CommandException.SYNTAX;
            }
            limit = call.integer(i + 1, 0, Long.MAX_VALUE, CommandException.NEGATIVE_LIMIT);
        }
        call.reply().integer(new SetAlgebra(call, 2, endOfKeys).countCommon(limit));
    }

    private static long compute(Call call, int firstKey, Operation operation) {
        SetAlgebra algebra = new SetAlgebra(call, firstKey, call.count());
        return call.keyspace().buildDetached(call.arg(1), SET, result -> operation.fill(algebra, result));
    }

    void intersect(long result) {
        visitCommon(entry -> {
            sets.add(result, scratch.copyOf(sets.name(smallest, entry)));
            return true;
        });
    }

    void unite(long result) {
        sets.expectAtLeast(result, existing(0).map(sets::size).max().orElse(0));
        existing(0).forEach(source -> addAll(source, result));
    }

    void subtract(long result) {
        long first = sources[0];
        long[] others = existing(1).toArray();
        if (first == NONE) {
            return;
        }
        // Looking each member up in each other set is dearer than one pass over them all if they are many and small.
        long otherMembers = Arrays.stream(others).map(sets::size).sum();
        if (sets.size(first) * (others.length - 1) > otherMembers) {
            addAll(first, result);
            for (long other : others) {
                sets.forEach(other, member -> sets.remove(result, scratch.copyOf(member)));
            }
            return;
        }
        sets.forEach(first, stored -> {
            Slice member = scratch.copyOf(stored);
            for (long other : others) {
                if (sets.contains(other, member)) {
                    return;
                }
            }
            sets.add(result, member);
        });
    }

    /** @param limit 0 for none */
    private long countCommon(long limit) {
        visitCommon(_ -> ++counted != limit);
        return counted;
    }

    /** Passes each entry that is in the intersection to the visitor until it returns false. */
    private void visitCommon(LongPredicate visitor) {
        if (Arrays.stream(sources).anyMatch(source -> source == NONE)) {
            return;
        }
        long[] bySize = existing(0)
                .boxed()
                .sorted(Comparator.comparingLong(sets::size))
                .mapToLong(Long::longValue)
                .toArray();
        smallest = bySize[0];
        sets.visit(smallest, entry -> {
            Slice member = scratch.copyOf(sets.name(smallest, entry));
            for (int i = 1; i < bySize.length; i++) {
                if (!sets.contains(bySize[i], member)) {
                    return true;
                }
            }
            return visitor.test(entry);
        });
    }

    private void addAll(long source, long result) {
        sets.forEach(source, member -> sets.add(result, scratch.copyOf(member)));
    }

    private LongStream existing(int from) {
        return Arrays.stream(sources, from, sources.length)
                .filter(source -> source != NONE)
                .distinct();
    }
}
