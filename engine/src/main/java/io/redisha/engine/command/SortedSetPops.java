package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Scores.Layout;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ScoreCursor;

/** The commands that take members from an end of a sorted set. */
final class SortedSetPops {
    private static final KeyEvent ZPOPMIN = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zpopmin");
    private static final KeyEvent ZPOPMAX = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zpopmax");

    private final Scores scores;

    SortedSetPops(Scores scores) {
        this.scores = scores;
    }

    /** {@code ZPOPMIN} and {@code ZPOPMAX}. */
    void popOneKey(Call call, boolean lowest) {
        if (call.count() > 3) {
            throw CommandException.SYNTAX;
        }
        boolean counted = call.count() == 3;
        long count = counted ? call.integer(2, 0, Long.MAX_VALUE, CommandException.NOT_POSITIVE) : 1;
        long record = call.write(call.arg(1), SORTED_SET);
        if (record == Records.NONE || count == 0) {
            call.reply().array(0);
        } else {
            pop(call, call.arg(1), record, lowest, count, counted ? Layout.of(call, true) : Layout.FLAT);
        }
    }

    void zmpop(Call call) {
        if (!tryPop(call, MultiPop.parse(call, 1, "min", "max"))) {
            call.reply().nilArray();
        }
    }

    /** Pops from the first key that exists. If none does, returns false and has written no reply. */
    boolean tryPop(Call call, MultiPop request) {
        for (int i = 0; i < request.keyCount(); i++) {
            Slice key = call.arg(request.firstKey() + i);
            long record = call.write(key, SORTED_SET);
            if (record != Records.NONE) {
                call.reply().array(2).bulk(key);
                long popped = pop(call, key, record, request.fromStart(), request.count(), Layout.PAIRS);
                call.replicateAs(request.fromStart() ? "ZPOPMIN" : "ZPOPMAX", 2)
                        .bulk(key)
                        .bulk(popped);
                return true;
            }
        }
        return false;
    }

    /** As {@link #tryPop}, for one member, which is given in one array with its key and its score. */
    boolean tryPopOne(Call call, int keyCount, boolean lowest) {
        for (int i = 1; i <= keyCount; i++) {
            Slice key = call.arg(i);
            long record = call.write(key, SORTED_SET);
            if (record != Records.NONE) {
                long rank = lowest ? 0 : call.keyspace().sizeOf(record) - 1;
                ScoreCursor popped = scores.walk(call, record, rank, 1, false);
                popped.next();
                call.reply().array(3).bulk(key).bulk(popped.member());
                Scores.reply(call, popped.score());
                remove(call, key, record, rank, 1, lowest);
                call.replicateAs(lowest ? "ZPOPMIN" : "ZPOPMAX", 1).bulk(key);
                return true;
            }
        }
        return false;
    }

    /** Replies with an array of the members and removes them. Returns their number. */
    private long pop(Call call, Slice key, long record, boolean lowest, long wanted, Layout layout) {
        long size = call.keyspace().sizeOf(record);
        long count = Math.min(wanted, size);
        long first = lowest ? 0 : size - count;
        scores.replyRange(call, record, first, count, !lowest, layout);
        remove(call, key, record, first, count, lowest);
        return count;
    }

    private static void remove(Call call, Slice key, long record, long first, long count, boolean lowest) {
        call.keyspace().sortedSets().removeRange(record, first, count);
        call.elementsRemoved(key, record, lowest ? ZPOPMIN : ZPOPMAX, count);
    }
}
