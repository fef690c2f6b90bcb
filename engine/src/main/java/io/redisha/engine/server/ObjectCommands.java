package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.bytes.Longs;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.command.Keys;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.Usage;
import io.redisha.engine.store.ValueType;
import java.util.function.ObjLongConsumer;

/** {@code OBJECT}, which looks at a key without counting as a read or a use of it. */
final class ObjectCommands implements Feature {
    private static final int LONGEST_EMBSTR = 44;
    private static final String SWITCHING = " Please note that when switching between policies at runtime"
            + " LRU and LFU data will take some time to adjust.";
    private static final CommandException NO_IDLE_TIME =
            CommandException.error("An LFU maxmemory policy is selected, idle time not tracked." + SWITCHING);
    private static final CommandException NO_FREQUENCY = CommandException.error(
            "An LFU maxmemory policy is not selected, access frequency not tracked." + SWITCHING);

    @Override
    public void register(CommandTable table) {
        Keys key = Keys.SECOND.as(KeyUse.INSPECT);
        table.family("keyspace")
                .add("object|encoding", 3, ofKey(ObjectCommands::encoding), key, READONLY)
                .add("object|freq", 3, ofKey(ObjectCommands::frequency), key, READONLY)
                .add("object|idletime", 3, ofKey(ObjectCommands::idleTime), key, READONLY)
                .add("object|refcount", 3, ofKey((call, _) -> call.reply().integer(1)), key, READONLY)
                .add("object|help", 2, ObjectCommands::help, LOADING, STALE);
    }

    private static Command.Handler ofKey(ObjLongConsumer<Call> answer) {
        return call -> {
            long record = call.db().peekQuietly(call.arg(2));
            if (record == Records.NONE) {
                call.reply().nil();
            } else {
                answer.accept(call, record);
            }
        };
    }

    private static void encoding(Call call, long record) {
        call.reply().bulk(encodingOf(call, record));
    }

    /** Strings have no such encodings here, so theirs is the one that Redis would choose for the value. */
    static String encodingOf(Call call, long record) {
        if (!Records.hasType(record, ValueType.STRING)) {
            return call.keyspace().encodingOf(record);
        }
        Span value = Records.value(record, new Span());
        if (value.length() > LONGEST_EMBSTR) {
            return "raw";
        }
        try {
            Longs.parse(call.scratch().copyOf(value));
            return "int";
        } catch (NumberFormatException e) {
            return "embstr";
        }
    }

    private static void frequency(Call call, long record) {
        Usage usage = call.keyspace().usage();
        if (usage.measure() != Usage.Measure.FREQUENCY) {
            throw NO_FREQUENCY;
        }
        call.reply().integer(usage.frequency(record));
    }

    private static void idleTime(Call call, long record) {
        Usage usage = call.keyspace().usage();
        if (usage.measure() == Usage.Measure.FREQUENCY) {
            throw NO_IDLE_TIME;
        }
        call.reply().integer(usage.idleMillis(record) / 1000);
    }

    private static void help(Call call) {
        call.help(
                "ENCODING <key>",
                "    Name the form in which the value of <key> is stored.",
                "FREQ <key>",
                "    Give the logarithmic count of the uses of <key>, under an LFU policy.",
                "IDLETIME <key>",
                "    Give the seconds since <key> was last used, under any other policy.",
                "REFCOUNT <key>",
                "    Give the number of keys that share the value, which is always 1.");
    }
}
