package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.STREAM;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.StreamCursor;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.StreamPendingCursor;
import io.redisha.engine.store.Streams;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code XREAD} and {@code XREADGROUP}. A reply starts with its size, so the entries of all streams are first taken,
 * and then shown.
 */
final class StreamReads {
    private static final long NO_WAIT = -1;
    private static final int KEPT_SOURCES = 64;

    private final StreamGroupChanges changes = new StreamGroupChanges();
    private final List<Source> sources = new ArrayList<>();
    private long timeoutMillis;
    private long limit;

    /** False with {@code NOACK}, whose entries never become pending. */
    private boolean awaitsAcknowledgement;

    private int groupAt;
    private int firstKey;
    private int keyCount;

    /** One of the streams that a request names. */
    private static final class Source {
        private final StreamId after = new StreamId();
        private long stream;
        private long group;
        private boolean isHistory;
        private long count;

        private boolean isShown() {
            return isHistory || count > 0;
        }
    }

    void xread(Call call) {
        prepare(call, false);
        StreamCursor cursor = call.keyspace().streams().cursor();
        for (int i = 0; i < keyCount; i++) {
            Source source = sources.get(i);
            source.count = source.stream == NONE
                    ? 0
                    : cursor.openAfter(source.stream, source.after).remaining(limit);
        }
        if (!show(call)) {
            await(call);
        }
    }

    void xreadgroup(Call call) {
        prepare(call, true);
        call.effects().beginTransaction();
        try {
            for (int i = 0; i < keyCount; i++) {
                Source source = sources.get(i);
                long consumer = changes.begin(
                        call, call.arg(firstKey + i), source.group, call.arg(groupAt), call.arg(groupAt + 1));
                source.count = source.isHistory ? takeAgain(call, source, consumer) : takeNew(call, source);
                changes.end(call);
            }
        } finally {
            call.effects().endTransaction();
        }
        if (!show(call)) {
            call.retryOnDeletion();
            await(call);
        }
    }

    private void prepare(Call call, boolean inGroup) {
        parseOptions(call, inGroup);
        if (inGroup && groupAt == 0) {
            throw CommandException.error("Missing GROUP option for XREADGROUP");
        }
        if (sources.size() > KEPT_SOURCES) {
            sources.subList(KEPT_SOURCES, sources.size()).clear();
        }
        for (int i = 0; i < keyCount; i++) {
            if (i == sources.size()) {
                sources.add(new Source());
            }
            if (inGroup) {
                resolveInGroup(call, call.arg(firstKey + i), call.arg(firstKey + keyCount + i), sources.get(i));
            } else {
                resolve(call, call.arg(firstKey + i), call.arg(firstKey + keyCount + i), sources.get(i));
            }
        }
    }

    private void parseOptions(Call call, boolean inGroup) {
        timeoutMillis = NO_WAIT;
        limit = Long.MAX_VALUE;
        awaitsAcknowledgement = true;
        groupAt = 0;
        int at = 1;
        while (at < call.count()) {
            Slice word = call.arg(at++);
            int left = call.count() - at;
            if (word.is("streams") && left > 0) {
                if (left % 2 != 0) {
                    throw CommandException.error("Unbalanced '%s' list of streams: for each stream key an ID or '%s' "
                                    .formatted(inGroup ? "xreadgroup" : "xread", inGroup ? ">" : "$")
                            + "must be specified.");
                }
                firstKey = at;
                keyCount = left / 2;
                return;
            } else if (word.is("count") && left > 0) {
                long count = call.integer(at++);
                limit = count > 0 ? count : Long.MAX_VALUE;
            } else if (word.is("block") && left > 0) {
                if (call.caller().isScript()) {
                    throw CommandException.error(
                            call.text(0) + " command is not allowed with BLOCK option from scripts");
                }
                timeoutMillis = call.timeoutMillis(at++);
            } else if (word.is("group") && left > 1) {
                requireGroupCommand(inGroup, "GROUP");
                groupAt = at;
                at += 2;
            } else if (word.is("noack")) {
                requireGroupCommand(inGroup, "NOACK");
                awaitsAcknowledgement = false;
            } else {
                break;
            }
        }
        throw CommandException.SYNTAX;
    }

    private static void requireGroupCommand(boolean inGroup, String option) {
        if (!inGroup) {
            throw CommandException.error(
                    "The " + option + " option is only supported by XREADGROUP. You called XREAD instead.");
        }
    }

