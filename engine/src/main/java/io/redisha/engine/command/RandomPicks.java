package io.redisha.engine.command;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Entries;
import io.redisha.engine.store.Handles;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ValueType;
import org.jspecify.annotations.Nullable;

/** One run of {@code HRANDFIELD}, {@code SRANDMEMBER} or {@code ZRANDMEMBER} with a count. */
final class RandomPicks {
    // A negative count allows repeats, so nothing but these two limits bounds its reply.
    private static final int MAX_REPEATS = 1_000_000;
    private static final long MAX_REPEATED_BYTES = 1L << 30;

    private static final CommandException OUT_OF_RANGE = CommandException.error("value is out of range");
    private static final CommandException TOO_MANY_REPEATS = CommandException.error(
            "value is out of range, a negative count may ask for at most " + MAX_REPEATS + " elements and 1 GiB");

    /** Up to this size a collection may be packed, and is then quicker to list once than to search for each pick. */
    private static final int SMALL_SIZE = 128;

    private final Call call;
    private final RespWriter reply;
    private final Entries entries;
    private final EntryFormat.@Nullable Values values;
    private final long record;
    private final long size;
    private long wanted;
    private long unseen;

    private RandomPicks(Call call, Entries entries, EntryFormat.@Nullable Values values, long record) {
        this.call = call;
        this.entries = entries;
        this.values = values;
        this.record = record;
        reply = call.reply();
        size = entries.size(record);
    }

    /** Runs the command, with or without a count. */
    static void run(Call call, EntryFormat format) {
        Entries entries = format.entries().apply(call.keyspace());
        if (call.count() == 2) {
            long record = call.read(call.arg(1), format.type());
            call.reply().bulkOrNil(record == Records.NONE ? null : entries.name(record, entries.randomEntry(record)));
            return;
        }
        EntryFormat.Values values = call.count() > 3 ? format.values() : null;
        if (call.count() > 3 && values == null) {
            throw CommandException.SYNTAX;
        }
        long count = call.negatableInteger(2);
        if (values != null && (call.count() > 4 || !call.arg(3).is(values.option()))) {
            throw CommandException.SYNTAX;
        }
        if (values != null && Math.abs(count) > Long.MAX_VALUE / 2) {
            throw OUT_OF_RANGE;
        }
        long record = call.read(call.arg(1), format.type());
        if (record == Records.NONE || count == 0) {
            call.reply().array(0);
        } else if (count < 0) {
            new RandomPicks(call, entries, values, record).pickWithRepeats(-count);
        } else {
            new RandomPicks(call, entries, values, record).pickDistinct(count);
        }
    }

    private void pickWithRepeats(long count) {
        if (count > MAX_REPEATS) {
            throw TOO_MANY_REPEATS;
        }
        Handles all = new Handles();
        if (size <= SMALL_SIZE) {
            entries.visit(record, entry -> {
                all.add(entry);
                return true;
            });
        }
        Handles picks = new Handles();
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            long entry = size <= SMALL_SIZE
                    ? all.get(call.keyspace().random().nextInt(all.size()))
                    : entries.randomEntry(record);
            picks.add(entry);
            bytes += entries.name(record, entry).length();
            if (values != null) {
                bytes += values.reader().read(call, record, entry).length();
            }
        }
        if (bytes > MAX_REPEATED_BYTES) {
            throw TOO_MANY_REPEATS;
        }
        begin(count);
        for (int i = 0; i < count; i++) {
            write(picks.get(i));
        }
    }

    private void pickDistinct(long count) {
        wanted = Math.min(count, size);
        begin(wanted);
        if (size <= SMALL_SIZE || wanted > size / 8) {
            unseen = size;
            entries.visit(record, this::pickInPassing);
        } else {
            drawUntilEnough();
        }
    }

    /** Selection sampling: one pass, no memory, and every subset is as likely as another. */
    private boolean pickInPassing(long entry) {
        if (call.keyspace().random().nextLong(unseen--) < wanted) {
            write(entry);
            wanted--;
        }
        return wanted > 0;
    }

    private void drawUntilEnough() {
        Keyspace keyspace = call.keyspace();
        long drawn = keyspace.createDetached(call.arg(1), ValueType.SET, Records.NO_EXPIRY);
        try {
            while (wanted > 0) {
                long entry = entries.randomEntry(record);
                if (keyspace.sets().add(drawn, call.scratch().decimal(entry))) {
                    write(entry);
                    wanted--;
                }
            }
        } finally {
            keyspace.free(drawn);
        }
    }

    private void begin(long count) {
        reply.array(values == null || reply.isResp3() ? count : 2 * count);
    }

    private void write(long entry) {
        if (values != null && reply.isResp3()) {
            reply.array(2);
        }
        reply.bulk(entries.name(record, entry));
        if (values != null) {
            Bytes value = values.reader().read(call, record, entry);
            if (values.areReal()) {
                reply.real(value);
            } else {
                reply.bulk(value);
            }
        }
    }
}
