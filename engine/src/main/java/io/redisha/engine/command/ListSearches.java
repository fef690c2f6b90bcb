package io.redisha.engine.command;

import static io.redisha.engine.store.ListEnd.LEFT;
import static io.redisha.engine.store.ListEnd.RIGHT;
import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.LIST;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.ListCursor;
import io.redisha.engine.store.ListEnd;
import io.redisha.engine.store.Lists;
import java.util.function.LongConsumer;

/** The list commands that look for an element by its content. */
final class ListSearches {
    private static final KeyEvent LINSERT = new KeyEvent(KeyEvent.Kind.LIST, "linsert");
    private static final KeyEvent LREM = new KeyEvent(KeyEvent.Kind.LIST, "lrem");
    private static final CommandException ZERO_RANK = CommandException.error("RANK can't be zero: use 1 to start from "
            + "the first match, 2 from the second ... or use negative to start from the end of the list");
    private static final CommandException NEGATIVE_COUNT = CommandException.error("COUNT can't be negative");
    private static final CommandException NEGATIVE_MAXLEN = CommandException.error("MAXLEN can't be negative");
    private static final long ALL = Long.MAX_VALUE;

    private ListSearches() {}

    /**
     * @param rank the first match to report, counted from the right if negative
     * @param reach how many elements to look at
     */
    private record Search(Lists lists, long list, Slice element, long rank, long reach) {
        /** Passes on the indexes of up to {@code limit} matches, and returns their number. */
        long run(long limit, LongConsumer action) {
            long size = lists.size(list);
            ListCursor elements = lists.read(list, rank > 0 ? LEFT : RIGHT, 0);
            // The matches before the first to report bring this up to zero.
            long found = 1 - Math.abs(rank);
            for (long i = 0; i < Math.min(size, reach) && found < limit; i++) {
                if (elements.next().contentEquals(element) && ++found > 0) {
                    action.accept(rank > 0 ? i : size - 1 - i);
                }
            }
            return Math.max(0, found);
        }

        /** The index of the first match, or -1. */
        long first() {
            long[] index = {-1};
            run(1, match -> index[0] = match);
            return index[0];
        }
    }

    static void lpos(Call call) {
        long rank = 1;
        long limit = 0;
        long reach = ALL;
        for (int i = 3; i < call.count(); i += 2) {
            Slice option = call.arg(i);
            if (i + 1 == call.count()) {
                throw CommandException.SYNTAX;
            } else if (option.is("rank")) {
                rank = call.negatableInteger(i + 1);
                if (rank == 0) {
                    throw ZERO_RANK;
                }
            } else if (option.is("count")) {
                limit = zeroAsAll(call.integer(i + 1, 0, Long.MAX_VALUE, NEGATIVE_COUNT));
            } else if (option.is("maxlen")) {
                reach = zeroAsAll(call.integer(i + 1, 0, Long.MAX_VALUE, NEGATIVE_MAXLEN));
            } else {
                throw CommandException.SYNTAX;
            }
        }
        long list = call.read(call.arg(1), LIST);
        Search search = new Search(call.keyspace().lists(), list, call.arg(2), rank, reach);
        RespWriter reply = call.reply();
        if (limit > 0) {
            // Searching twice spares holding the matches until their number is known.
            long matches = list == NONE ? 0 : search.run(limit, index -> {});
            reply.array(matches);
            if (matches > 0) {
                search.run(matches, reply::integer);
            }
        } else if (list == NONE || search.run(1, reply::integer) == 0) {
            reply.nil();
        }
    }

    static void linsert(Call call) {
        boolean after = call.arg(2).is("after");
        if (!after && !call.arg(2).is("before")) {
            throw CommandException.SYNTAX;
        }
        long list = call.write(call.arg(1), LIST);
        if (list == NONE) {
            call.reply().integer(0);
            return;
        }
        Lists lists = call.keyspace().lists();
        long pivot = new Search(lists, list, call.arg(3), 1, ALL).first();
        if (pivot < 0) {
            call.reply().integer(-1);
            return;
        }
        lists.insert(list, after ? pivot + 1 : pivot, call.arg(4));
        call.changed(call.arg(1), LINSERT);
        call.reply().integer(lists.size(list));
    }

    static void lrem(Call call) {
        long count = Math.max(call.integer(2), -ALL);
        long list = call.write(call.arg(1), LIST);
        Lists lists = call.keyspace().lists();
        ListEnd from = count < 0 ? RIGHT : LEFT;
        long removed = list == NONE ? 0 : lists.remove(list, from, call.arg(3), zeroAsAll(Math.abs(count)));
        if (removed > 0) {
            call.elementsRemoved(call.arg(1), list, LREM, removed);
        }
        call.reply().integer(removed);
    }

    private static long zeroAsAll(long limit) {
        return limit == 0 ? ALL : limit;
    }
}
