package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Scores.Layout;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.SortedSets;

/** The commands that take members from an end of a sorted set. */
final class SortedSetPops {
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
    private boolean tryPop(Call call, MultiPop request) {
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

    /** Replies with an array of the members and removes them. Returns their number. */
    private long pop(Call call, Slice key, long record, boolean lowest, long wanted, Layout layout) {
        SortedSets sets = call.keyspace().sortedSets();
        long size = sets.size(record);
        long count = Math.min(wanted, size);
        long first = lowest ? 0 : size - count;
        scores.replyRange(call, record, first, count, !lowest, layout);
        sets.removeRange(record, first, count);
        call.collectionChanged(key, record);
        return count;
    }
}
