package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.CREATE;
import static io.redisha.engine.command.KeyUse.INSERT;
import static io.redisha.engine.command.KeyUse.INSPECT;
import static io.redisha.engine.command.KeyUse.OVERWRITE;
import static io.redisha.engine.command.KeyUse.READ_DELETE;
import static io.redisha.engine.command.KeyUse.UPDATE;
import static io.redisha.engine.command.Keys.ALL;
import static io.redisha.engine.command.Keys.FIRST;
import static io.redisha.engine.command.StringOptions.GET;
import static io.redisha.engine.command.StringOptions.KEEP_TTL;
import static io.redisha.engine.command.StringOptions.NX;
import static io.redisha.engine.command.StringOptions.PERSIST;
import static io.redisha.engine.command.StringOptions.XX;
import static io.redisha.engine.store.ValueType.STRING;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;

/** Reading and writing strings, whole or in part. */
final class StringCommands {
    private static final KeyEvent APPEND = new KeyEvent(KeyEvent.Kind.STRING, "append");
    private static final KeyEvent SETRANGE = new KeyEvent(KeyEvent.Kind.STRING, "setrange");
    private static final Keys PAIRS = Keys.range(1, -1, 2);

    private final Span view = new Span();
    private final StringOptions options = new StringOptions();

    private StringCommands() {}

    static void register(CommandTable table) {
        StringCommands strings = new StringCommands();
        table.family("string")
                .add("get", 2, strings::get, FIRST, READONLY, FAST)
                .add("mget", -2, strings::mget, ALL, READONLY, FAST)
                .add("getex", -2, strings::getex, FIRST, WRITE, FAST)
                .add("getdel", 2, strings::getdel, FIRST.as(READ_DELETE), WRITE, FAST)
                .add("getset", 3, strings::getset, FIRST, WRITE, DENY_OOM, FAST)
                .add("set", -3, strings::set, OptionKeys.SET, WRITE, DENY_OOM)
                .add("setnx", 3, StringCommands::setnx, FIRST.as(CREATE), WRITE, DENY_OOM, FAST)
                .add("setex", 4, call -> setex(call, ExpiryForm.SECONDS_LEFT), FIRST.as(OVERWRITE), WRITE, DENY_OOM)
                .add("psetex", 4, call -> setex(call, ExpiryForm.MILLIS_LEFT), FIRST.as(OVERWRITE), WRITE, DENY_OOM)
                .add("mset", -3, StringCommands::mset, PAIRS.as(OVERWRITE), WRITE, DENY_OOM)
                .add("msetnx", -3, StringCommands::msetnx, PAIRS.as(CREATE), WRITE, DENY_OOM)
                .add("strlen", 2, strings::strlen, FIRST.as(INSPECT), READONLY, FAST)
                .add("getrange", 4, strings::getrange, FIRST, READONLY)
                .add("substr", 4, strings::getrange, FIRST, READONLY)
                .add("setrange", 4, strings::setrange, FIRST.as(UPDATE), WRITE, DENY_OOM)
                .add("append", 3, strings::append, FIRST.as(INSERT), WRITE, DENY_OOM, FAST);
    }

    private void get(Call call) {
        replyValue(call, call.read(call.arg(1), STRING));
    }

    private void mget(Call call) {
        call.reply().array(call.count() - 1L);
        for (int i = 1; i < call.count(); i++) {
            long record = call.db().find(call.arg(i));
            replyValue(call, record != Records.NONE && Records.hasType(record, STRING) ? record : Records.NONE);
        }
    }

    private void getex(Call call) {
        options.parse(call, 2, PERSIST);
        Slice key = call.arg(1);
        long record = call.read(key, STRING);
        if (record == Records.NONE) {
            call.reply().nil();
            return;
        }
        long expiry = options.expiry(call);
        replyValue(call, record);
        if (expiry != Records.NO_EXPIRY) {
            ExpiryCommands.expireAt(call, key, expiry);
        } else if (options.has(PERSIST)) {
            ExpiryCommands.removeExpiry(call, key, record);
        }
    }

    private void getdel(Call call) {
        get(call);
        KeyCommands.deleteAsDel(call, call.arg(1));
    }

    private void getset(Call call) {
        Strings.requireStorable(call.arg(2));
        get(call);
        Strings.put(call, call.arg(1), call.arg(2), Records.NO_EXPIRY, Strings.SET);
    }

    private void set(Call call) {
        options.parse(call, 3, NX | XX | GET | KEEP_TTL);
        long expiry = options.expiry(call);
        if (options.has(NX | XX | GET | KEEP_TTL)) {
            setGivenOldValue(call, expiry);
        } else {
            store(call, call.arg(2), expiry);
            call.reply().ok();
        }
    }

