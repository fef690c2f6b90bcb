package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.STREAM;

import io.redisha.engine.config.TypeSettings;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.StreamCursor;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.Streams;

/** The commands that list and remove the entries of one stream, and {@code XSETID}. */
final class StreamEntries {
    static final KeyEvent XDEL = new KeyEvent(KeyEvent.Kind.STREAM, "xdel");
    private static final KeyEvent XSETID = new KeyEvent(KeyEvent.Kind.STREAM, "xsetid");
    private static final long UNCHANGED = -1;

    private final StreamTrim trim;
    private final StreamId low = new StreamId();
    private final StreamId high = new StreamId();
    private final StreamId id = new StreamId();

    StreamEntries(TypeSettings settings) {
        trim = new StreamTrim(settings);
    }

    void range(Call call, boolean reverse) {
        StreamIds.rangeStart(call.arg(reverse ? 3 : 2), low);
        StreamIds.rangeEnd(call.arg(reverse ? 2 : 3), high);
        long limit = Long.MAX_VALUE;
        for (int i = 4; i < call.count(); i += 2) {
            if (!call.arg(i).is("count") || i + 1 == call.count()) {
                throw CommandException.SYNTAX;
            }
            limit = call.integer(i + 1);
        }
        long stream = call.read(call.arg(1), STREAM);
        if (stream == NONE) {
            call.reply().array(0);
        } else if (limit <= 0) {
            call.reply().nilArray();
        } else {
            StreamReplies.range(
                    call.reply(), call.keyspace().streams().cursor().open(stream, low, high, reverse), limit);
        }
    }

    void xdel(Call call) {
        long stream = call.write(call.arg(1), STREAM);
        int deleted = 0;
        if (stream != NONE) {
            StreamIds.requireAllExact(call, 2, id);
            for (int i = 2; i < call.count(); i++) {
                deleted += call.keyspace().streams().delete(stream, StreamIds.exact(call.arg(i), id)) ? 1 : 0;
            }
        }
        if (deleted > 0) {
            call.changed(call.arg(1), XDEL);
        }
        call.reply().integer(deleted);
    }

    void xtrim(Call call) {
        trim.reset();
        for (int at = 2; at < call.count(); ) {
            int next = trim.parseOption(call, at);
            if (next == at) {
                throw CommandException.SYNTAX;
            }
            at = next;
        }
        trim.finishParsing(call, true);
        Streams streams = call.keyspace().streams();
        long stream = call.write(call.arg(1), STREAM);
        long removed = stream == NONE ? 0 : trim.apply(streams, stream);
        if (removed > 0) {
            if (trim.isApproximate()) {
                RespWriter command = call.replicateAs("XTRIM", 1 + StreamTrim.OUTCOME_ARGUMENTS);
                StreamTrim.writeOutcome(command.bulk(call.arg(1)), streams.size(stream));
            }
            call.changed(call.arg(1), StreamTrim.XTRIM);
        }
        call.reply().integer(removed);
    }

    void xsetid(Call call) {
        StreamId last = StreamIds.exact(call.arg(2), high);
        StreamId maxDeleted = low.setLeast();
        long added = UNCHANGED;
        for (int i = 3; i < call.count(); i += 2) {
            boolean hasValue = i + 1 < call.count();
            if (hasValue && call.arg(i).is("entriesadded")) {
                added = call.integer(i + 1);
                if (added < 0) {
                    throw CommandException.error("entries_added must be positive");
                }
            } else if (hasValue && call.arg(i).is("maxdeletedid")) {
                requireNotBefore(
                        last, StreamIds.exact(call.arg(i + 1), maxDeleted), "the provided max_deleted_entry_id");
            } else {
                throw CommandException.SYNTAX;
            }
        }
        Streams streams = call.keyspace().streams();
        long stream = call.write(call.arg(1), STREAM);
        if (stream == NONE) {
            throw CommandException.NO_SUCH_KEY;
        }
        requireNotBefore(last, streams.maxDeletedId(stream, id), "current max_deleted_entry_id");
        StreamCursor newest = streams.cursor().openAll(stream, true);
        if (newest.next()) {
            requireNotBefore(last, newest.id(), "the target stream top item");
        }
        if (added != UNCHANGED) {
            if (added < streams.size(stream)) {
                throw CommandException.error(
                        "The entries_added specified in XSETID is smaller than the target stream length");
            }
            streams.setEntriesAdded(stream, added);
        }
        streams.setLastId(stream, last);
        if (!maxDeleted.isLeast()) {
            streams.setMaxDeletedId(stream, maxDeleted);
        }
        call.dirty(call.arg(1));
        call.raise(XSETID, call.arg(1));
        call.reply().ok();
    }

    private static void requireNotBefore(StreamId last, StreamId other, String otherName) {
        if (last.isBefore(other)) {
            throw CommandException.error("The ID specified in XSETID is smaller than " + otherName);
        }
    }
}
