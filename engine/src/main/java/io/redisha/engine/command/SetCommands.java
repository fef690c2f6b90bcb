package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.DELETE;
import static io.redisha.engine.command.KeyUse.INSERT;
import static io.redisha.engine.command.KeyUse.INSPECT;
import static io.redisha.engine.command.KeyUse.OVERWRITE;
import static io.redisha.engine.command.KeyUse.READ;
import static io.redisha.engine.command.KeyUse.READ_DELETE;
import static io.redisha.engine.command.KeyUse.UPDATE;
import static io.redisha.engine.command.Keys.ALL;
import static io.redisha.engine.command.Keys.COUNTED;
import static io.redisha.engine.command.Keys.FIRST;
import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.SET;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Sets;
import java.util.ArrayList;
import java.util.List;

final class SetCommands {
    private static final KeyEvent SADD = new KeyEvent(KeyEvent.Kind.SET, "sadd");
    private static final KeyEvent SREM = new KeyEvent(KeyEvent.Kind.SET, "srem");
    private static final KeyEvent SPOP = new KeyEvent(KeyEvent.Kind.SET, "spop");
    private static final EntryFormat FORMAT = new EntryFormat(SET, Keyspace::sets, null);

    // SPOP reaches replicas as SREMs, each ended by whichever of these comes first.
    private static final int BATCH_MEMBERS = 1024;
    private static final int BATCH_BYTES = 1024 * 1024;

    private SetCommands() {}

    static void register(CommandTable table) {
        Keys sources = Keys.range(2, -1, 1).as(READ);
        Keys store = FIRST.as(OVERWRITE).and(sources);
        CommandTable.Family family = table.family("set")
                .add("sadd", -3, SetCommands::sadd, FIRST.as(INSERT), WRITE, DENY_OOM, FAST)
                .add("srem", -3, SetCommands::srem, FIRST.as(DELETE), WRITE, FAST)
                .add("smove", 4, SetCommands::smove, Keys.MOVE_ELEMENT, WRITE, FAST)
                .add("spop", -2, SetCommands::spop, FIRST.as(READ_DELETE), WRITE, FAST)
                .add("scard", 2, call -> Sizes.reply(call, SET), FIRST.as(INSPECT), READONLY, FAST)
                .add("sismember", 3, SetCommands::sismember, FIRST.as(INSPECT), READONLY, FAST)
                .add("smismember", -3, SetCommands::smismember, FIRST, READONLY, FAST)
                .add("smembers", 2, call -> writeMembers(call, call.read(call.arg(1), SET)), FIRST, READONLY)
                .add("srandmember", -2, call -> RandomPicks.run(call, FORMAT), FIRST, READONLY)
                .add("sscan", -3, call -> Scans.collection(call, FORMAT), FIRST, READONLY)
                .naming(EntryNames.ALL, "sadd", "srem", "sismember", "smismember")
                .add("sinter", -2, SetAlgebra::sinter, ALL, READONLY)
                .add("sunion", -2, call -> SetAlgebra.reply(call, SetAlgebra::unite), ALL, READONLY)
                .add("sdiff", -2, call -> SetAlgebra.reply(call, SetAlgebra::subtract), ALL, READONLY)
                .add("sintercard", -3, SetAlgebra::sintercard, COUNTED, READONLY);
        addStore(family, "sinterstore", SetAlgebra::intersect, FIRST.as(UPDATE).and(sources));
        addStore(family, "sunionstore", SetAlgebra::unite, store);
        addStore(family, "sdiffstore", SetAlgebra::subtract, store);
    }

    private static void addStore(CommandTable.Family family, String name, SetAlgebra.Operation operation, Keys keys) {
        KeyEvent stored = new KeyEvent(KeyEvent.Kind.SET, name);
        family.add(name, -3, call -> SetAlgebra.store(call, operation, stored), keys, WRITE, DENY_OOM);
    }

    static void writeMembers(Call call, long set) {
        Sets sets = call.keyspace().sets();
        RespWriter reply = call.reply().set(set == NONE ? 0 : sets.size(set));
        if (set != NONE) {
            sets.forEach(set, reply::bulk);
        }
    }