    private void setGivenOldValue(Call call, long expiry) {
        Slice key = call.arg(1);
        Slice value = call.arg(2);
        Strings.requireStorable(value);
        long old = options.has(GET) ? call.readAndWrite(key, STRING) : call.db().findForWrite(key);
        boolean applies = !options.has(old == Records.NONE ? XX : NX);
        if (options.has(GET)) {
            replyValue(call, old);
        } else if (applies) {
            call.reply().ok();
        } else {
            call.reply().nil();
        }
        if (applies && options.has(KEEP_TTL)) {
            Strings.putKeepingExpiry(call, key, value, old, Strings.SET);
        } else if (applies) {
            store(call, value, expiry);
        }
    }

    private static void setnx(Call call) {
        boolean missing = call.db().findForWrite(call.arg(1)) == Records.NONE;
        if (missing) {
            store(call, call.arg(2), Records.NO_EXPIRY);
        }
        call.reply().flag(missing);
    }

    private static void setex(Call call, ExpiryForm form) {
        store(call, call.arg(3), form.readPositive(call, 2));
        call.reply().ok();
    }

    private static void store(Call call, Slice value, long expiry) {
        Slice key = call.arg(1);
        Strings.put(call, key, value, expiry, Strings.SET);
        if (expiry != Records.NO_EXPIRY) {
            call.raise(ExpiryCommands.EXPIRE, key);
            call.replicateAs("SET", 4).bulk(key).bulk(value).bulk("PXAT").bulk(expiry);
        }
    }

    private static void mset(Call call) {
        requirePairs(call, "mset");
        putPairs(call);
        call.reply().ok();
    }

    private static void msetnx(Call call) {
        requirePairs(call, "msetnx");
        for (int i = 1; i < call.count(); i += 2) {
            if (call.db().findForWrite(call.arg(i)) != Records.NONE) {
                call.reply().flag(false);
                return;
            }
        }
        putPairs(call);
        call.reply().flag(true);
    }

    private static void requirePairs(Call call, String command) {
        if (call.count() % 2 == 0) {
            throw CommandException.wrongArity(command);
        }
        for (int i = 2; i < call.count(); i += 2) {
            Strings.requireStorable(call.arg(i));
        }
    }

    private static void putPairs(Call call) {
        for (int i = 1; i < call.count(); i += 2) {
            Strings.put(call, call.arg(i), call.arg(i + 1), Records.NO_EXPIRY, Strings.SET);
        }
    }

    private void strlen(Call call) {
        call.reply().integer(lengthOf(call.read(call.arg(1), STRING)));
    }

    private void getrange(Call call) {
        long start = call.integer(2);
        long end = call.integer(3);
        long record = call.read(call.arg(1), STRING);
        int length = lengthOf(record);
        long first = start < 0 ? Math.max(0, length + start) : start;
        // Unlike a list's range, one that ends before the start of the string still has its first byte.
        long last = Math.min(length - 1L, end < 0 ? Math.max(0, length + end) : end);
        if (first > last || (start < 0 && start > end)) {
            call.reply().bulk(Strings.EMPTY);
        } else {
            call.reply().bulk(Records.value(record, view).narrow((int) first, (int) (last - first + 1)));
        }
    }

    private void setrange(Call call) {
        long offset = call.integer(2);
        if (offset < 0) {
            throw CommandException.error("offset is out of range");
        }
        Slice key = call.arg(1);
        Slice bytes = call.arg(3);
        long record = call.write(key, STRING);
        if (bytes.length() == 0) {
            call.reply().integer(lengthOf(record));
            return;
        }
        Strings.requireRoom(call, offset, bytes);
        if (record == Records.NONE) {
            call.db().putString(key, Strings.EMPTY, Records.NO_EXPIRY);
        }
        writeAt(call, (int) offset, bytes, SETRANGE);
    }

    private void append(Call call) {
        Slice bytes = call.arg(2);
        long record = call.write(call.arg(1), STRING);
        if (record == Records.NONE) {
            Strings.put(call, call.arg(1), bytes, Records.NO_EXPIRY, APPEND);
            call.reply().integer(bytes.length());
        } else {
            Strings.requireRoom(call, lengthOf(record), bytes);
            writeAt(call, lengthOf(record), bytes, APPEND);
        }
    }

    private static void writeAt(Call call, int offset, Slice bytes, KeyEvent event) {
        call.reply().integer(call.db().writeString(call.arg(1), offset, bytes));
        call.changed(call.arg(1), event);
    }

    private int lengthOf(long record) {
        return record == Records.NONE ? 0 : Records.value(record, view).length();
    }

    private void replyValue(Call call, long record) {
        if (record == Records.NONE) {
            call.reply().nil();
        } else {
            call.reply().bulk(Records.value(record, view));
        }
    }
}
