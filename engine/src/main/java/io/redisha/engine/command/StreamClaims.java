package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.ValueType.STREAM;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.StreamCursor;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.StreamPendingCursor;
import io.redisha.engine.store.Streams;

/** {@code XCLAIM} and {@code XAUTOCLAIM}. Both drop the pending entries that they meet and the stream has lost. */
final class StreamClaims {
    private static final CommandException BAD_MIN_IDLE = invalid("min-idle-time argument for XCLAIM");
    private static final CommandException BAD_AUTO_MIN_IDLE = invalid("min-idle-time argument for XAUTOCLAIM");
    private static final CommandException BAD_IDLE = invalid("IDLE option argument for XCLAIM");
    private static final CommandException BAD_TIME = invalid("TIME option argument for XCLAIM");
    private static final CommandException BAD_RETRIES = invalid("RETRYCOUNT option argument for XCLAIM");
    private static final CommandException BAD_COUNT = CommandException.error("COUNT must be > 0");
    private static final int FIRST_ID = 5;
    private static final int DEFAULT_COUNT = 100;
    private static final long MAX_COUNT = Long.MAX_VALUE / 16;
    private static final int LOOKS_PER_CLAIM = 10;

    /** No {@code RETRYCOUNT} was given, so each entry's own count goes on. */
    private static final long COUNT_ON = -1;

    private final StreamGroupChanges changes = new StreamGroupChanges();
    private final StreamIdList claimed = new StreamIdList();
    private final StreamIdList lost = new StreamIdList();
    private final StreamId id = new StreamId();
    private final StreamId newLast = new StreamId();
    private long stream;
    private long group;
    private long leastIdle;
    private long deliveredMillis;
    private long deliveries;
    private boolean force;
    private boolean onlyIds;

    void xclaim(Call call) {
        findGroup(call, call.db().findForReadAndWrite(call.arg(1)));
        reset(call, BAD_MIN_IDLE);
        int end = FIRST_ID;
        while (end < call.count() && StreamIds.isExact(call.arg(end), id)) {
            end++;
        }
        parseClaimOptions(call, end);
        call.effects().beginTransaction();
        try {
            begin(call);
            moveGroup(call, end);
            claimListed(call, end);
            changes.end(call);
        } finally {
            call.effects().endTransaction();
        }
        showClaimed(call);
    }

    private void claimListed(Call call, int end) {
        Streams streams = call.keyspace().streams();
        for (int i = FIRST_ID; i < end; i++) {
            if (!streams.cursor().find(stream, StreamIds.exact(call.arg(i), id))) {
                changes.forget(call, id);
                continue;
            }
            long entry = streams.groups().findPending(group, id);
            if (entry != NONE) {
                claimIfIdle(call, entry, id);
            } else if (force) {
                claim(call, streams.groups().findOrAddPending(group, id), id, 1);
            }
        }
    }

    void xautoclaim(Call call) {
        long record = call.db().findForReadAndWrite(call.arg(1));
        reset(call, BAD_AUTO_MIN_IDLE);
        StreamIds.rangeStart(call.arg(5), id);
        long count = parseAutoOptions(call);
        findGroup(call, record);
        StreamId next;
        call.effects().beginTransaction();
        try {
            begin(call);
            next = claimPending(call, count);
            changes.end(call);
        } finally {
            call.effects().endTransaction();
        }
        call.reply().array(3).bulk(next.text());
        showClaimed(call);
        showIds(call, lost);
    }

    /** Returns where the next call is to go on. */
    private StreamId claimPending(Call call, long count) {
        Streams streams = call.keyspace().streams();
        StreamPendingCursor pending = streams.groups().cursor().open(group, NONE, id);
        lost.clear();
        for (long looks = LOOKS_PER_CLAIM * count;
                looks > 0 && claimed.size() + lost.size() < count && pending.next();
                looks--) {
            if (streams.cursor().find(stream, pending.id())) {
                claimIfIdle(call, pending.entry(), pending.id());
            } else {
                lost.add(pending.id());
            }
        }
        StreamId next = pending.next() ? pending.id() : id.setLeast();
        for (int i = 0; i < lost.size(); i++) {
            changes.forget(call, lost.get(i));
        }
        return next;
    }

