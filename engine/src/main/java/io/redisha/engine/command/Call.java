package io.redisha.engine.command;

import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ValueType;

/**
 * What a handler sees: the arguments, the selected database and the reply. Each connection has one, reused.
 *
 * <p>A write reports each key that it changed with {@link #changed}. Replicas are then sent the request as it came,
 * unless the handler gives them something deterministic instead through {@link #replicateAs}.
 */
public final class Call {
    private final Keyspace keyspace;
    private final Effects effects;
    private final Caller caller;
    private final RespWriter reply;
    private final Scratch scratch;
    private Database database;
    private Request request = new Request();
    private boolean changed;
    private boolean replicated;

    /** @param scratch may be shared by all calls of one thread */
    public Call(Keyspace keyspace, Effects effects, Scratch scratch, Caller caller, RespWriter reply) {
        this.keyspace = keyspace;
        this.effects = effects;
        this.scratch = scratch;
        this.caller = caller;
        this.reply = reply;
        database = keyspace.database(0);
    }

    /** Runs a command whose arity has been checked. */
    public void run(Command command, Request request) {
        this.request = request;
        changed = false;
        replicated = false;
        try {
            command.handler().run(this);
        } catch (CommandException e) {
            reply.error(e.reply());
        }
        if (changed && !replicated && effects.isRecording()) {
            request.writeTo(effects.record(database.id()));
        }
        // EXEC runs commands inside its own run, and must not be sent as if it were the last of them.
        changed = false;
    }

    public Keyspace keyspace() {
        return keyspace;
    }

    public Database db() {
        return database;
    }

    public void select(Database database) {
        this.database = database;
    }

    public Caller caller() {
        return caller;
    }

    public RespWriter reply() {
        return reply;
    }

    Effects effects() {
        return effects;
    }

    public Scratch scratch() {
        return scratch;
    }

    public Request request() {
        return request;
    }

    /** The number of arguments, counting the command's name at position 0. */
    public int count() {
        return request.count();
    }

    public Slice arg(int index) {
        return request.argument(index);
    }

    public String text(int index) {
        return arg(index).toString();
    }

    public long integer(int index) {
        return integer(index, Long.MIN_VALUE, Long.MAX_VALUE, CommandException.NOT_AN_INTEGER);
    }

    /** An integer argument whose sign has a meaning of its own, so it needs an opposite. */
    public long negatableInteger(int index) {
        long value = integer(index);
        if (value == Long.MIN_VALUE) {
            throw CommandException.NOT_NEGATABLE;
        }
        return value;
    }

    /** An integer argument within bounds. Anything else is refused with the given error. */
    public long integer(int index, long least, long most, CommandException refusal) {
        long value;
        try {
            value = Longs.parse(arg(index));
        } catch (NumberFormatException e) {
            throw refusal;
        }
        if (value < least || value > most) {
            throw refusal;
        }
        return value;
    }

    /** The key's record, or {@link Records#NONE}. It must not be changed. */
    public long read(Slice key, ValueType type) {
        return requireType(database.find(key), type);
    }

    /** The key's record, or {@link Records#NONE}, for a handler that may change it. */
    public long write(Slice key, ValueType type) {
        return requireType(database.findForWrite(key), type);
    }

    /** As {@link #write}, but a missing key gets an empty collection. Follow it with {@link #collectionChanged}. */
    public long writeOrCreate(Slice key, ValueType type) {
        long record = write(key, type);
        return record != Records.NONE ? record : database.putCollection(key, type, Records.NO_EXPIRY);
    }

    private static long requireType(long record, ValueType type) {
        if (record != Records.NONE && !Records.hasType(record, type)) {
            throw CommandException.WRONG_TYPE;
        }
        return record;
    }

    public void changed(Slice key) {
        changed(database, key);
    }

    public void changed(Database database, Slice key) {
        changed = true;
        effects.keyChanged(database, key);
    }

    /** As {@link #changed}, and deletes the key if its collection is now empty. */
    public void collectionChanged(Slice key, long record) {
        if (keyspace.sizeOf(record) == 0) {
            database.delete(key);
        }
        changed(key);
    }

    /**
     * Stores a detached collection under its key, or deletes the key if the collection is empty, and replies with the
     * size. Returns whether anything changed.
     */
    boolean storeResult(Slice key, long result) {
        long size = keyspace.sizeOf(result);
        if (size > 0) {
            database.attach(key, result);
        } else {
            keyspace.free(result);
        }
        boolean differs = size > 0 || database.delete(key);
        if (differs) {
            changed(key);
        }
        reply.integer(size);
        return differs;
    }

    /** Call it before flushing or swapping a database. */
    public void changing(Database database) {
        changed = true;
        effects.databaseChanging(database);
    }

    /**
     * Starts a command for the replicas in place of the request. The handler writes its arguments as bulk strings
     * straight away, with no key lookup in between, since a lookup can expire a key and send a command of its own.
     */
    public RespWriter replicateAs(String name, int argumentCount) {
        replicated = true;
        return effects.record(database.id()).array(argumentCount + 1L).bulk(name);
    }
}
