package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.DELETE;
import static io.redisha.engine.command.KeyUse.INSERT;
import static io.redisha.engine.command.KeyUse.INSPECT;
import static io.redisha.engine.command.KeyUse.UPDATE;
import static io.redisha.engine.command.Keys.FIRST;
import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.HASH;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Hashes;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import org.jspecify.annotations.Nullable;

final class HashCommands {
    private static final KeyEvent HSET = new KeyEvent(KeyEvent.Kind.HASH, "hset");
    private static final KeyEvent HDEL = new KeyEvent(KeyEvent.Kind.HASH, "hdel");
    private static final KeyEvent HINCRBY = new KeyEvent(KeyEvent.Kind.HASH, "hincrby");
    private static final KeyEvent HINCRBYFLOAT = new KeyEvent(KeyEvent.Kind.HASH, "hincrbyfloat");
    private static final EntryFormat FORMAT = new EntryFormat(
            HASH,
            Keyspace::hashes,
            new EntryFormat.Values(
                    "withvalues", false, (call, hash, entry) -> hashes(call).value(hash, entry)));

    private static final CommandException NOT_AN_INTEGER = CommandException.error("hash value is not an integer");
    private static final CommandException NOT_A_FLOAT = CommandException.error("hash value is not a float");
    private static final CommandException INFINITE_INCREMENT = CommandException.error("value is NaN or Infinity");

    private HashCommands() {}

    static void register(CommandTable table) {
        table.family("hash")
                .add("hset", -4, HashCommands::hset, FIRST.as(UPDATE), WRITE, DENY_OOM, FAST)
                .add("hmset", -4, HashCommands::hmset, FIRST.as(UPDATE), WRITE, DENY_OOM, FAST)
                .add("hsetnx", 4, HashCommands::hsetnx, FIRST.as(INSERT), WRITE, DENY_OOM, FAST)
                .add("hincrby", 4, HashCommands::hincrby, FIRST, WRITE, DENY_OOM, FAST)
                .add("hincrbyfloat", 4, HashCommands::hincrbyfloat, FIRST, WRITE, DENY_OOM, FAST)
                .add("hdel", -3, call -> Removals.run(call, HASH, hashes(call), HDEL), FIRST.as(DELETE), WRITE, FAST)
                .add("hget", 3, call -> call.reply().bulkOrNil(requestedValue(call)), FIRST, READONLY, FAST)
                .add("hexists", 3, HashCommands::hexists, FIRST.as(INSPECT), READONLY, FAST)
                .add("hstrlen", 3, HashCommands::hstrlen, FIRST.as(INSPECT), READONLY, FAST)
                .add("hmget", -3, HashCommands::hmget, FIRST, READONLY, FAST)
                .add("hlen", 2, call -> Sizes.reply(call, HASH), FIRST.as(INSPECT), READONLY, FAST)
                .add("hkeys", 2, call -> list(call, true, false), FIRST, READONLY)
                .add("hvals", 2, call -> list(call, false, true), FIRST, READONLY)
                .add("hgetall", 2, call -> list(call, true, true), FIRST, READONLY)
                .add("hrandfield", -2, call -> RandomPicks.run(call, FORMAT), FIRST, READONLY)
                .add("hscan", -3, call -> Scans.collection(call, FORMAT), FIRST, READONLY)
                .naming(EntryNames.ALL, "hdel", "hget", "hexists", "hstrlen", "hmget")
                .naming(EntryNames.BEFORE_VALUES, "hset", "hmset", "hsetnx", "hincrby", "hincrbyfloat");
    }

    private static void hset(Call call) {
        call.reply().integer(putPairs(call, "hset"));
    }

    private static void hmset(Call call) {
        putPairs(call, "hmset");
        call.reply().ok();
    }

