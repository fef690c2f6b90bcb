package io.redisha.engine.command;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ValueType;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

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
    private @Nullable Command command;
    private @Nullable Request retry;
    private boolean retryOnDeletion;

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
        this.command = command;
        this.request = request;
        retry = null;
        retryOnDeletion = false;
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

    /** Whether the command comes from a master's stream, whose writes have been checked there and must be applied. */
    boolean isFromMaster() {
        return keyspace.expiryRule() == ExpiryRule.IGNORE;
    }

    public RespWriter reply() {
        return reply;
    }

    public Effects effects() {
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

    long integer(int index, CommandException refusal) {
        return integer(index, Long.MIN_VALUE, Long.MAX_VALUE, refusal);
    }

    /** An integer argument whose sign has a meaning of its own, so it needs an opposite. */
    long negatableInteger(int index) {
        long value = integer(index);
        if (value == Long.MIN_VALUE) {
            throw CommandException.NOT_NEGATABLE;
        }
        return value;
    }

    /** An integer argument within bounds. Anything else is refused with the given error. */
    public long integer(int index, long least, long most, CommandException refusal) {
        return Integers.parse(arg(index), least, most, refusal);
    }

    /** The key's record, or {@link Records#NONE}. It must not be changed. */
    public long read(Slice key, ValueType type) {
        return requireType(database.find(key), type);
    }

    /** The key's record, or {@link Records#NONE}, for a handler that may change it. */
    public long write(Slice key, ValueType type) {
        return requireType(database.findForWrite(key), type);
    }

    /** As {@link #write}, and counts as a hit or a miss. */
    long readAndWrite(Slice key, ValueType type) {
        return requireType(database.findForReadAndWrite(key), type);
    }

    /** As {@link #write}, but a missing key gets an empty collection. Follow it with {@link #collectionChanged}. */
    long writeOrCreate(Slice key, ValueType type) {
        long record = write(key, type);
        return record != Records.NONE ? record : database.putCollection(key, type, Records.NO_EXPIRY);
    }

    static long requireType(long record, ValueType type) {
        if (record != Records.NONE && !Records.hasType(record, type)) {
            throw CommandException.WRONG_TYPE;
        }
        return record;
    }

    /** For the few changes that raise no keyspace event. */
    public void changed(Slice key) {
        changed = true;
        effects.keyChanged(database, key);
    }

    public void changed(Slice key, KeyEvent event) {
        changed(database, key, event);
    }

    public void changed(Database database, Slice key, KeyEvent event) {
        changed = true;
        effects.keyChanged(database, key);
        effects.raise(database, event, key);
    }

    public void raise(KeyEvent event, Slice key) {
        effects.raise(database, event, key);
    }

    /** Has the request replicated although no key changed for those who watch it. */
    public void dirty() {
        changed = true;
        effects.otherChange();
    }

    /** As {@link #dirty()}, for a change that only reads of this key can show. */
    public void dirty(Slice key) {
        changed = true;
        effects.quietChange(database, key);
    }

    /** As {@link #changed}, and deletes the key if its collection is now empty. */
    void collectionChanged(Slice key, long record, KeyEvent event) {
        boolean emptied = keyspace.sizeOf(record) == 0;
        if (emptied) {
            database.delete(key);
        }
        changed(key, event);
        if (emptied) {
            raise(KeyEvent.DEL, key);
        }
    }

    /** As {@link #collectionChanged}, and each element counts as a change towards the save points. */
    void elementsRemoved(Slice key, long record, KeyEvent event, long count) {
        collectionChanged(key, record, event);
        effects.countAs(count);
    }

    /** A blocking command's timeout, given in seconds, as milliseconds. */
    long timeoutSeconds(int index) {
        try {
            return requireTimeout(Math.ceil(Doubles.parse(arg(index)) * 1000));
        } catch (NumberFormatException e) {
            throw CommandException.error("timeout is not a float or out of range");
        }
    }

    public long timeoutMillis(int index) {
        CommandException refusal = CommandException.error("timeout is not an integer or out of range");
        return requireTimeout((double) integer(index, refusal));
    }

    private long requireTimeout(double millis) {
        if (millis < 0) {
            throw CommandException.error("timeout is negative");
        }
        if (millis >= (double) (Long.MAX_VALUE - keyspace.nowMillis())) {
            throw CommandException.error("timeout is out of range");
        }
        // A timer counts in nanoseconds, which hold less than three centuries.
        return Math.min((long) millis, Duration.ofDays(36_500).toMillis());
    }

    /**
     * Leaves the caller waiting, with no reply, until one of a range of keys changes and has the type. The request is
     * then run again. Returns false if the caller may not wait.
     *
     * @param timeoutMillis 0 to wait for ever
     */
    boolean block(ValueType type, int firstKey, int keyCount, long timeoutMillis) {
        if (!caller.maySuspend()) {
            return false;
        }
        Request kept = retry == null ? request.copy() : retry;
        Slice[] keys = new Slice[keyCount];
        Arrays.setAll(keys, i -> kept.argument(firstKey + i));
        caller.block(
                new Block(requireNonNull(command), kept, Arrays.asList(keys), type, retryOnDeletion, timeoutMillis));
        return true;
    }

    /** Replaces an argument for the runs that follow {@link #block}. */
    void retryWith(int index, Slice argument) {
        if (retry == null) {
            retry = request.copy();
        }
        retry.replace(index, argument.copy());
    }

    /** Has a blocked request run again also when one of its keys goes or changes type. */
    void retryOnDeletion() {
        retryOnDeletion = true;
    }

    /** Answers a {@code HELP} subcommand. */
    public void help(String... lines) {
        reply.array(lines.length + 3L);
        reply.status(text(0).toUpperCase(Locale.ROOT) + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:");
        Arrays.stream(lines).forEach(reply::status);
        reply.status("HELP").status("    Print this help.");
    }

    /** The error for a subcommand whose arguments fit none of its forms. */
    public CommandException badSubcommand() {
        return CommandException.error("unknown subcommand or wrong number of arguments for '" + text(1) + "'. Try "
                + text(0).toUpperCase(Locale.ROOT) + " HELP.");
    }

    /** Call it before flushing or swapping a database. */
    void changing(Database database) {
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
