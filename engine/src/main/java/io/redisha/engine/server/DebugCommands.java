package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.PROTECTED;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Records;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The subcommands of {@code DEBUG} that mean something here. None can crash the server or part it from its replicas. */
final class DebugCommands implements Feature {
    private static final Logger LOG = LoggerFactory.getLogger(DebugCommands.class);
    private static final CommandException NOT_POSITIVE =
            CommandException.error("value is out of range, must be positive");

    private final DataNode node;

    DebugCommands(DataNode node) {
        this.node = node;
    }

    @Override
    public void register(CommandTable table) {
        table.family("server").add("debug", -2, this::debug, ADMIN, NO_SCRIPT, LOADING, STALE, PROTECTED);
    }

    private void debug(Call call) {
        if (!ConfigCommands.isPermitted(node.server.settings.debugCommand, call)) {
            throw CommandException.error("DEBUG command not allowed. Set enable-debug-command to yes in the"
                    + " configuration file, or to local for clients on this machine, and restart the server.");
        }
        switch (call.text(1).toLowerCase(Locale.ROOT)) {
            case "help" -> help(taking(0, 0, call));
            case "sleep" -> sleep(taking(1, 1, call));
            case "log" -> log(taking(1, 1, call));
            case "protocol" -> protocol(taking(1, 1, call));
            case "set-active-expire" -> setActiveExpiry(taking(1, 1, call));
            case "object" -> object(loaded(taking(1, 1, call)));
            case "populate" -> populate(loaded(taking(1, 3, call)));
            case "digest" -> digest(loaded(taking(0, 0, call)));
            case "digest-value" -> digestValues(loaded(call));
            case "reload" -> DebugReload.run(node, loaded(taking(0, 0, call)));
            default -> throw call.badSubcommand();
        }
    }

    private static Call taking(int leastArguments, int mostArguments, Call call) {
        if (call.count() - 2 < leastArguments || call.count() - 2 > mostArguments) {
            throw call.badSubcommand();
        }
        return call;
    }

    private Call loaded(Call call) {
        if (node.replication.isLoading()) {
            throw CommandException.LOADING;
        }
        return call;
    }

    private static void sleep(Call call) {
        try {
            Thread.sleep(Duration.ofNanos((long) (1e9 * Doubles.parse(call.arg(2)))));
        } catch (NumberFormatException e) {
            throw CommandException.NOT_A_FLOAT;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        call.reply().ok();
    }

    private static void setActiveExpiry(Call call) {
        call.keyspace().setActiveExpiry(call.integer(2) != 0);
        call.reply().ok();
    }

    private static void log(Call call) {
        LOG.warn("DEBUG LOG: {}", call.text(2).replaceAll("\\p{Cntrl}", " "));
        call.reply().ok();
    }

    private static void object(Call call) {
        long record = call.db().peekQuietly(call.arg(2));
        if (record == Records.NONE) {
            throw CommandException.error("no such key");
        }
        call.reply()
                .status("Value refcount:1 encoding:" + ObjectCommands.encodingOf(call, record) + " lru_seconds_idle:"
                        + call.keyspace().usage().idleMillis(record) / 1000);
    }

    /** Unlike in Redis, the keys are replicated. */
    private void populate(Call call) {
        long count = call.integer(2, 0, Long.MAX_VALUE, NOT_POSITIVE);
        String prefix = call.count() > 3 ? call.text(3) : "key";
        int size = call.count() > 4 ? (int) call.integer(4, 0, call.keyspace().maxStringBytes(), NOT_POSITIVE) : 0;
        if (!node.replication.isMaster() || node.pauses.holdsWrites()) {
            throw CommandException.error("DEBUG POPULATE needs a master that takes writes");
        }
        for (long i = 0; i < count; i++) {
            Slice key = Slice.of(prefix + ":" + i);
            if (call.db().findForWrite(key) == Records.NONE) {
                Slice text = Slice.of("value:" + i);
                Slice value = size == 0 ? text : Slice.of(Arrays.copyOf(text.toArray(), size));
                call.db().putString(key, value, Records.NO_EXPIRY);
                call.dirty(key);
                call.replicateAs("SET", 2).bulk(key).bulk(value);
            }
        }
        call.reply().ok();
    }

    private static void digest(Call call) {
        call.reply().status(new DebugDigest(call.keyspace()).ofEverything());
    }

    private static void digestValues(Call call) {
        DebugDigest digest = new DebugDigest(call.keyspace());
        call.reply().array(call.count() - 2);
        for (int i = 2; i < call.count(); i++) {
            call.reply().status(digest.ofValue(call.db().peekQuietly(call.arg(i))));
        }
    }

    /** Client libraries test their parsers against these very values. */
    private static void protocol(Call call) {
        RespWriter reply = call.reply();
        switch (call.text(2).toLowerCase(Locale.ROOT)) {
            case "string" -> reply.bulk("Hello World");
            case "integer" -> reply.integer(12_345);
            case "double" -> reply.real(Slice.of("3.141"));
            case "null" -> reply.nil();
            case "array" -> reply.array(3).integer(0).integer(1).integer(2);
            case "set" -> reply.set(3).integer(0).integer(1).integer(2);
            case "map" ->
                reply.map(3)
                        .integer(0)
                        .bool(false)
                        .integer(1)
                        .bool(true)
                        .integer(2)
                        .bool(false);
            case "verbatim" -> reply.verbatim("This is a verbatim\nstring");
            case "true" -> reply.bool(true);
            case "false" -> reply.bool(false);
            default ->
                throw CommandException.error("Wrong protocol type name. Please use one of the following:"
                        + " string|integer|double|null|array|set|map|verbatim|true|false");
        }
    }

    private static void help(Call call) {
        call.help(
                "DIGEST",
                "    Shows a checksum of all data, the same as Redis gives for that data.",
                "DIGEST-VALUE <key> [<key> ...]",
                "    Shows a checksum of each key's value.",
                "LOG <message>",
                "    Writes to the server's log.",
                "OBJECT <key>",
                "    Shows how a value is stored.",
                "POPULATE <count> [<prefix>] [<size>]",
                "    Creates string keys, and leaves those that exist.",
                "PROTOCOL <type>",
                "    Answers with a sample of a reply type.",
                "RELOAD",
                "    Saves the snapshot, drops the data and loads the snapshot.",
                "SET-ACTIVE-EXPIRE <0|1>",
                "    With 0, expired keys stay until a command looks them up.",
                "SLEEP <seconds>",
                "    Stops the whole server for a while.");
    }
}