    private void findGroup(Call call, long record) {
        stream = Call.requireType(record, STREAM);
        group = StreamGroupCommands.require(call, stream, call.arg(1), call.arg(2), "");
    }

    private void reset(Call call, CommandException badIdleTime) {
        leastIdle = call.integer(4, badIdleTime);
        deliveredMillis = call.keyspace().nowMillis();
        deliveries = COUNT_ON;
        force = false;
        onlyIds = false;
        newLast.setLeast();
        claimed.clear();
    }

    private void parseClaimOptions(Call call, int first) {
        long now = call.keyspace().nowMillis();
        int at = first;
        while (at < call.count()) {
            Slice word = call.arg(at++);
            boolean hasValue = at < call.count();
            if (word.is("force")) {
                force = true;
            } else if (word.is("justid")) {
                onlyIds = true;
            } else if (hasValue && word.is("idle")) {
                deliveredMillis = now - call.integer(at++, BAD_IDLE);
            } else if (hasValue && word.is("time")) {
                deliveredMillis = call.integer(at++, BAD_TIME);
            } else if (hasValue && word.is("retrycount")) {
                deliveries = call.integer(at++, BAD_RETRIES);
            } else if (hasValue && word.is("lastid")) {
                StreamIds.exact(call.arg(at++), newLast);
            } else {
                throw CommandException.error("Unrecognized XCLAIM option '" + word + "'");
            }
        }
        // A replica keeps its master's time, whatever its own clock says.
        if (deliveredMillis < 0 || (deliveredMillis > now && !call.isFromMaster())) {
            deliveredMillis = now;
        }
    }

    private long parseAutoOptions(Call call) {
        long count = DEFAULT_COUNT;
        int at = 6;
        while (at < call.count()) {
            Slice word = call.arg(at++);
            if (word.is("count") && at < call.count()) {
                count = call.integer(at++, 1, MAX_COUNT, BAD_COUNT);
            } else if (word.is("justid")) {
                onlyIds = true;
            } else {
                throw CommandException.SYNTAX;
            }
        }
        return count;
    }

    /**
     * Applies {@code LASTID}. A master sends each entry that a group reads as a claim that moves the group to it.
     * Unlike Redis 7.2, a replica counts that as a read, so that the group's lag is still right after a failover.
     */
    private void moveGroup(Call call, int idsEnd) {
        Streams streams = call.keyspace().streams();
        StreamGroups groups = streams.groups();
        if (!newLast.isAfter(groups.lastDelivered(group, id))) {
            return;
        }
        if (call.isFromMaster()
                && idsEnd == FIRST_ID + 1
                && StreamIds.exact(call.arg(FIRST_ID), id).isSameAs(newLast)) {
            streams.progress().advance(stream, group, newLast);
        } else {
            groups.setProgress(group, newLast, groups.entriesRead(group));
        }
        changes.moved(call);
    }

    private void claimIfIdle(Call call, long entry, StreamId entryId) {
        StreamGroups groups = call.keyspace().streams().groups();
        if (leastIdle <= 0 || call.keyspace().nowMillis() - groups.deliveredMillis(entry) >= leastIdle) {
            claim(call, entry, entryId, groups.deliveries(entry));
        }
    }

    private void claim(Call call, long entry, StreamId entryId, long deliveriesSoFar) {
        changes.deliver(
                call, entry, deliveredMillis, deliveries >= 0 ? deliveries : deliveriesSoFar + (onlyIds ? 0 : 1));
        changes.markActive(call);
        claimed.add(entryId);
    }

    private void begin(Call call) {
        changes.begin(call, call.arg(1), group, call.arg(2), call.arg(3));
    }

    private void showClaimed(Call call) {
        if (onlyIds) {
            showIds(call, claimed);
            return;
        }
        StreamCursor cursor = call.keyspace().streams().cursor();
        call.reply().array(claimed.size());
        for (int i = 0; i < claimed.size() && cursor.find(stream, claimed.get(i)); i++) {
            StreamReplies.entry(call.reply(), cursor);
        }
    }

    private static void showIds(Call call, StreamIdList ids) {
        call.reply().array(ids.size());
        for (int i = 0; i < ids.size(); i++) {
            call.reply().bulk(ids.get(i).text());
        }
    }

    private static CommandException invalid(String what) {
        return CommandException.error("Invalid " + what);
    }
}