    private static void sadd(Call call) {
        long set = call.writeOrCreate(call.arg(1), SET);
        int added = 0;
        for (int i = 2; i < call.count(); i++) {
            added += call.keyspace().sets().add(set, call.arg(i)) ? 1 : 0;
        }
        if (added > 0) {
            call.changed(call.arg(1), SADD);
            call.effects().countAs(added);
        }
        call.reply().integer(added);
    }

    private static void srem(Call call) {
        Removals.run(call, SET, call.keyspace().sets(), SREM);
    }

    private static void smove(Call call) {
        long source = call.write(call.arg(1), SET);
        if (source == NONE) {
            call.reply().flag(false);
            return;
        }
        long target = call.write(call.arg(2), SET);
        Sets sets = call.keyspace().sets();
        Slice member = call.arg(3);
        if (source == target) {
            call.reply().flag(sets.contains(source, member));
            return;
        }
        boolean moved = sets.remove(source, member);
        if (moved) {
            call.collectionChanged(call.arg(1), source, SREM);
            if (target == NONE) {
                target = call.db().putCollection(call.arg(2), SET, Records.NO_EXPIRY);
            }
            if (sets.add(target, member)) {
                call.changed(call.arg(2), SADD);
            }
        }
        call.reply().flag(moved);
    }

    private static void sismember(Call call) {
        long set = call.read(call.arg(1), SET);
        call.reply().flag(set != NONE && call.keyspace().sets().contains(set, call.arg(2)));
    }

    private static void smismember(Call call) {
        long set = call.read(call.arg(1), SET);
        RespWriter reply = call.reply().array(call.count() - 2L);
        for (int i = 2; i < call.count(); i++) {
            reply.flag(set != NONE && call.keyspace().sets().contains(set, call.arg(i)));
        }
    }

    private static void spop(Call call) {
        if (call.count() > 3) {
            throw CommandException.SYNTAX;
        }
        if (call.count() == 3) {
            popMany(call, call.integer(2, 0, Long.MAX_VALUE, CommandException.NOT_POSITIVE));
            return;
        }
        Slice key = call.arg(1);
        long set = call.write(key, SET);
        if (set == NONE) {
            call.reply().nil();
            return;
        }
        Slice member = popAndReply(call, set);
        call.replicateAs("SREM", 2).bulk(key).bulk(member);
        call.collectionChanged(key, set, SPOP);
    }

    private static void popMany(Call call, long count) {
        Slice key = call.arg(1);
        long set = call.write(key, SET);
        if (set == NONE || count == 0) {
            call.reply().set(0);
            return;
        }
        if (count >= call.keyspace().sets().size(set)) {
            writeMembers(call, set);
            call.db().delete(key);
            call.changed(key, SPOP);
            call.raise(KeyEvent.DEL, key);
            call.replicateAs("DEL", 1).bulk(key);
        } else {
            call.reply().set(count);
            call.effects().beginTransaction();
            try {
                for (long left = count; left > 0; ) {
                    left -= popBatch(call, key, set, Math.min(left, BATCH_MEMBERS));
                }
            } finally {
                call.effects().endTransaction();
            }
            call.changed(key, SPOP);
        }
    }

    private static int popBatch(Call call, Slice key, long set, long limit) {
        List<Slice> batch = new ArrayList<>();
        long bytes = 0;
        while (batch.size() < limit && bytes < BATCH_BYTES) {
            Slice member = popAndReply(call, set).copy();
            batch.add(member);
            bytes += member.length();
        }
        RespWriter command = call.replicateAs("SREM", 1 + batch.size()).bulk(key);
        batch.forEach(command::bulk);
        return batch.size();
    }

    /** Returns the member in the call's scratch. */
    private static Slice popAndReply(Call call, long set) {
        Sets sets = call.keyspace().sets();
        Slice member = call.scratch().copyOf(sets.name(set, sets.randomEntry(set)));
        sets.remove(set, member);
        call.reply().bulk(member);
        return member;
    }
}
