package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.StreamGroups.UNKNOWN;
import static io.redisha.engine.store.ValueType.STREAM;

import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.StreamCursor;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.StreamPendingCursor;
import io.redisha.engine.store.Streams;

/** One run of {@code XINFO}. */
final class StreamInfo {
    private static final int DEFAULT_LIMIT = 10;

    private final Call call;
    private final RespWriter reply;
    private final Streams streams;
    private final StreamGroups groups;
    private final long stream;
    private final StreamId id = new StreamId();
    private final Span name = new Span();

    StreamInfo(Call call) {
        this.call = call;
        reply = call.reply();
        streams = call.keyspace().streams();
        groups = streams.groups();
        stream = call.read(call.arg(2), STREAM);
        if (stream == NONE) {
            throw CommandException.NO_SUCH_KEY;
        }
    }

    static void help(Call call) {
        call.help(
                "CONSUMERS <key> <groupname>",
                "    List a group's consumers.",
                "GROUPS <key>",
                "    List a stream's groups.",
                "STREAM <key> [FULL [COUNT <count>]]",
                "    Describe a stream. FULL adds its entries and groups, with lists cut at the count.");
    }

    void consumers() {
        long group = StreamGroupCommands.requireNamed(call, stream);
        long now = call.keyspace().nowMillis();
        reply.array(groups.consumerCount(group));
        groups.forEachConsumer(group, consumer -> {
            long active = groups.activeMillis(consumer);
            reply.map(4).bulk("name").bulk(groups.consumerName(consumer, name));
            reply.bulk("pending").integer(groups.ownedCount(consumer));
            reply.bulk("idle").integer(Math.max(0, now - groups.seenMillis(consumer)));
            reply.bulk("inactive").integer(active == UNKNOWN ? UNKNOWN : now - active);
        });
    }

    void groups() {
        reply.array(groups.count(stream));
        groups.forEach(stream, group -> {
            reply.map(6).bulk("name").bulk(groups.name(group, name));
            reply.bulk("consumers").integer(groups.consumerCount(group));
            reply.bulk("pending").integer(groups.pendingCount(group));
            writeProgress(group);
        });
    }

    void stream() {
        if (call.count() == 3) {
            writeCounters(3);
            reply.bulk("groups").integer(groups.count(stream));
            writeEnd("first-entry", streams.cursor().openAll(stream, false));
            writeEnd("last-entry", streams.cursor().openAll(stream, true));
            return;
        }
        long limit = parseFullLimit();
        writeCounters(2);
        StreamReplies.range(reply.bulk("entries"), streams.cursor().openAll(stream, false), limit);
        reply.bulk("groups").array(groups.count(stream));
        groups.forEach(stream, group -> writeFullGroup(group, limit));
    }

    private long parseFullLimit() {
        boolean counted = call.count() == 6 && call.arg(4).is("count");
        if (!call.arg(3).is("full") || (call.count() != 4 && !counted)) {
            throw call.badSubcommand();
        }
        long count = counted ? call.integer(5) : DEFAULT_LIMIT;
        return count < 0 ? DEFAULT_LIMIT : count == 0 ? Long.MAX_VALUE : count;
    }

    private void writeCounters(int morePairs) {
        reply.map(7L + morePairs).bulk("length").integer(streams.size(stream));
        reply.bulk("radix-tree-keys").integer(streams.nodeCount(stream));
        reply.bulk("radix-tree-nodes").integer(streams.indexBlockCount(stream));
        reply.bulk("last-generated-id").bulk(streams.lastId(stream, id).text());
        reply.bulk("max-deleted-entry-id").bulk(streams.maxDeletedId(stream, id).text());
        reply.bulk("entries-added").integer(streams.entriesAdded(stream));
        reply.bulk("recorded-first-entry-id").bulk(streams.firstId(stream, id).text());
    }

    private void writeEnd(String label, StreamCursor cursor) {
        reply.bulk(label);
        if (cursor.next()) {
            StreamReplies.entry(reply, cursor);
        } else {
            reply.nil();
        }
    }

    private void writeProgress(long group) {
        reply.bulk("last-delivered-id").bulk(groups.lastDelivered(group, id).text());
        writeIfKnown("entries-read", groups.entriesRead(group) != UNKNOWN, groups.entriesRead(group));
        writeIfKnown(
                "lag",
                streams.progress().knowsLag(stream, group),
                streams.progress().lag(stream, group));
    }

    private void writeIfKnown(String label, boolean isKnown, long value) {
        if (isKnown) {
            reply.bulk(label).integer(value);
        } else {
            reply.bulk(label).nil();
        }
    }

    private void writeFullGroup(long group, long limit) {
        reply.map(7).bulk("name").bulk(groups.name(group, name));
        writeProgress(group);
        writePending(group, NONE, groups.pendingCount(group), limit);
        reply.bulk("consumers").array(groups.consumerCount(group));
        groups.forEachConsumer(group, consumer -> {
            reply.map(5).bulk("name").bulk(groups.consumerName(consumer, name));
            reply.bulk("seen-time").integer(groups.seenMillis(consumer));
            reply.bulk("active-time").integer(groups.activeMillis(consumer));
            writePending(group, consumer, groups.ownedCount(consumer), limit);
        });
    }

    private void writePending(long group, long consumer, long count, long limit) {
        reply.bulk("pel-count").integer(count).bulk("pending").array(Math.min(count, limit));
        StreamPendingCursor pending = groups.cursor().openAll(group, consumer);
        for (long i = 0; i < limit && pending.next(); i++) {
            long entry = pending.entry();
            reply.array(consumer == NONE ? 4 : 3).bulk(pending.id().text());
            if (consumer == NONE) {
                reply.bulk(groups.consumerName(groups.owner(entry), name));
            }
            reply.integer(groups.deliveredMillis(entry)).integer(groups.deliveries(entry));
        }
    }
}
