package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.Records.NO_EXPIRY;
import static io.redisha.engine.store.ValueType.STREAM;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;

/** {@code XGROUP}. */
final class StreamGroupCommands {
    private static final KeyEvent CREATE = new KeyEvent(KeyEvent.Kind.STREAM, "xgroup-create");
    private static final KeyEvent SET_ID = new KeyEvent(KeyEvent.Kind.STREAM, "xgroup-setid");
    private static final KeyEvent DESTROY = new KeyEvent(KeyEvent.Kind.STREAM, "xgroup-destroy");
    private static final KeyEvent DELETE_CONSUMER = new KeyEvent(KeyEvent.Kind.STREAM, "xgroup-delconsumer");
    private static final CommandException NEEDS_KEY = CommandException.error(
            "The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to use the MKSTREAM "
                    + "option to create an empty stream automatically.");
    private static final int FIRST_OPTION = 5;

    private final StreamId id = new StreamId();
    private boolean makesStream;
    private long entriesRead;

    /** A group of a stream that may be missing too. */
    static long require(Call call, long stream, Slice key, Slice name, String context) {
        long group = stream == NONE ? NONE : groups(call).find(stream, name);
        if (group == NONE) {
            throw new CommandException("NOGROUP No such key '" + key + "' or consumer group '" + name + "'" + context);
        }
        return group;
    }

    /** The group that a subcommand names after its key. */
    static long requireNamed(Call call, long stream) {
        long group = groups(call).find(stream, call.arg(3));
        if (group == NONE) {
            throw new CommandException(
                    "NOGROUP No such consumer group '" + call.arg(3) + "' for key name '" + call.arg(2) + "'");
        }
        return group;
    }

    void create(Call call) {
        parseOptions(call, true);
        long stream = makesStream ? call.write(call.arg(2), STREAM) : existingStream(call);
        if (call.count() > FIRST_OPTION + 3) {
            throw call.badSubcommand();
        }
        if (!call.arg(4).is("$")) {
            StreamIds.exact(call.arg(4), id);
        } else if (stream == NONE) {
            id.setLeast();
        } else {
            call.keyspace().streams().lastId(stream, id);
        }
        if (stream == NONE) {
            stream = call.db().putCollection(call.arg(2), STREAM, NO_EXPIRY);
            groups(call).create(stream, call.arg(3), id, entriesRead);
            call.changed(call.arg(2), CREATE);
        } else if (groups(call).create(stream, call.arg(3), id, entriesRead) != NONE) {
            report(call, CREATE);
        } else {
            throw new CommandException("BUSYGROUP Consumer Group name already exists");
        }
        call.reply().ok();
    }

    void setId(Call call) {
        parseOptions(call, false);
        long stream = existingStream(call);
        long group = requireNamed(call, stream);
        if (call.count() > FIRST_OPTION + 2) {
            throw call.badSubcommand();
        }
        if (call.arg(4).is("$")) {
            call.keyspace().streams().lastId(stream, id);
        } else {
            StreamIds.exactOrExtreme(call.arg(4), id);
        }
        groups(call).setProgress(group, id, entriesRead);
        report(call, SET_ID);
        call.reply().ok();
    }

    static void destroy(Call call) {
        long stream = existingStream(call);
        boolean exists = groups(call).find(stream, call.arg(3)) != NONE;
        if (exists) {
            groups(call).destroy(stream, call.arg(3));
            report(call, DESTROY);
            // Readers that wait on the group must hear that it is gone.
            call.effects().wake(call.db(), call.arg(2));
        }
        call.reply().flag(exists);
    }

    static void createConsumer(Call call) {
        long group = requireNamed(call, existingStream(call));
        boolean isNew =
                groups(call).createConsumer(group, call.arg(4), call.keyspace().nowMillis()) != NONE;
        if (isNew) {
            report(call, StreamGroupChanges.CREATE_CONSUMER);
        }
        call.reply().flag(isNew);
    }

    static void deleteConsumer(Call call) {
        long group = requireNamed(call, existingStream(call));
        long consumer = groups(call).findConsumer(group, call.arg(4));
        call.reply().integer(consumer == NONE ? 0 : groups(call).ownedCount(consumer));
        if (consumer != NONE) {
            groups(call).removeConsumer(group, call.arg(4));
            report(call, DELETE_CONSUMER);
        }
    }

    static void help(Call call) {
        call.help(
                "CREATE <key> <groupname> <id|$> [MKSTREAM] [ENTRIESREAD <count>]",
                "    Add a group that reads on after the ID. MKSTREAM makes the stream if it is missing.",
                "CREATECONSUMER <key> <groupname> <consumer>",
                "    Add a consumer to a group.",
                "DELCONSUMER <key> <groupname> <consumer>",
                "    Drop a consumer and its pending entries.",
                "DESTROY <key> <groupname>",
                "    Drop a group.",
                "SETID <key> <groupname> <id|$> [ENTRIESREAD <count>]",
                "    Have a group read on after the ID. The count of entries read gives its lag.");
    }

    private void parseOptions(Call call, boolean isCreate) {
        makesStream = false;
        entriesRead = StreamGroups.UNKNOWN;
        int at = FIRST_OPTION;
        while (at < call.count()) {
            Slice word = call.arg(at++);
            if (isCreate && word.is("mkstream")) {
                makesStream = true;
            } else if (word.is("entriesread") && at < call.count()) {
                entriesRead = call.integer(at++);
                if (entriesRead < StreamGroups.UNKNOWN) {
                    throw CommandException.error("value for ENTRIESREAD must be positive or -1");
                }
            } else {
                throw call.badSubcommand();
            }
        }
    }

    private static long existingStream(Call call) {
        long stream = call.write(call.arg(2), STREAM);
        if (stream == NONE) {
            throw NEEDS_KEY;
        }
        return stream;
    }

    private static void report(Call call, KeyEvent event) {
        call.dirty(call.arg(2));
        call.raise(event, call.arg(2));
    }

    private static StreamGroups groups(Call call) {
        return call.keyspace().streams().groups();
    }
}
