package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.BLOCKING;
import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.READ_DELETE;
import static io.redisha.engine.store.ListEnd.LEFT;
import static io.redisha.engine.store.ListEnd.RIGHT;
import static io.redisha.engine.store.ValueType.LIST;
import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.store.ListEnd;
import io.redisha.engine.store.ValueType;

/** The pops that wait for an element. Replicas are sent the form that does not wait. */
final class BlockingPops {
    private static final Keys BEFORE_TIMEOUT = Keys.range(1, -2, 1).as(READ_DELETE);
    private static final Keys AFTER_TIMEOUT = Keys.counted(2).as(READ_DELETE);

    private final SortedSetPops sortedSetPops = new SortedSetPops(new Scores());

    private BlockingPops() {}

    static void register(CommandTable table) {
        BlockingPops pops = new BlockingPops();
        table.family("list")
                .add("blpop", -3, call -> popElement(call, LEFT), BEFORE_TIMEOUT, WRITE, BLOCKING)
                .add("brpop", -3, call -> popElement(call, RIGHT), BEFORE_TIMEOUT, WRITE, BLOCKING)
                .add("blmpop", -5, BlockingPops::blmpop, AFTER_TIMEOUT, WRITE, BLOCKING)
                .add("blmove", 6, BlockingPops::blmove, Keys.MOVE_ELEMENT, WRITE, DENY_OOM, BLOCKING)
                .add("brpoplpush", 4, BlockingPops::brpoplpush, Keys.MOVE_ELEMENT, WRITE, DENY_OOM, BLOCKING);
        table.family("sortedset")
                .add("bzpopmin", -3, call -> pops.popMember(call, true), BEFORE_TIMEOUT, WRITE, FAST, BLOCKING)
                .add("bzpopmax", -3, call -> pops.popMember(call, false), BEFORE_TIMEOUT, WRITE, FAST, BLOCKING)
                .add("bzmpop", -5, pops::bzmpop, AFTER_TIMEOUT, WRITE, BLOCKING);
    }

    private static void popElement(Call call, ListEnd end) {
        int keyCount = call.count() - 2;
        long timeoutMillis = call.timeoutSeconds(keyCount + 1);
        if (!ListPops.tryPopOne(call, keyCount, end)) {
            await(call, LIST, 1, keyCount, timeoutMillis);
        }
    }

    private void popMember(Call call, boolean lowest) {
        int keyCount = call.count() - 2;
        long timeoutMillis = call.timeoutSeconds(keyCount + 1);
        if (!sortedSetPops.tryPopOne(call, keyCount, lowest)) {
            await(call, SORTED_SET, 1, keyCount, timeoutMillis);
        }
    }

    private static void blmpop(Call call) {
        MultiPop request = MultiPop.parse(call, 2, "left", "right");
        long timeoutMillis = call.timeoutSeconds(1);
        if (!ListPops.tryPopFirst(call, request)) {
            await(call, LIST, request.firstKey(), request.keyCount(), timeoutMillis);
        }
    }

    private void bzmpop(Call call) {
        MultiPop request = MultiPop.parse(call, 2, "min", "max");
        long timeoutMillis = call.timeoutSeconds(1);
        if (!sortedSetPops.tryPop(call, request)) {
            await(call, SORTED_SET, request.firstKey(), request.keyCount(), timeoutMillis);
        }
    }

    private static void blmove(Call call) {
        if (moveOrAwait(call, ListPops.end(call.arg(3)), ListPops.end(call.arg(4)))) {
            call.replicateAs("LMOVE", 4)
                    .bulk(call.arg(1))
                    .bulk(call.arg(2))
                    .bulk(call.arg(3))
                    .bulk(call.arg(4));
        }
    }

    private static void brpoplpush(Call call) {
        if (moveOrAwait(call, RIGHT, LEFT)) {
            call.replicateAs("RPOPLPUSH", 2).bulk(call.arg(1)).bulk(call.arg(2));
        }
    }

    /** Returns whether an element was moved. */
    private static boolean moveOrAwait(Call call, ListEnd from, ListEnd to) {
        long timeoutMillis = call.timeoutSeconds(call.count() - 1);
        boolean moved = ListPops.tryMove(call, from, to);
        if (!moved && !call.block(LIST, 1, 1, timeoutMillis)) {
            call.reply().nil();
        }
        return moved;
    }

    private static void await(Call call, ValueType type, int firstKey, int keyCount, long timeoutMillis) {
        if (!call.block(type, firstKey, keyCount, timeoutMillis)) {
            call.reply().nilArray();
        }
    }
}
