package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.DELETE;
import static io.redisha.engine.command.KeyUse.INSPECT;
import static io.redisha.engine.command.KeyUse.OVERWRITE;
import static io.redisha.engine.command.KeyUse.READ;
import static io.redisha.engine.command.KeyUse.READ_DELETE;
import static io.redisha.engine.command.KeyUse.UPDATE;
import static io.redisha.engine.command.Keys.COUNTED;
import static io.redisha.engine.command.Keys.FIRST;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.command.SortedSetAlgebra.Operation;
import io.redisha.engine.command.SortedSetRange.By;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.ValueType;

/** The rows of the command table for sorted sets. */
final class SortedSetCommands {
    private static final EntryFormat FORMAT = new EntryFormat(
            ValueType.SORTED_SET,
            Keyspace::sortedSets,
            new EntryFormat.Values("withscores", true, SortedSetCommands::scoreText));

    private SortedSetCommands() {}

    static void register(CommandTable table) {
        Scores scores = new Scores();
        SortedSetRanges ranges = new SortedSetRanges(scores);
        SortedSetPops pops = new SortedSetPops(scores);
        CommandTable.Family family = table.family("sortedset")
                .add("zadd", -4, SortedSetMembers::zadd, FIRST.as(UPDATE), WRITE, DENY_OOM, FAST)
                .add("zincrby", 4, SortedSetMembers::zincrby, FIRST, WRITE, DENY_OOM, FAST)
                .add("zrem", -3, SortedSetMembers::zrem, FIRST.as(DELETE), WRITE, FAST)
                .add("zcard", 2, call -> Sizes.reply(call, ValueType.SORTED_SET), FIRST.as(INSPECT), READONLY, FAST)
                .add("zscore", 3, SortedSetMembers::zscore, FIRST, READONLY, FAST)
                .add("zmscore", -3, SortedSetMembers::zmscore, FIRST, READONLY, FAST)
                .add("zrank", -3, call -> SortedSetMembers.rank(call, false), FIRST, READONLY, FAST)
                .add("zrevrank", -3, call -> SortedSetMembers.rank(call, true), FIRST, READONLY, FAST)
                .add("zrange", -4, call -> ranges.read(call, null, false), FIRST, READONLY)
                .add("zrevrange", -4, call -> ranges.read(call, By.RANK, true), FIRST, READONLY)
                .add("zrangebyscore", -4, call -> ranges.read(call, By.SCORE, false), FIRST, READONLY)
                .add("zrevrangebyscore", -4, call -> ranges.read(call, By.SCORE, true), FIRST, READONLY)
                .add("zrangebylex", -4, call -> ranges.read(call, By.LEX, false), FIRST, READONLY)
                .add("zrevrangebylex", -4, call -> ranges.read(call, By.LEX, true), FIRST, READONLY)
                .add("zrangestore", -5, ranges::store, Keys.STORE_FROM_SECOND, WRITE, DENY_OOM)
                .add("zcount", 4, call -> ranges.count(call, By.SCORE), FIRST, READONLY, FAST)
                .add("zlexcount", 4, call -> ranges.count(call, By.LEX), FIRST, READONLY, FAST)
                .add("zremrangebyrank", 4, call -> ranges.remove(call, By.RANK), FIRST.as(DELETE), WRITE)
                .add("zremrangebyscore", 4, call -> ranges.remove(call, By.SCORE), FIRST.as(DELETE), WRITE)
                .add("zremrangebylex", 4, call -> ranges.remove(call, By.LEX), FIRST.as(DELETE), WRITE)
                .add("zpopmin", -2, call -> pops.popOneKey(call, true), FIRST.as(READ_DELETE), WRITE, FAST)
                .add("zpopmax", -2, call -> pops.popOneKey(call, false), FIRST.as(READ_DELETE), WRITE, FAST)
                .add("zmpop", -4, pops::zmpop, COUNTED.as(READ_DELETE), WRITE)
                .add("zrandmember", -2, call -> RandomPicks.run(call, FORMAT), FIRST, READONLY)
                .add("zscan", -3, call -> Scans.collection(call, FORMAT), FIRST, READONLY)
                .add("zintercard", -3, SortedSetAlgebra::zintercard, COUNTED, READONLY)
                .naming(EntryNames.ALL, "zrem", "zscore", "zmscore", "zrank", "zrevrank")
                .naming(EntryNames.AFTER_SCORES, "zadd", "zincrby");
        addWithStore(family, "zunion", Operation.UNION, scores);
        addWithStore(family, "zinter", Operation.INTERSECTION, scores);
        addWithStore(family, "zdiff", Operation.DIFFERENCE, scores);
    }

    private static void addWithStore(CommandTable.Family family, String name, Operation operation, Scores scores) {
        KeyEvent stored = new KeyEvent(KeyEvent.Kind.SORTED_SET, name + "store");
        Command.Handler store = call -> SortedSetAlgebra.store(call, operation, stored);
        Keys keys = FIRST.as(OVERWRITE).and(Keys.counted(2).as(READ));
        family.add(name, -3, call -> SortedSetAlgebra.reply(call, operation, scores), COUNTED, READONLY)
                .add(name + "store", -4, store, keys, WRITE, DENY_OOM);
    }

    private static Bytes scoreText(Call call, long record, long entry) {
        return call.scratch().real(call.keyspace().sortedSets().scoreOfEntry(record, entry));
    }
}