    private static void resolve(Call call, Slice key, Slice id, Source source) {
        source.stream = call.read(key, STREAM);
        source.isHistory = false;
        if (id.is(">")) {
            throw CommandException.error("The > ID can be specified only when calling XREADGROUP using the GROUP "
                    + "<group> <consumer> option.");
        } else if (!id.is("$")) {
            StreamIds.exact(id, source.after);
        } else if (source.stream == NONE) {
            source.after.setLeast();
        } else {
            call.keyspace().streams().lastId(source.stream, source.after);
        }
    }

    private void resolveInGroup(Call call, Slice key, Slice id, Source source) {
        source.stream = call.readAndWrite(key, STREAM);
        source.group = StreamGroupCommands.require(
                call, source.stream, key, call.arg(groupAt), " in XREADGROUP with GROUP option");
        if (id.is("$")) {
            throw CommandException.error("The $ ID is meaningless in the context of XREADGROUP: you want to read the "
                    + "history of this consumer by specifying a proper ID, or use the > ID to get new messages. "
                    + "The $ ID would just return an empty result set.");
        }
        // In Redis the greatest ID is another way to write >.
        source.isHistory = !id.is(">") && !StreamIds.exact(id, source.after).isGreatest();
    }

    private long takeNew(Call call, Source source) {
        Streams streams = call.keyspace().streams();
        StreamGroups groups = streams.groups();
        StreamCursor cursor =
                streams.cursor().openAfter(source.stream, groups.lastDelivered(source.group, source.after));
        long count = 0;
        for (; count < limit && cursor.next(); count++) {
            streams.progress().advance(source.stream, source.group, cursor.id());
            if (awaitsAcknowledgement) {
                long entry = groups.findOrAddPending(source.group, cursor.id());
                changes.deliver(call, entry, call.keyspace().nowMillis(), 1);
            }
        }
        if (count > 0 && awaitsAcknowledgement) {
            changes.markActive(call);
        } else if (count > 0) {
            changes.moved(call);
        }
        return count;
    }

    private long takeAgain(Call call, Source source, long consumer) {
        Streams streams = call.keyspace().streams();
        source.after.increment();
        StreamPendingCursor pending = streams.groups().cursor().open(source.group, consumer, source.after);
        long count = 0;
        for (; count < limit && pending.next(); count++) {
            if (streams.cursor().find(source.stream, pending.id())) {
                long entry = pending.entry();
                long deliveries = streams.groups().deliveries(entry) + 1;
                changes.deliver(call, entry, call.keyspace().nowMillis(), deliveries);
            }
        }
        return count;
    }

    /** Returns false, and has not replied, if there is nothing to show. */
    private boolean show(Call call) {
        int shown = 0;
        for (int i = 0; i < keyCount; i++) {
            shown += sources.get(i).isShown() ? 1 : 0;
        }
        if (shown == 0) {
            return false;
        }
        boolean asMap = call.reply().isResp3();
        if (asMap) {
            call.reply().map(shown);
        } else {
            call.reply().array(shown);
        }
        for (int i = 0; i < keyCount; i++) {
            Source source = sources.get(i);
            if (source.isShown()) {
                if (!asMap) {
                    call.reply().array(2);
                }
                call.reply().bulk(call.arg(firstKey + i));
                showEntries(call, source);
            }
        }
        return true;
    }

    private void showEntries(Call call, Source source) {
        Streams streams = call.keyspace().streams();
        StreamCursor cursor = streams.cursor();
        if (!source.isHistory) {
            StreamReplies.entries(call.reply(), cursor.openAfter(source.stream, source.after), source.count);
            return;
        }
        long consumer = streams.groups().findConsumer(source.group, call.arg(groupAt + 1));
        StreamPendingCursor pending = streams.groups().cursor().open(source.group, consumer, source.after);
        call.reply().array(source.count);
        for (long i = 0; i < source.count && pending.next(); i++) {
            if (cursor.find(source.stream, pending.id())) {
                StreamReplies.entry(call.reply(), cursor);
            } else {
                call.reply().array(2).bulk(pending.id().text()).nilArray();
            }
        }
    }

    private void await(Call call) {
        if (timeoutMillis != NO_WAIT) {
            for (int i = 0; i < keyCount; i++) {
                if (call.arg(firstKey + keyCount + i).is("$")) {
                    call.retryWith(firstKey + keyCount + i, sources.get(i).after.text());
                }
            }
            if (call.block(STREAM, firstKey, keyCount, timeoutMillis)) {
                return;
            }
        }
        call.reply().nilArray();
    }
}
