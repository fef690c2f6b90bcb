package io.redisha.engine.store;

import static io.redisha.engine.store.StreamIndex.END;

/** Reads the pending entries of a group or of one consumer in order. It is valid until one is added or removed. */
public final class StreamPendingCursor {
    private final StreamIndex pending;
    private final StreamIndex owned;
    private final StreamId id = new StreamId();
    private long group;
    private boolean ofConsumer;
    private long index;
    private long position;
    private long item;

    StreamPendingCursor(StreamIndex pending, StreamIndex owned) {
        this.pending = pending;
        this.owned = owned;
    }

    /** @param consumer {@link Records#NONE} for the whole group */
    public StreamPendingCursor open(long group, long consumer, StreamId least) {
        this.group = group;
        ofConsumer = consumer != Records.NONE;
        index = ofConsumer ? StreamGroups.owned(consumer) : StreamGroups.pending(group);
        position = (ofConsumer ? owned : pending).ceiling(index, least);
        return this;
    }

    public StreamPendingCursor openAll(long group, long consumer) {
        return open(group, consumer, id.setLeast());
    }

    public boolean next() {
        if (position == END) {
            return false;
        }
        item = (ofConsumer ? owned : pending).item(index, position);
        id.load(item);
        position = StreamIndex.next(index, position);
        return true;
    }

    /** The cursor's own holder, which the next move overwrites. */
    public StreamId id() {
        return id;
    }

    public long entry() {
        long entries = StreamGroups.pending(group);
        return ofConsumer ? pending.item(entries, pending.find(entries, id)) : item;
    }
}
