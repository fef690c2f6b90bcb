package io.redisha.engine.store;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.StreamIndex.END;

import io.redisha.engine.bytes.Slice;
import java.util.function.LongConsumer;

/**
 * The consumer groups of streams. Groups and consumers are handles, valid during a command unless it removes them. A
 * pending entry is a handle too, valid until one is added to its group or removed. It takes 40 bytes in the group's
 * index, and 16 for its ID in its consumer's.
 */
public final class StreamGroups {
    /** A count of entries read, or a time of activity, that is not known. */
    public static final long UNKNOWN = -1;

    // A cursor of relocation: a group's slot from 1, a consumer's slot from 1 or 0 for the group itself, and a leaf.
    private static final long NEXT_CONSUMER = 1L << 24;
    private static final long NEXT_GROUP = 1L << 45;
    static final long FIRST_RELOCATION = NEXT_GROUP;

    /** A consumer with more pending entries stays where it is, since each of them points to it. */
    private static final int MOST_OWNED_TO_MOVE = 1024;

    // A group.
    private static final int ENTRIES_READ = StreamNames.FIELDS;
    private static final int LAST_ID = ENTRIES_READ + Long.BYTES;
    private static final int PENDING = LAST_ID + StreamId.BYTES;
    private static final int CONSUMERS = PENDING + StreamIndex.BYTES;

    // A consumer.
    private static final int SEEN_MILLIS = StreamNames.FIELDS;
    private static final int ACTIVE_MILLIS = SEEN_MILLIS + Long.BYTES;
    private static final int OWNED = ACTIVE_MILLIS + Long.BYTES;

    // A pending entry, after its ID.
    private static final int OWNER = StreamId.BYTES;
    private static final int DELIVERED_MILLIS = OWNER + Long.BYTES;
    private static final int DELIVERIES = DELIVERED_MILLIS + Long.BYTES;

    private final StreamNames groups;
    private final StreamNames consumers;
    private final StreamIndex pending;
    private final StreamIndex owned;
    private final StreamPendingCursor cursor;
    private final StreamId id = new StreamId();
    private final Span view = new Span();

    StreamGroups(Allocator allocator) {
        groups = new StreamNames(allocator, CONSUMERS + StreamIndex.BYTES);
        consumers = new StreamNames(allocator, OWNED + StreamIndex.BYTES);
        pending = new StreamIndex(allocator, DELIVERIES + Long.BYTES);
        owned = new StreamIndex(allocator, StreamId.BYTES);
        cursor = new StreamPendingCursor(pending, owned);
    }

    /** One cursor, which every command shares. */
    public StreamPendingCursor cursor() {
        return cursor;
    }

    public StreamPendingCursor newCursor() {
        return new StreamPendingCursor(pending, owned);
    }

    public long count(long record) {
        return StreamIndex.size(Streams.groups(record));
    }

    public long find(long record, Slice name) {
        return groups.find(Streams.groups(record), name);
    }

    /** Returns {@link Records#NONE} if the name is taken. */
    public long create(long record, Slice name, StreamId lastDelivered, long entriesRead) {
        long group = groups.add(Streams.groups(record), name);
        if (group != NONE) {
            setProgress(group, lastDelivered, entriesRead);
        }
        return group;
    }

    /** The group must exist. */
    public void destroy(long record, Slice name) {
        long group = find(record, name);
        boolean isEmpty = false;
        while (!isEmpty) {
            isEmpty = shrink(group);
        }
        groups.remove(Streams.groups(record), name);
    }

    public void forEach(long record, LongConsumer action) {
        groups.forEach(Streams.groups(record), action);
    }

    public Span name(long group, Span holder) {
        return groups.name(group, holder);
    }

    public StreamId lastDelivered(long group, StreamId holder) {
        return holder.load(group + LAST_ID);
    }

    public long entriesRead(long group) {
        return Memory.getLong(group + ENTRIES_READ);
    }

    public void setProgress(long group, StreamId lastDelivered, long entriesRead) {
        lastDelivered.store(group + LAST_ID);
        Memory.putLong(group + ENTRIES_READ, entriesRead);
    }

    public long consumerCount(long group) {
        return StreamIndex.size(group + CONSUMERS);
    }

    public long findConsumer(long group, Slice name) {
        return consumers.find(group + CONSUMERS, name);
    }

