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
        groups.lastDelivered(group, delivered);
        if (read != UNKNOWN && !delivered.isBefore(streams.firstId(record, first)) && !hasGapFrom(record, delivered)) {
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
        streams.firstId(record, first);
        streams.maxDeletedId(record, deleted);
        if (id.isAfter(first) || !deleted.isBefore(first) || (!id.isLeast() && id.isBefore(deleted))) {
            return UNKNOWN;
        }
        return added - length + (id.isSameAs(first) ? 1 : 0);
    }

    private long entriesRead(long record, long group) {
        groups.lastDelivered(group, delivered);
        long added = streams.entriesAdded(record);
        long length = streams.size(record);
        if (added == 0 || length == 0) {
            return added;
        }
        if (delivered.isBefore(streams.firstId(record, first))
                && streams.maxDeletedId(record, deleted).isBefore(first)) {
            return added - length;
        }
        long read = groups.entriesRead(group);
        return read != UNKNOWN && !hasGapFrom(record, delivered) ? read : countUpTo(record, delivered);
    }

    private boolean hasGapFrom(long record, StreamId id) {
        return streams.size(record) > 0
                && !streams.maxDeletedId(record, deleted).isLeast()
                && !deleted.isBefore(id);
    }
}
