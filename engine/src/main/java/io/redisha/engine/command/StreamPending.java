package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.STREAM;

import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Handles;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.StreamPendingCursor;

/** {@code XACK} and {@code XPENDING}. */
final class StreamPending {
    private final StreamId low = new StreamId();
    private final StreamId high = new StreamId();
    private final StreamId id = new StreamId();
    private final Span name = new Span();

    void xack(Call call) {
        StreamGroups groups = call.keyspace().streams().groups();
        long stream = call.readAndWrite(call.arg(1), STREAM);
        long group = stream == NONE ? NONE : groups.find(stream, call.arg(2));
        int acknowledged = 0;
        if (group != NONE) {
            // The first ID is checked as it is used, which is before anything changes.
            StreamIds.requireAllExact(call, 4, id);
            for (int i = 3; i < call.count(); i++) {
                acknowledged += groups.acknowledge(group, StreamIds.exact(call.arg(i), id)) ? 1 : 0;
            }
        }
        if (acknowledged > 0) {
            call.dirty(call.arg(1));
        }
        call.reply().integer(acknowledged);
    }

    void xpending(Call call) {
        if (call.count() == 3) {
            summarize(call.reply(), call.keyspace().streams().groups(), group(call));
            return;
        }
        if (call.count() < 6 || call.count() > 9) {
            throw CommandException.SYNTAX;
        }
        boolean byIdleness = call.arg(3).is("idle");
        long leastIdle = byIdleness ? call.integer(4) : 0;
        int start = byIdleness ? 5 : 3;
        if (call.count() < start + 3) {
            throw CommandException.SYNTAX;
        }
        long limit = call.integer(start + 2);
        StreamIds.rangeStart(call.arg(start), low);
        StreamIds.rangeEnd(call.arg(start + 1), high);
        long group = group(call);
        boolean ofConsumer = call.count() > start + 3;
        long consumer = ofConsumer ? call.keyspace().streams().groups().findConsumer(group, call.arg(start + 3)) : NONE;
        if (ofConsumer && consumer == NONE) {
            call.reply().array(0);
        } else {
            list(call, group, consumer, leastIdle, limit);
        }
    }

    private static long group(Call call) {
        return StreamGroupCommands.require(call, call.read(call.arg(1), STREAM), call.arg(1), call.arg(2), "");
    }

    private void summarize(RespWriter reply, StreamGroups groups, long group) {
        reply.array(4).integer(groups.pendingCount(group));
        StreamPendingCursor pending = groups.cursor().openAll(group, NONE);
        if (!pending.next()) {
            reply.nil().nil().nilArray();
            return;
        }
        reply.bulk(pending.id().text()).bulk(groups.lastPendingId(group, id).text());
        Handles owners = new Handles();
        groups.forEachConsumer(group, owners::add);
        owners.removeIf(consumer -> groups.ownedCount(consumer) == 0);
        reply.array(owners.size());
        for (int i = 0; i < owners.size(); i++) {
            reply.array(2).bulk(groups.consumerName(owners.get(i), name)).bulk(groups.ownedCount(owners.get(i)));
        }
    }

    private void list(Call call, long group, long consumer, long leastIdle, long limit) {
        StreamGroups groups = call.keyspace().streams().groups();
        long now = call.keyspace().nowMillis();
        Handles found = new Handles();
        StreamPendingCursor pending = groups.cursor().open(group, consumer, low);
        while (found.size() < limit && pending.next() && !pending.id().isAfter(high)) {
            long entry = pending.entry();
            if (leastIdle == 0 || now - groups.deliveredMillis(entry) >= leastIdle) {
                found.add(entry);
            }
        }
        call.reply().array(found.size());
        for (int i = 0; i < found.size(); i++) {
            long entry = found.get(i);
            call.reply()
                    .array(4)
                    .bulk(groups.pendingId(entry, id).text())
                    .bulk(groups.consumerName(groups.owner(entry), name))
                    .integer(Math.max(0, now - groups.deliveredMillis(entry)))
                    .integer(groups.deliveries(entry));
        }
    }
}