    /** Returns {@link Records#NONE} if the name is taken. */
    public long createConsumer(long group, Slice name, long seenMillis) {
        long consumer = consumers.add(group + CONSUMERS, name);
        if (consumer != NONE) {
            setSeenMillis(consumer, seenMillis);
            setActiveMillis(consumer, UNKNOWN);
        }
        return consumer;
    }

    /** Removes a consumer that exists, and its pending entries. */
    public void removeConsumer(long group, Slice name) {
        long ids = owned(findConsumer(group, name));
        while (StreamIndex.size(ids) > 0) {
            acknowledge(group, id.load(owned.item(ids, StreamIndex.first(ids))));
        }
        consumers.remove(group + CONSUMERS, name);
    }

    public void forEachConsumer(long group, LongConsumer action) {
        consumers.forEach(group + CONSUMERS, action);
    }

    public Span consumerName(long consumer, Span holder) {
        return consumers.name(consumer, holder);
    }

    /** When the consumer last tried to read or claim. */
    public long seenMillis(long consumer) {
        return Memory.getLong(consumer + SEEN_MILLIS);
    }

    public void setSeenMillis(long consumer, long millis) {
        Memory.putLong(consumer + SEEN_MILLIS, millis);
    }

    /** When the consumer last got an entry. */
    public long activeMillis(long consumer) {
        return Memory.getLong(consumer + ACTIVE_MILLIS);
    }

    public void setActiveMillis(long consumer, long millis) {
        Memory.putLong(consumer + ACTIVE_MILLIS, millis);
    }

    public long pendingCount(long group) {
        return StreamIndex.size(pending(group));
    }

    public long ownedCount(long consumer) {
        return StreamIndex.size(owned(consumer));
    }

    public long findPending(long group, StreamId wanted) {
        long position = pending.find(pending(group), wanted);
        return position == END ? NONE : pending.item(pending(group), position);
    }

    /** Finds a pending entry, or adds one that the caller must give an owner and a delivery. */
    public long findOrAddPending(long group, StreamId wanted) {
        long position = pending.ceiling(pending(group), wanted);
        if (pending.holds(pending(group), position, wanted)) {
            return pending.item(pending(group), position);
        }
        long entry = pending.insert(pending(group), position);
        wanted.store(entry);
        Memory.putLong(entry + OWNER, NONE);
        return entry;
    }

    /** Returns whether the entry was pending. */
    public boolean acknowledge(long group, StreamId done) {
        long position = pending.find(pending(group), done);
        if (position == END) {
            return false;
        }
        disown(owner(pending.item(pending(group), position)), done);
        pending.remove(pending(group), position);
        return true;
    }

    public StreamId pendingId(long entry, StreamId holder) {
        return holder.load(entry);
    }

    /** The group must have pending entries. */
    public StreamId lastPendingId(long group, StreamId holder) {
        return holder.load(pending.item(pending(group), StreamIndex.last(pending(group))));
    }

    public long owner(long entry) {
        return Memory.getLong(entry + OWNER);
    }

    public void setOwner(long entry, long consumer) {
        if (owner(entry) != consumer) {
            disown(owner(entry), id.load(entry));
            id.store(owned.insert(owned(consumer), owned.ceiling(owned(consumer), id)));
            Memory.putLong(entry + OWNER, consumer);
        }
    }

    public long deliveredMillis(long entry) {
        return Memory.getLong(entry + DELIVERED_MILLIS);
    }

    public long deliveries(long entry) {
        return Memory.getLong(entry + DELIVERIES);
    }

    public void setDelivery(long group, long entry, long millis, long deliveries) {
        if (pending.isHeld(pending(group))) {
            pending.beforeChange(pending(group), pending.find(pending(group), id.load(entry)));
        }
        Memory.putLong(entry + DELIVERED_MILLIS, millis);
        Memory.putLong(entry + DELIVERIES, deliveries);
    }

    StreamIndex pendingIndex() {
        return pending;
    }

    StreamIndex ownedIndex() {
        return owned;
    }

    static long pending(long group) {
        return group + PENDING;
    }

    static long owned(long consumer) {
        return consumer + OWNED;
    }

    void copy(long fromRecord, long toRecord) {
        forEach(fromRecord, group -> {
            long copy = create(toRecord, onHeap(name(group, view)), lastDelivered(group, id), entriesRead(group));
            long entries = pending(group);
            for (long at = StreamIndex.first(entries); at != END; at = StreamIndex.next(entries, at)) {
                long entry = pending.item(entries, at);
                setDelivery(copy, findOrAddPending(copy, id.load(entry)), deliveredMillis(entry), deliveries(entry));
            }
            forEachConsumer(group, consumer -> copyConsumer(consumer, copy));
        });
    }

