package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.DELETE;
import static io.redisha.engine.command.KeyUse.INSERT;
import static io.redisha.engine.command.KeyUse.INSPECT;
import static io.redisha.engine.command.KeyUse.READ_DELETE;
import static io.redisha.engine.command.KeyUse.UPDATE;
import static io.redisha.engine.command.Keys.COUNTED;
import static io.redisha.engine.command.Keys.FIRST;
import static io.redisha.engine.store.ListEnd.LEFT;
import static io.redisha.engine.store.ListEnd.RIGHT;
import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.LIST;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.ListCursor;
import io.redisha.engine.store.ListEnd;
import io.redisha.engine.store.Lists;

/** The table rows of all list commands, and the handlers of those that neither pop nor search. */
final class ListCommands {
    private static final KeyEvent LPUSH = new KeyEvent(KeyEvent.Kind.LIST, "lpush");
    private static final KeyEvent RPUSH = new KeyEvent(KeyEvent.Kind.LIST, "rpush");
    private static final KeyEvent LSET = new KeyEvent(KeyEvent.Kind.LIST, "lset");
    private static final KeyEvent LTRIM = new KeyEvent(KeyEvent.Kind.LIST, "ltrim");
    private static final CommandException NO_SUCH_INDEX = CommandException.error("index out of range");

    private ListCommands() {}

    static void register(CommandTable table) {
        table.family("list")
                .add("lpush", -3, call -> push(call, LEFT), FIRST.as(INSERT), WRITE, DENY_OOM, FAST)
                .add("rpush", -3, call -> push(call, RIGHT), FIRST.as(INSERT), WRITE, DENY_OOM, FAST)
                .add("lpushx", -3, call -> pushIfExists(call, LEFT), FIRST.as(INSERT), WRITE, DENY_OOM, FAST)
                .add("rpushx", -3, call -> pushIfExists(call, RIGHT), FIRST.as(INSERT), WRITE, DENY_OOM, FAST)
                .add("llen", 2, call -> Sizes.reply(call, LIST), FIRST.as(INSPECT), READONLY, FAST)
                .add("lindex", 3, ListCommands::lindex, FIRST, READONLY)
                .add("lrange", 4, ListCommands::lrange, FIRST, READONLY)
                .add("lset", 4, ListCommands::lset, FIRST.as(UPDATE), WRITE, DENY_OOM)
                .add("ltrim", 4, ListCommands::ltrim, FIRST.as(DELETE), WRITE)
                .add("lpos", -3, ListSearches::lpos, FIRST, READONLY)
                .add("linsert", 5, ListSearches::linsert, FIRST.as(INSERT), WRITE, DENY_OOM)
                .add("lrem", 4, ListSearches::lrem, FIRST.as(DELETE), WRITE)
                .add("lpop", -2, call -> ListPops.pop(call, LEFT), FIRST.as(READ_DELETE), WRITE, FAST)
                .add("rpop", -2, call -> ListPops.pop(call, RIGHT), FIRST.as(READ_DELETE), WRITE, FAST)
                .add("lmpop", -4, ListPops::lmpop, COUNTED.as(READ_DELETE), WRITE)
                .add("lmove", 5, ListPops::lmove, Keys.MOVE_ELEMENT, WRITE, DENY_OOM)
                .add("rpoplpush", 3, ListPops::rpoplpush, Keys.MOVE_ELEMENT, WRITE, DENY_OOM);
    }

    static void writeElements(RespWriter reply, ListCursor elements, long count) {
        reply.array(count);
        for (long i = 0; i < count; i++) {
            reply.bulk(elements.next());
        }
    }

    static KeyEvent pushEvent(ListEnd end) {
        return end == LEFT ? LPUSH : RPUSH;
    }

    private static void push(Call call, ListEnd end) {
        pushArguments(call, call.writeOrCreate(call.arg(1), LIST), end);
    }

    private static void pushIfExists(Call call, ListEnd end) {
        long list = call.write(call.arg(1), LIST);
        if (list == NONE) {
            call.reply().integer(0);
        } else {
            pushArguments(call, list, end);
        }
    }

    private static void pushArguments(Call call, long list, ListEnd end) {
        Lists lists = call.keyspace().lists();
        for (int i = 2; i < call.count(); i++) {
            lists.push(list, end, call.arg(i));
        }
        call.changed(call.arg(1), pushEvent(end));
        call.effects().countAs(call.count() - 2L);
        call.reply().integer(lists.size(list));
    }

    private static void lindex(Call call) {
        long list = call.read(call.arg(1), LIST);
        long index = list == NONE ? -1 : index(call, list);
        Lists lists = call.keyspace().lists();
        call.reply().bulkOrNil(index < 0 ? null : lists.read(list, LEFT, index).next());
    }

    private static void lset(Call call) {
        long list = call.write(call.arg(1), LIST);
        if (list == NONE) {
            throw CommandException.NO_SUCH_KEY;
        }
        long index = index(call, list);
        if (index < 0) {
            throw NO_SUCH_INDEX;
        }
        call.keyspace().lists().set(list, index, call.arg(3));
        call.changed(call.arg(1), LSET);
        call.reply().ok();
    }

    /** The second argument as an index from the left, which is negative if the list has no such element. */
    private static long index(Call call, long list) {
        long index = call.integer(2);
        long size = call.keyspace().lists().size(list);
        if (index >= size) {
            return -1;
        }
        return index < 0 ? size + index : index;
    }

    private static void lrange(Call call) {
        long start = call.integer(2);
        long stop = call.integer(3);
        long list = call.read(call.arg(1), LIST);
        if (list == NONE) {
            call.reply().array(0);
            return;
        }
        Lists lists = call.keyspace().lists();
        IndexRange range = IndexRange.of(start, stop, lists.size(list));
        writeElements(call.reply(), lists.read(list, LEFT, range.first()), range.count());
    }

    private static void ltrim(Call call) {
        long start = call.integer(2);
        long stop = call.integer(3);
        Slice key = call.arg(1);
        long list = call.write(key, LIST);
        if (list != NONE) {
            Lists lists = call.keyspace().lists();
            long size = lists.size(list);
            IndexRange kept = IndexRange.of(start, stop, size);
            lists.drop(list, LEFT, kept.first());
            lists.drop(list, RIGHT, size - kept.first() - kept.count());
            call.elementsRemoved(key, list, LTRIM, size - kept.count());
        }
        call.reply().ok();
    }
}
