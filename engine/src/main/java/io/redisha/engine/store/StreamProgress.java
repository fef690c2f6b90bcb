package io.redisha.engine.store;

import static io.redisha.engine.store.StreamGroups.UNKNOWN;

/**
 * How far a group has come, as a count of all the entries that its stream has ever had. The count runs on with each
 * delivery while no deleted entry lies ahead. Otherwise only the two ends of the stream have a known count.
 */
public final class StreamProgress {
    private final Streams streams;
    private final StreamGroups groups;
    private final StreamId first = new StreamId();
    private final StreamId last = new StreamId();
    private final StreamId deleted = new StreamId();
    private final StreamId delivered = new StreamId();

    StreamProgress(Streams streams) {
        this.streams = streams;
        groups = streams.groups();
    }

    /** Notes that the group was given its next entry. */
    public void advance(long record, long group, StreamId id) {
        long read = groups.entriesRead(group);
        if (read != UNKNOWN && !hasGapFrom(record, id)) {
            read++;
        } else if (streams.entriesAdded(record) != 0) {
            read = countUpTo(record, id);
        }
        groups.setProgress(group, id, read);
    }

    public boolean knowsLag(long record, long group) {
        return entriesRead(record, group) != UNKNOWN;
    }

    /** How many entries the group has yet to be given, if that is known. */
    public long lag(long record, long group) {
        return streams.entriesAdded(record) - entriesRead(record, group);
    }

    /** How many entries were ever added up to an ID, or {@link StreamGroups#UNKNOWN}. */
    public long countUpTo(long record, StreamId id) {
        long added = streams.entriesAdded(record);
        long length = streams.size(record);
        if (added == 0) {
            return 0;
        }
        if (id.isAfter(streams.lastId(record, last))) {
            return UNKNOWN;
        }
        if (length == 0 || id.isSameAs(last)) {
            return added;
        }
        if (id.isAfter(streams.firstId(record, first)) || hasGapFrom(record, id)) {
            return UNKNOWN;
        }
        return added - length + (id.isSameAs(first) ? 1 : 0);
    }

    private long entriesRead(long record, long group) {
        groups.lastDelivered(group, delivered);
        long read = groups.entriesRead(group);
        boolean holds = read != UNKNOWN && streams.entriesAdded(record) != 0 && !hasGapFrom(record, delivered);
        return holds ? read : countUpTo(record, delivered);
    }

    private boolean hasGapFrom(long record, StreamId id) {
        return streams.size(record) > 0
                && !streams.maxDeletedId(record, deleted).isLeast()
                && !deleted.isBefore(id)
                && !deleted.isBefore(streams.firstId(record, first));
    }
}
