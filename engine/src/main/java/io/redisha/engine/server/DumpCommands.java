package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ASKING;
import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Category;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.KeyEvent;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.command.Keys;
import io.redisha.engine.persistence.rdb.PayloadException;
import io.redisha.engine.persistence.rdb.PayloadReader;
import io.redisha.engine.persistence.rdb.PayloadWriter;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Usage;
import org.jspecify.annotations.Nullable;

/** {@code DUMP} and {@code RESTORE}. */
final class DumpCommands implements Feature {
    private static final KeyEvent RESTORE = new KeyEvent(KeyEvent.Kind.GENERIC, "restore");
    private static final CommandException BUSY_KEY = new CommandException("BUSYKEY Target key name already exists.");
    private static final long UNSET = -1;

    private record Options(boolean replaces, boolean absolute, long idleSeconds, long frequency) {}

    private final PayloadWriter writer;
    private final PayloadReader reader;

    DumpCommands(DataNode node) {
        writer = new PayloadWriter(node.server.keyspace);
        reader = new PayloadReader(node.server.keyspace);
    }

    @Override
    public void register(CommandTable table) {
        Keys target = Keys.FIRST.as(KeyUse.OVERWRITE);
        table.family("keyspace")
                .add("dump", 2, this::dump, Keys.FIRST, READONLY)
                .add("restore", -4, this::restore, target, WRITE, DENY_OOM)
                .also(Category.DANGEROUS)
                .add("restore-asking", -4, this::restore, target, WRITE, DENY_OOM, ASKING)
                .also(Category.DANGEROUS);
    }

    private void dump(Call call) {
        long record = call.db().find(call.arg(1));
        if (record == Records.NONE) {
            call.reply().nil();
        } else {
            writer.writeBulk(record, call.reply());
        }
    }

    private void restore(Call call) {
        Options options = options(call);
        Slice key = call.arg(1);
        // Looked up in any case, so that an expired key is gone before the new one is replicated.
        boolean exists = call.db().peekQuietly(key) != Records.NONE;
        if (exists && !options.replaces()) {
            throw BUSY_KEY;
        }
        long expiry = expiry(call, options.absolute());
        Keyspace keyspace = call.keyspace();
        if (expiry != Records.NO_EXPIRY
                && expiry <= keyspace.nowMillis()
                && keyspace.expiryRule() == ExpiryRule.DELETE) {
            read(call, null, expiry);
            if (call.db().delete(key)) {
                call.changed(key, KeyEvent.DEL);
                call.replicateAs("DEL", 1).bulk(key);
            }
        } else {
            read(call, call.db(), expiry);
            if (exists) {
                // As after RENAME or COPY, the key counts as another one.
                call.raise(KeyEvent.NEW, key);
            }
            afterRestoring(call, call.db().peekQuietly(key), expiry, options);
        }
        call.reply().ok();
    }

    private void read(Call call, @Nullable Database database, long expiry) {
        try {
            reader.restore(call.arg(3), database, call.arg(1), expiry);
        } catch (PayloadException e) {
            throw CommandException.error(requireNonNull(e.getMessage()));
        } catch (OutOfMemoryError e) {
            throw new CommandException("OOM a compressed string of the payload does not fit in the server's heap");
        }
    }

    /** @param record missing if the key has expired on a node that may not delete it */
    private void afterRestoring(Call call, long record, long expiry, Options options) {
        Usage usage = call.keyspace().usage();
        if (record != Records.NONE && options.idleSeconds() != UNSET) {
            usage.setIdleMillis(record, 1000 * Math.min(options.idleSeconds(), Integer.MAX_VALUE));
        }
        if (record != Records.NONE && options.frequency() != UNSET) {
            usage.setFrequency(record, (int) options.frequency());
        }
        call.changed(call.arg(1), RESTORE);
        boolean relative = expiry != Records.NO_EXPIRY && !options.absolute();
        if (record != Records.NONE
                && (relative || !reader.wasPortable())
                && call.effects().isRecording()) {
            RespWriter out = call.replicateAs("RESTORE", call.count() - (relative ? 0 : 1));
            out.bulk(call.arg(1)).bulk(expiry == Records.NO_EXPIRY ? 0 : expiry);
            if (reader.wasPortable()) {
                out.bulk(call.arg(3));
            } else {
                writer.writeBulk(record, out);
            }
            for (int i = 4; i < call.count(); i++) {
                out.bulk(call.arg(i));
            }
            if (relative) {
                out.bulk("ABSTTL");
            }
        }
    }

    private static long expiry(Call call, boolean absolute) {
        long millis = call.integer(2);
        if (millis < 0) {
            throw CommandException.error("Invalid TTL value, must be >= 0");
        }
        long base = absolute ? 0 : call.keyspace().nowMillis();
        if (millis > Long.MAX_VALUE - base) {
            throw CommandException.error("invalid expire time in 'restore' command");
        }
        return millis == 0 ? Records.NO_EXPIRY : base + millis;
    }

    private static Options options(Call call) {
        boolean replaces = false;
        boolean absolute = false;
        long idleSeconds = UNSET;
        long frequency = UNSET;
        for (int i = 4; i < call.count(); i++) {
            Slice word = call.arg(i);
            boolean hasValue = i + 1 < call.count();
            if (word.is("replace")) {
                replaces = true;
            } else if (word.is("absttl")) {
                absolute = true;
            } else if (word.is("idletime") && hasValue && frequency == UNSET) {
                idleSeconds = call.integer(++i);
                if (idleSeconds < 0) {
                    throw CommandException.error("Invalid IDLETIME value, must be >= 0");
                }
            } else if (word.is("freq") && hasValue && idleSeconds == UNSET) {
                frequency = call.integer(++i);
                if (frequency < 0 || frequency > Usage.MAX_FREQUENCY) {
                    throw CommandException.error("Invalid FREQ value, must be >= 0 and <= 255");
                }
            } else {
                throw CommandException.SYNTAX;
            }
        }
        return new Options(replaces, absolute, idleSeconds, frequency);
    }
}