    /** Returns how many fields are new. */
    private static int putPairs(Call call, String command) {
        if (call.count() % 2 != 0) {
            throw CommandException.wrongArity(command);
        }
        long hash = call.writeOrCreate(call.arg(1), HASH);
        int added = 0;
        for (int i = 2; i < call.count(); i += 2) {
            added += hashes(call).put(hash, call.arg(i), call.arg(i + 1)) ? 1 : 0;
        }
        call.changed(call.arg(1), HSET);
        call.effects().countAs(call.count() / 2 - 1L);
        return added;
    }

    private static void hsetnx(Call call) {
        long hash = call.write(call.arg(1), HASH);
        boolean absent = requestedEntry(call, hash) == NONE;
        if (absent) {
            putRequested(call, hash, NONE, call.arg(3), HSET);
        }
        call.reply().flag(absent);
    }

    private static void hincrby(Call call) {
        long increment = call.integer(3);
        long hash = call.write(call.arg(1), HASH);
        long entry = requestedEntry(call, hash);
        long old = entry == NONE ? 0 : Integers.parseStored(call, hashes(call).value(hash, entry), NOT_AN_INTEGER);
        long sum = Integers.sum(old, increment);
        putRequested(call, hash, entry, call.scratch().decimal(sum), HINCRBY);
        call.reply().integer(sum);
    }

    private static void hincrbyfloat(Call call) {
        Floats.Value increment = Floats.parse(call.arg(3), CommandException.NOT_A_FLOAT);
        if (increment.isInfinite()) {
            throw INFINITE_INCREMENT;
        }
        long hash = call.write(call.arg(1), HASH);
        long entry = requestedEntry(call, hash);
        Floats.Value old =
                entry == NONE ? Floats.ZERO : Floats.parse(hashes(call).value(hash, entry), NOT_A_FLOAT);
        Slice sum = Floats.sum(old, increment);
        putRequested(call, hash, entry, sum, HINCRBYFLOAT);
        // A replica's floating point may round differently.
        call.replicateAs("HSET", 3).bulk(call.arg(1)).bulk(call.arg(2)).bulk(sum);
        call.reply().bulk(sum);
    }

    private static void hexists(Call call) {
        call.reply().flag(requestedValue(call) != null);
    }

    private static void hstrlen(Call call) {
        Bytes value = requestedValue(call);
        call.reply().integer(value == null ? 0 : value.length());
    }

    private static void hmget(Call call) {
        long hash = call.read(call.arg(1), HASH);
        RespWriter reply = call.reply().array(call.count() - 2L);
        for (int i = 2; i < call.count(); i++) {
            reply.bulkOrNil(hash == NONE ? null : hashes(call).get(hash, call.arg(i)));
        }
    }

    private static void list(Call call, boolean fields, boolean values) {
        long hash = call.read(call.arg(1), HASH);
        long size = hash == NONE ? 0 : hashes(call).size(hash);
        RespWriter reply =
                fields && values ? call.reply().map(size) : call.reply().array(size);
        if (hash == NONE) {
            return;
        }
        hashes(call).forEach(hash, (field, value) -> {
            if (fields) {
                reply.bulk(field);
            }
            if (values) {
                reply.bulk(value);
            }
        });
    }

    private static @Nullable Bytes requestedValue(Call call) {
        long hash = call.read(call.arg(1), HASH);
        return hash == NONE ? null : hashes(call).get(hash, call.arg(2));
    }

    private static long requestedEntry(Call call, long hash) {
        return hash == NONE ? NONE : hashes(call).find(hash, call.arg(2));
    }

    /** Sets the request's field. A missing key is created only here, when nothing can fail any more. */
    private static void putRequested(Call call, long hash, long entry, Slice value, KeyEvent event) {
        long target = hash == NONE ? call.db().putCollection(call.arg(1), HASH, Records.NO_EXPIRY) : hash;
        hashes(call).putAt(target, entry, call.arg(2), value);
        call.changed(call.arg(1), event);
    }

    private static Hashes hashes(Call call) {
        return call.keyspace().hashes();
    }
}
