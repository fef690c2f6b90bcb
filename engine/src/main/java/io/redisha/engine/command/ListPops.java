package io.redisha.engine.command;

import static io.redisha.engine.store.ListEnd.LEFT;
import static io.redisha.engine.store.ListEnd.RIGHT;
import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.LIST;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.ListEnd;
import io.redisha.engine.store.Lists;

/** The commands that take elements from the ends of lists. A {@code try} method that returns false has not replied. */
final class ListPops {
    private static final KeyEvent LPOP = new KeyEvent(KeyEvent.Kind.LIST, "lpop");
    private static final KeyEvent RPOP = new KeyEvent(KeyEvent.Kind.LIST, "rpop");

    private ListPops() {}

    static void pop(Call call, ListEnd end) {
        if (call.count() > 3) {
            throw CommandException.wrongArity(end == LEFT ? "lpop" : "rpop");
        }
        boolean counted = call.count() == 3;
        long count = counted ? call.integer(2, 0, Long.MAX_VALUE, CommandException.NOT_POSITIVE) : 1;
        Slice key = call.arg(1);
        long list = call.write(key, LIST);
        if (list == NONE && counted) {
            call.reply().nilArray();
        } else if (list == NONE) {
            call.reply().nil();
        } else if (counted) {
            popMany(call, key, list, end, count);
        } else {
            popOne(call, key, list, end);
        }
    }

    static void lmpop(Call call) {
        if (!tryPopFirst(call, MultiPop.parse(call, 1, "left", "right"))) {
            call.reply().nilArray();
        }
    }

    static void lmove(Call call) {
        if (!tryMove(call, end(call.arg(3)), end(call.arg(4)))) {
            call.reply().nil();
        }
    }

    static void rpoplpush(Call call) {
        if (!tryMove(call, RIGHT, LEFT)) {
            call.reply().nil();
        }
    }

    static boolean tryPopFirst(Call call, MultiPop request) {
        for (int i = 0; i < request.keyCount(); i++) {
            Slice key = call.arg(request.firstKey() + i);
            long list = call.write(key, LIST);
            if (list != NONE) {
                call.reply().array(2).bulk(key);
                long popped = popMany(call, key, list, request.fromStart() ? LEFT : RIGHT, request.count());
                call.replicateAs(request.fromStart() ? "LPOP" : "RPOP", 2)
                        .bulk(key)
                        .bulk(popped);
                return true;
            }
        }
        return false;
    }

    /** Pops one element from the first of these keys that exists, and replies with the key and the element. */
    static boolean tryPopOne(Call call, int keyCount, ListEnd end) {
        for (int i = 1; i <= keyCount; i++) {
            Slice key = call.arg(i);
            long list = call.write(key, LIST);
            if (list != NONE) {
                call.reply().array(2).bulk(key);
                popOne(call, key, list, end);
                call.replicateAs(end == LEFT ? "LPOP" : "RPOP", 1).bulk(key);
                return true;
            }
        }
        return false;
    }

    static boolean tryMove(Call call, ListEnd from, ListEnd to) {
        long source = call.write(call.arg(1), LIST);
        if (source == NONE) {
            return false;
        }
        long target = call.writeOrCreate(call.arg(2), LIST);
        Lists lists = call.keyspace().lists();
        call.reply().bulk(lists.read(source, from, 0).next());
        lists.move(source, from, target, to);
        call.changed(call.arg(2), ListCommands.pushEvent(to));
        call.collectionChanged(call.arg(1), source, popEvent(from));
        // The element has been counted where it arrived.
        call.effects().countAs(0);
        return true;
    }

    private static void popOne(Call call, Slice key, long list, ListEnd end) {
        Lists lists = call.keyspace().lists();
        call.reply().bulk(lists.read(list, end, 0).next());
        lists.drop(list, end, 1);
        call.collectionChanged(key, list, popEvent(end));
    }

    private static long popMany(Call call, Slice key, long list, ListEnd end, long wanted) {
        Lists lists = call.keyspace().lists();
        long count = Math.min(wanted, lists.size(list));
        ListCommands.writeElements(call.reply(), lists.read(list, end, 0), count);
        if (count > 0) {
            lists.drop(list, end, count);
            call.elementsRemoved(key, list, popEvent(end), count);
        }
        return count;
    }

    private static KeyEvent popEvent(ListEnd end) {
        return end == LEFT ? LPOP : RPOP;
    }

    static ListEnd end(Slice word) {
        if (!word.is("left") && !word.is("right")) {
            throw CommandException.SYNTAX;
        }
        return word.is("left") ? LEFT : RIGHT;
    }
}
