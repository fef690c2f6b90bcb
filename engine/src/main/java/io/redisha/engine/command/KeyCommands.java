package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.CREATE;
import static io.redisha.engine.command.KeyUse.INSPECT;
import static io.redisha.engine.command.KeyUse.OVERWRITE;
import static io.redisha.engine.command.KeyUse.READ;
import static io.redisha.engine.command.KeyUse.READ_DELETE;
import static io.redisha.engine.command.KeyUse.REMOVE;
import static io.redisha.engine.command.Keys.ALL;
import static io.redisha.engine.command.Keys.FIRST;
import static io.redisha.engine.command.Keys.SECOND;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Records;

/** Commands on named keys of any type. */
final class KeyCommands {
    private static final KeyEvent RENAME_FROM = new KeyEvent(KeyEvent.Kind.GENERIC, "rename_from");
    private static final KeyEvent RENAME_TO = new KeyEvent(KeyEvent.Kind.GENERIC, "rename_to");
    private static final KeyEvent MOVE_FROM = new KeyEvent(KeyEvent.Kind.GENERIC, "move_from");
    private static final KeyEvent MOVE_TO = new KeyEvent(KeyEvent.Kind.GENERIC, "move_to");
    private static final KeyEvent COPY_TO = new KeyEvent(KeyEvent.Kind.GENERIC, "copy_to");
    private static final CommandException SAME_KEY =
            CommandException.error("source and destination objects are the same");

    private KeyCommands() {}

    static void register(CommandTable table) {
        table.family("keyspace")
                .add("del", -2, KeyCommands::del, ALL.as(REMOVE), WRITE)
                .add("unlink", -2, KeyCommands::del, ALL.as(REMOVE), WRITE, FAST)
                .add("exists", -2, call -> countExisting(call, false), ALL.as(INSPECT), READONLY, FAST)
                .add("touch", -2, call -> countExisting(call, true), ALL.as(INSPECT), READONLY, FAST)
                .add("type", 2, KeyCommands::type, FIRST.as(INSPECT), READONLY, FAST)
                .add("rename", 3, KeyCommands::rename, FIRST.as(READ_DELETE).and(SECOND.as(OVERWRITE)), WRITE)
                .add("renamenx", 3, KeyCommands::renamenx, FIRST.as(READ_DELETE).and(SECOND.as(CREATE)), WRITE, FAST)
                .add("move", 3, KeyCommands::move, FIRST, WRITE, FAST)
                .add("copy", -3, KeyCommands::copy, FIRST.as(READ).and(SECOND.as(OVERWRITE)), WRITE, DENY_OOM);
    }

    /** Deletes a key for a command that replicas are not to run. Returns whether the key was there. */
    static boolean deleteAsDel(Call call, Slice key) {
        if (!call.db().delete(key)) {
            return false;
        }
        call.changed(key, KeyEvent.DEL);
        call.replicateAs("DEL", 1).bulk(key);
        return true;
    }

    private static void del(Call call) {
        int deleted = 0;
        for (int i = 1; i < call.count(); i++) {
            if (call.db().delete(call.arg(i))) {
                call.changed(call.arg(i), KeyEvent.DEL);
                deleted++;
            }
        }
        call.reply().integer(deleted);
    }

    private static void countExisting(Call call, boolean touches) {
        int found = 0;
        for (int i = 1; i < call.count(); i++) {
            long record = touches ? call.db().touch(call.arg(i)) : call.db().peek(call.arg(i));
            found += record == Records.NONE ? 0 : 1;
        }
        call.reply().integer(found);
    }

    private static void type(Call call) {
        long record = call.db().peek(call.arg(1));
        call.reply()
                .status(record == Records.NONE ? "none" : Records.type(record).publicName());
    }

    private static void rename(Call call) {
        requireSource(call);
        if (!call.arg(1).equals(call.arg(2))) {
            // The key counts as new even if its name was taken.
            call.db().delete(call.arg(2));
            moveTo(call, call.db(), call.arg(2));
        }
        call.reply().ok();
    }

    private static void renamenx(Call call) {
        requireSource(call);
        call.reply().flag(moveIfFree(call, call.db(), call.arg(2)));
    }

    private static void move(Call call) {
        Database target = DatabaseCommands.databaseAt(call, 2);
        if (target.id() == call.db().id()) {
            throw SAME_KEY;
        }
        call.reply().flag(has(call.db(), call.arg(1)) && moveIfFree(call, target, call.arg(1)));
    }

    private static void requireSource(Call call) {
        if (!has(call.db(), call.arg(1))) {
            throw CommandException.NO_SUCH_KEY;
        }
    }

    private static boolean moveIfFree(Call call, Database target, Slice newKey) {
        boolean free = !has(target, newKey);
        if (free) {
            moveTo(call, target, newKey);
        }
        return free;
    }

    private static void moveTo(Call call, Database target, Slice newKey) {
        call.db().move(call.arg(1), target, newKey);
        boolean renamed = target.id() == call.db().id();
        call.changed(call.arg(1), renamed ? RENAME_FROM : MOVE_FROM);
        call.changed(target, newKey, renamed ? RENAME_TO : MOVE_TO);
    }

    private static void copy(Call call) {
        Database target = call.db();
        boolean replace = false;
        int at = 3;
        while (at < call.count()) {
            Slice option = call.arg(at++);
            if (option.is("replace")) {
                replace = true;
            } else if (option.is("db") && at < call.count()) {
                target = DatabaseCommands.databaseAt(call, at++);
            } else {
                throw CommandException.SYNTAX;
            }
        }
        Slice newKey = call.arg(2);
        if (target.id() == call.db().id() && newKey.equals(call.arg(1))) {
            throw SAME_KEY;
        }
        long source = call.db().find(call.arg(1));
        boolean copies = source != Records.NONE && (replace || !has(target, newKey));
        if (copies) {
            target.delete(newKey);
            target.putCopy(newKey, source);
            call.changed(target, newKey, COPY_TO);
        }
        call.reply().flag(copies);
    }

    private static boolean has(Database database, Slice key) {
        return database.findForWrite(key) != Records.NONE;
    }
}
