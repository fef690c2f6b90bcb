package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.MAY_REPLICATE;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.store.ValueType.STRING;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.config.TypeSettings;
import io.redisha.engine.store.Bitmap;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Records;
import java.util.Locale;

/** Approximate counts of distinct elements, kept in strings. */
final class HyperLogLogCommands {
    private static final KeyEvent PFADD = new KeyEvent(KeyEvent.Kind.STRING, "pfadd");
    private static final Keys MERGED =
            Keys.FIRST.as(KeyUse.READ_INSERT).and(Keys.range(2, -1, 1).as(KeyUse.READ));

    private final TypeSettings settings;
    private final Bitmap stored = new Bitmap();
    private final HyperLogLogValue value = new HyperLogLogValue();
    private final HyperLogLogRegisters union = new HyperLogLogRegisters();

    private HyperLogLogCommands(TypeSettings settings) {
        this.settings = settings;
    }

    static void register(CommandTable table, TypeSettings settings) {
        HyperLogLogCommands commands = new HyperLogLogCommands(settings);
        table.family("hyperloglog")
                .add("pfadd", -2, commands::pfadd, Keys.FIRST.as(KeyUse.INSERT), WRITE, DENY_OOM, FAST)
                .add("pfcount", -2, commands::pfcount, Keys.ALL.as(KeyUse.READ_REWRITE), READONLY, MAY_REPLICATE)
                .add("pfmerge", -2, commands::pfmerge, MERGED, WRITE, DENY_OOM)
                .add("pfdebug", 3, commands::pfdebug, Keys.SECOND.as(KeyUse.READ_REWRITE), WRITE, DENY_OOM, ADMIN)
                .add("pfselftest", 1, commands::pfselftest, ADMIN);
    }

    private void pfadd(Call call) {
        Slice key = call.arg(1);
        long record = call.write(key, STRING);
        boolean changed = record == Records.NONE;
        if (editIfDense(call, record)) {
            for (int i = 2; i < call.count(); i++) {
                changed |= HyperLogLogValue.addInPlace(stored, HyperLogLogRegisters.hash(call.arg(i)));
            }
        } else {
            load(record);
            for (int i = 2; i < call.count(); i++) {
                changed |= value.add(HyperLogLogRegisters.hash(call.arg(i)), maxSparseBytes());
            }
            if (changed) {
                value.forgetCount();
                store(call, key, record);
            }
        }
        if (changed) {
            call.changed(key, PFADD);
        }
        call.reply().flag(changed);
    }

    private void pfcount(Call call) {
        if (call.count() == 2) {
            call.reply().integer(count(call, call.arg(1)));
        } else {
            unite(call);
            call.reply().integer(union.estimate());
        }
    }

    private long count(Call call, Slice key) {
        long record = call.read(key, STRING);
        if (record == Records.NONE) {
            return 0;
        }
        HyperLogLogValue.checkIsDense(stored.open(record));
        long count = HyperLogLogValue.cachedCount(stored);
        if (count >= 0) {
            return count;
        }
        count = value.load(stored).estimate();
        // Caching is a write. A node that may not even delete expired keys, such as a replica, goes without it.
        if (call.keyspace().expiryRule() != ExpiryRule.HIDE) {
            HyperLogLogValue.cacheCount(stored.edit(call.keyspace(), call.write(key, STRING)), count);
            call.changed(key);
        }
        return count;
    }

    private void pfmerge(Call call) {
        boolean anyDense = unite(call);
        Slice key = call.arg(1);
        long record = call.write(key, STRING);
        if (editIfDense(call, record)) {
            HyperLogLogValue.setInPlace(stored, union);
        } else {
            load(record);
            if (anyDense) {
                value.setDense(union);
            } else {
                value.raiseTo(union, maxSparseBytes());
            }
            value.forgetCount();
            store(call, key, record);
        }
        call.changed(key, PFADD);
        call.reply().ok();
    }

    /** Returns whether any of the keys is dense. */
    private boolean unite(Call call) {
        union.clear();
        boolean anyDense = false;
        for (int i = 1; i < call.count(); i++) {
            long record = call.read(call.arg(i), STRING);
            if (record != Records.NONE && HyperLogLogValue.checkIsDense(stored.open(record))) {
                union.mergePacked(stored, HyperLogLogValue.HEADER_BYTES);
                anyDense = true;
            } else {
                load(record).mergeInto(union);
            }
        }
        return anyDense;
    }

    private void pfdebug(Call call) {
        long record = call.write(call.arg(2), STRING);
        if (record == Records.NONE) {
            throw CommandException.error("The specified key does not exist");
        }
        load(record);
        switch (call.text(1).toLowerCase(Locale.ROOT)) {
            case "encoding" -> call.reply().status(value.isDense() ? "dense" : "sparse");
            case "todense" -> call.reply().flag(storeDense(call, record));
            case "decode" -> {
                if (value.isDense()) {
                    throw CommandException.error("HLL encoding is not sparse");
                }
                call.reply().bulk(value.describeRuns());
            }
            case "getreg" -> {
                storeDense(call, record);
                HyperLogLogRegisters registers = value.registers();
                call.reply().array(HyperLogLogRegisters.COUNT);
                for (int i = 0; i < HyperLogLogRegisters.COUNT; i++) {
                    call.reply().integer(registers.get(i));
                }
            }
            default -> throw CommandException.error("Unknown PFDEBUG subcommand '" + call.text(1) + "'");
        }
    }

    private boolean storeDense(Call call, long record) {
        if (value.isDense()) {
            return false;
        }
        value.makeDense();
        store(call, call.arg(2), record);
        call.changed(call.arg(2));
        return true;
    }

    private void pfselftest(Call call) {
        HyperLogLogSelfTest.run(call.keyspace().random(), maxSparseBytes());
        call.reply().ok();
    }

    private boolean editIfDense(Call call, long record) {
        return record != Records.NONE && HyperLogLogValue.checkIsDense(stored.edit(call.keyspace(), record));
    }

    private HyperLogLogValue load(long record) {
        return record == Records.NONE ? value.clear() : value.load(stored.open(record));
    }

    private void store(Call call, Slice key, long old) {
        Slice bytes = value.bytes();
        int growth = bytes.length() - stored.open(old).length();
        // A sparse value grows into spare room, of which a dense one needs none.
        if (old != Records.NONE && (growth == 0 || (growth > 0 && !value.isDense()))) {
            call.db().writeString(key, 0, bytes);
        } else {
            call.db().putString(key, bytes, old == Records.NONE ? Records.NO_EXPIRY : Records.expiry(old));
        }
    }

    private long maxSparseBytes() {
        return settings.sparseHyperLogLogBytes.get();
    }
}
