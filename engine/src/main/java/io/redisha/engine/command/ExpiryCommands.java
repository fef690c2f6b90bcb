package io.redisha.engine.command;

import static io.redisha.engine.command.ExpiryForm.MILLIS_LEFT;
import static io.redisha.engine.command.ExpiryForm.SECONDS_LEFT;
import static io.redisha.engine.command.ExpiryForm.UNIX_MILLIS;
import static io.redisha.engine.command.ExpiryForm.UNIX_SECONDS;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.UPDATE;
import static io.redisha.engine.command.Keys.FIRST;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Records;

/** Setting and reading expiries. Replicas are sent an absolute time or a deletion, so their clocks play no part. */
final class ExpiryCommands {
    static final KeyEvent EXPIRE = new KeyEvent(KeyEvent.Kind.GENERIC, "expire");

    private static final KeyEvent PERSIST = new KeyEvent(KeyEvent.Kind.GENERIC, "persist");
    private static final int NX = 1;
    private static final int XX = 1 << 1;
    private static final int GT = 1 << 2;
    private static final int LT = 1 << 3;

    private static final int TTL_OF_MISSING_KEY = -2;
    private static final int TTL_OF_LASTING_KEY = -1;

    private ExpiryCommands() {}

    static void register(CommandTable table) {
        table.family("keyspace")
                .add("expire", -3, call -> expire(call, SECONDS_LEFT), FIRST.as(UPDATE), WRITE, FAST)
                .add("pexpire", -3, call -> expire(call, MILLIS_LEFT), FIRST.as(UPDATE), WRITE, FAST)
                .add("expireat", -3, call -> expire(call, UNIX_SECONDS), FIRST.as(UPDATE), WRITE, FAST)
                .add("pexpireat", -3, call -> expire(call, UNIX_MILLIS), FIRST.as(UPDATE), WRITE, FAST)
                .add("ttl", 2, call -> ttl(call, SECONDS_LEFT), FIRST, READONLY, FAST)
                .add("pttl", 2, call -> ttl(call, MILLIS_LEFT), FIRST, READONLY, FAST)
                .add("expiretime", 2, call -> ttl(call, UNIX_SECONDS), FIRST, READONLY, FAST)
                .add("pexpiretime", 2, call -> ttl(call, UNIX_MILLIS), FIRST, READONLY, FAST)
                .add("persist", 2, ExpiryCommands::persist, FIRST.as(UPDATE), WRITE, FAST);
    }

    /** Whether a key given this expiry is to be deleted instead. A replica leaves that to its master. */
    private static boolean deletesAtOnce(Call call, long unixMillis) {
        return unixMillis <= call.keyspace().nowMillis() && call.keyspace().expiryRule() == ExpiryRule.DELETE;
    }

    /** Sets the expiry of an existing key. */
    static void expireAt(Call call, Slice key, long unixMillis) {
        if (deletesAtOnce(call, unixMillis)) {
            KeyCommands.deleteAsDel(call, key);
            return;
        }
        long expiry = Math.max(0, unixMillis);
        call.db().setExpiry(key, expiry);
        call.changed(key, EXPIRE);
        call.replicateAs("PEXPIREAT", 2).bulk(key).bulk(expiry);
    }

    /** Returns whether the key had an expiry to remove. */
    static boolean removeExpiry(Call call, Slice key, long record) {
        if (Records.expiry(record) == Records.NO_EXPIRY) {
            return false;
        }
        call.db().setExpiry(key, Records.NO_EXPIRY);
        call.changed(key, PERSIST);
        call.replicateAs("PERSIST", 1).bulk(key);
        return true;
    }

    private static void expire(Call call, ExpiryForm form) {
        int conditions = conditions(call);
        long unixMillis = form.read(call, 2);
        long record = call.db().findForWrite(call.arg(1));
        boolean applies = record != Records.NONE && allow(conditions, Records.expiry(record), unixMillis);
        if (applies) {
            expireAt(call, call.arg(1), unixMillis);
        }
        call.reply().flag(applies);
    }

    private static int conditions(Call call) {
        int conditions = 0;
        for (int i = 3; i < call.count(); i++) {
            conditions |= condition(call.arg(i));
        }
        if ((conditions & NX) != 0 && conditions != NX) {
            throw CommandException.error("NX and XX, GT or LT options at the same time are not compatible");
        }
        if ((conditions & GT) != 0 && (conditions & LT) != 0) {
            throw CommandException.error("GT and LT options at the same time are not compatible");
        }
        return conditions;
    }

    private static int condition(Slice word) {
        if (word.is("nx")) {
            return NX;
        }
        if (word.is("xx")) {
            return XX;
        }
        if (word.is("gt")) {
            return GT;
        }
        if (word.is("lt")) {
            return LT;
        }
        throw CommandException.error("Unsupported option " + word);
    }

    /** No expiry counts as later than any. */
    private static boolean allow(int conditions, long current, long wanted) {
        int met = NX | LT;
        if (current != Records.NO_EXPIRY) {
            met = XX | (wanted > current ? GT : 0) | (wanted < current ? LT : 0);
        }
        return (conditions & ~met) == 0;
    }

    private static void ttl(Call call, ExpiryForm form) {
        long record = call.db().peek(call.arg(1));
        if (record == Records.NONE) {
            call.reply().integer(TTL_OF_MISSING_KEY);
        } else {
            long expiry = Records.expiry(record);
            call.reply().integer(expiry == Records.NO_EXPIRY ? TTL_OF_LASTING_KEY : form.express(call, expiry));
        }
    }

    private static void persist(Call call) {
        long record = call.db().findForWrite(call.arg(1));
        call.reply().flag(record != Records.NONE && removeExpiry(call, call.arg(1), record));
    }
}
