package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.command.Flag.WRITE;

import io.redisha.engine.store.Database;
import io.redisha.engine.store.Garbage;
import java.util.List;

/** Commands on whole databases. */
final class DatabaseCommands {
    private static final CommandException NOT_AN_INT = CommandException.error(
            "value is out of range, value must between " + Integer.MIN_VALUE + " and " + Integer.MAX_VALUE);
    private static final CommandException INVALID_FIRST = CommandException.error("invalid first DB index");
    private static final CommandException INVALID_SECOND = CommandException.error("invalid second DB index");

    private DatabaseCommands() {}

    static void register(CommandTable table) {
        table.family("connection").add("select", 2, DatabaseCommands::select, LOADING, STALE, FAST);
        table.family("keyspace")
                .add("dbsize", 1, call -> call.reply().integer(call.db().size()), READONLY, FAST)
                .add("swapdb", 3, DatabaseCommands::swapdb, WRITE, FAST)
                .also(Category.DANGEROUS)
                .add("flushdb", -1, call -> flush(call, List.of(call.db())), WRITE)
                .also(Category.DANGEROUS)
                .add("flushall", -1, DatabaseCommands::flushall, WRITE)
                .also(Category.DANGEROUS);
    }

    /** The database that an argument numbers. */
    static Database databaseAt(Call call, int index) {
        long id = call.integer(index);
        if (id != (int) id) {
            throw NOT_AN_INT;
        }
        return database(call, id);
    }

    private static Database database(Call call, long id) {
        if (id < 0 || id >= call.keyspace().databaseCount()) {
            throw CommandException.error("DB index is out of range");
        }
        return call.keyspace().database((int) id);
    }

    private static void select(Call call) {
        call.select(databaseAt(call, 1));
        call.reply().ok();
    }

    private static void swapdb(Call call) {
        long firstId = call.integer(1, Integer.MIN_VALUE, Integer.MAX_VALUE, INVALID_FIRST);
        long secondId = call.integer(2, Integer.MIN_VALUE, Integer.MAX_VALUE, INVALID_SECOND);
        Database first = database(call, firstId);
        Database second = database(call, secondId);
        if (firstId != secondId) {
            call.changing(first);
            call.changing(second);
            first.swapWith(second);
        }
        call.reply().ok();
    }

    private static void flushall(Call call) {
        flush(call, call.keyspace().databases());
        call.effects().flushedAll();
    }

    /** The keys are gone at once either way. Without {@code ASYNC} the caller alone waits for their memory. */
    private static void flush(Call call, List<Database> databases) {
        boolean sync = call.count() == 2 && call.arg(1).is("sync");
        boolean async = call.count() == 2 && call.arg(1).is("async");
        if (call.count() > 1 && !sync && !async) {
            throw CommandException.SYNTAX;
        }
        for (Database database : databases) {
            call.changing(database);
            database.flush();
        }
        Garbage garbage = call.keyspace().garbage();
        if (async || garbage.freeBriefly() || !call.caller().maySuspend()) {
            call.reply().ok();
            return;
        }
        Runnable resume = call.caller().suspend();
        garbage.await(() -> {
            call.reply().ok();
            resume.run();
        });
    }
}