    /** Frees a little of a stream that has groups, after which they are good for nothing else. */
    void freeSome(long record) {
        if (shrink(groups.last(Streams.groups(record)))) {
            groups.removeLast(Streams.groups(record));
        }
    }

    /** Whether the groups may have more blocks than this. */
    boolean isLarge(long record, int blocks) {
        long[] count = {count(record)};
        if (count[0] <= blocks) {
            forEach(record, group -> count[0] += consumerCount(group) + 2L * StreamIndex.leafCount(pending(group)));
        }
        return count[0] > blocks;
    }

    /** As {@link CollectionType#relocate}, from {@link #FIRST_RELOCATION} on. */
    long relocate(long record, long step) {
        long all = Streams.groups(record);
        long groupSlot = Long.divideUnsigned(step, NEXT_GROUP) - 1;
        long consumerSlot = (step & (NEXT_GROUP - 1)) / NEXT_CONSUMER - 1;
        int leaf = (int) (step & (NEXT_CONSUMER - 1));
        long nextGroup = (step | (NEXT_GROUP - 1)) + 1;
        if (groups.inSlot(all, groupSlot) == NONE) {
            return StreamIndex.hasSlot(all, groupSlot) ? nextGroup : 0;
        }
        long group = groups.relocate(all, groupSlot);
        if (consumerSlot >= 0 && !StreamIndex.hasSlot(group + CONSUMERS, consumerSlot)) {
            return nextGroup;
        }
        boolean hasMore = consumerSlot < 0
                ? pending.relocateLeaf(pending(group), leaf)
                : relocateConsumer(group, consumerSlot, leaf);
        return hasMore ? step + 1 : (step | (NEXT_CONSUMER - 1)) + 1;
    }

    long bytes(long record) {
        long[] bytes = {StreamIndex.allocatedBytes(Streams.groups(record))};
        forEach(record, group -> {
            bytes[0] += Allocator.rounded(groups.blockBytes(group))
                    + StreamIndex.allocatedBytes(pending(group))
                    + StreamIndex.allocatedBytes(group + CONSUMERS);
            forEachConsumer(
                    group,
                    consumer -> bytes[0] += Allocator.rounded(consumers.blockBytes(consumer))
                            + StreamIndex.allocatedBytes(owned(consumer)));
        });
        return bytes[0];
    }

    private boolean relocateConsumer(long group, long slot, int leaf) {
        long before = consumers.inSlot(group + CONSUMERS, slot);
        if (before == NONE) {
            return false;
        }
        long consumer = ownedCount(before) > MOST_OWNED_TO_MOVE ? before : consumers.relocate(group + CONSUMERS, slot);
        if (consumer != before) {
            for (cursor.openAll(group, consumer); cursor.next(); ) {
                Memory.putLong(cursor.entry() + OWNER, consumer);
            }
        }
        return owned.relocateLeaf(owned(consumer), leaf);
    }

    private void copyConsumer(long consumer, long toGroup) {
        long copy = createConsumer(toGroup, onHeap(consumerName(consumer, view)), seenMillis(consumer));
        setActiveMillis(copy, activeMillis(consumer));
        long ids = owned(consumer);
        for (long at = StreamIndex.first(ids); at != END; at = StreamIndex.next(ids, at)) {
            setOwner(findPending(toGroup, id.load(owned.item(ids, at))), copy);
        }
    }

    /** Frees a little of what a group owns. Returns true if there was nothing left. */
    private boolean shrink(long group) {
        if (pendingCount(group) > 0) {
            pending.dropLastLeaf(pending(group));
            return false;
        }
        if (consumerCount(group) == 0) {
            return true;
        }
        long consumer = consumers.last(group + CONSUMERS);
        if (ownedCount(consumer) > 0) {
            owned.dropLastLeaf(owned(consumer));
        } else {
            consumers.removeLast(group + CONSUMERS);
        }
        return false;
    }

    private void disown(long consumer, StreamId entryId) {
        if (consumer != NONE) {
            owned.remove(owned(consumer), owned.find(owned(consumer), entryId));
        }
    }

    private static Slice onHeap(Span name) {
        return Slice.of(name.toArray());
    }
}
