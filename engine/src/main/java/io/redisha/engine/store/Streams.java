package io.redisha.engine.store;

import static io.redisha.engine.store.StreamIndex.END;

import io.redisha.engine.bytes.Bytes;
import java.util.function.BiConsumer;

/** Streams, each a {@link StreamIndex} of {@link StreamNode}s by base ID, with its counters and its groups. */
public final class Streams implements CollectionType {
    /** A node is one string in a snapshot, and must be readable from there. */
    private static final long MAX_NODE_BYTES = Records.MAX_STRING_BYTES;

    /** A stream's next node starts with the room of its last, if that is no more than this. */
    private static final int MAX_PRESIZED_BYTES = 8 * 1024;

    private static final int BLOCKS_IN_STEP = 64;

    // A stream.
    private static final int LENGTH = 0;
    private static final int ENTRIES_ADDED = 8;
    private static final int NODE_BYTES = 16;
    private static final int LAST_ID = 24;
    private static final int MAX_DELETED_ID = LAST_ID + StreamId.BYTES;
    private static final int NODES = MAX_DELETED_ID + StreamId.BYTES;
    private static final int GROUPS = NODES + StreamIndex.BYTES;
    private static final int STREAM_BYTES = GROUPS + StreamIndex.BYTES;

    private final Allocator allocator;
    private final StreamIndex index;
    private final StreamNode nodes;
    private final StreamGroups groups;
    private final StreamCursor cursor;
    private final StreamId id = new StreamId();
    private final StreamProgress progress;

    Streams(Allocator allocator) {
        this.allocator = allocator;
        index = new StreamIndex(allocator, StreamId.BYTES + Long.BYTES);
        nodes = new StreamNode(allocator);
        groups = new StreamGroups(allocator);
        cursor = new StreamCursor(index);
        progress = new StreamProgress(this);
    }

    public StreamGroups groups() {
        return groups;
    }

    public StreamProgress progress() {
        return progress;
    }

    /** One cursor, which every command shares and {@link #delete} moves. */
    public StreamCursor cursor() {
        return cursor;
    }

    public StreamNodeBuilder newNodeBuilder() {
        return new StreamNodeBuilder(this, nodes);
    }

    @Override
    public void create(long record) {
        Records.setPointer(record, allocator.allocateZeroed(STREAM_BYTES));
    }

    @Override
    public long size(long record) {
        return Memory.getLong(Records.pointer(record) + LENGTH);
    }

    @Override
    public void copy(long fromRecord, long toRecord) {
        long from = nodes(fromRecord);
        for (long at = StreamIndex.first(from); at != END; at = StreamIndex.next(from, at)) {
            addNode(toRecord, nodes.copy(nodeAt(fromRecord, at)));
        }
        Memory.copy(Records.pointer(fromRecord), Records.pointer(toRecord), NODES);
        groups.copy(fromRecord, toRecord);
    }

    @Override
    public void free(long record) {
        long step = 0;
        do {
            step = freeSome(record, step);
        } while (step != 0);
    }

    @Override
    public boolean isLarge(long record) {
        return nodeCount(record) > BLOCKS_IN_STEP || groups.isLarge(record, BLOCKS_IN_STEP);
    }

    @Override
    public long freeSome(long record, long step) {
        for (int i = 0; i < BLOCKS_IN_STEP; i++) {
            if (nodeCount(record) > 0) {
                removeNode(record, StreamIndex.last(nodes(record)));
            } else if (groups.count(record) > 0) {
                groups.freeSome(record);
            } else {
                allocator.free(Records.pointer(record), STREAM_BYTES);
                return 0;
            }
        }
        return step + 1;
    }

    /** The cursor counts the leaves of the index of nodes, and then goes on as the groups define it. */
    @Override
    public long relocate(long record, long step) {
        Records.setPointer(record, allocator.relocate(Records.pointer(record), STREAM_BYTES));
        if (step < 0 || step >= StreamGroups.FIRST_RELOCATION) {
            return groups.relocate(record, step);
        }
        long all = nodes(record);
        int leaf = (int) step;
        boolean hasMore = index.relocateLeaf(all, leaf);
        for (int i = 0; i < StreamIndex.LEAF_ITEMS; i++) {
            long position = StreamIndex.positionOfSlot(all, (long) leaf * StreamIndex.LEAF_ITEMS + i);
            if (position != END) {
                long item = index.item(all, position);
                allocator.relocateAt(item + StreamId.BYTES, StreamNode.capacity(nodeOf(item)));
            }
        }
        return hasMore ? step + 1 : StreamGroups.FIRST_RELOCATION;
    }

    @Override
    public long bytes(long record, long samples) {
        return Allocator.rounded(STREAM_BYTES)
                + Memory.getLong(Records.pointer(record) + NODE_BYTES)
                + StreamIndex.allocatedBytes(nodes(record))
                + groups.bytes(record);
    }

    @Override
    public String encoding(long record) {
        return "stream";
    }

    public long nodeCount(long record) {
        return StreamIndex.size(nodes(record));
    }

    /** The blocks that the index of nodes takes. */
    public long indexBlockCount(long record) {
        return 1L + StreamIndex.leafCount(nodes(record));
    }

    /** How many entries the stream has ever had. */
    public long entriesAdded(long record) {
        return Memory.getLong(Records.pointer(record) + ENTRIES_ADDED);
    }

    public void setEntriesAdded(long record, long count) {
        Memory.putLong(Records.pointer(record) + ENTRIES_ADDED, count);
    }

    /** The ID that a new entry must exceed. */
    public StreamId lastId(long record, StreamId holder) {
        return holder.load(lastId(record));
    }

    /** It must not be before any entry. */
    public void setLastId(long record, StreamId last) {
        last.store(lastId(record));
    }

    public StreamId maxDeletedId(long record, StreamId holder) {
        return holder.load(Records.pointer(record) + MAX_DELETED_ID);
    }

    public void setMaxDeletedId(long record, StreamId deleted) {
        deleted.store(Records.pointer(record) + MAX_DELETED_ID);
    }

    /** The ID of the first entry, or 0-0 if there is none. */
    public StreamId firstId(long record, StreamId holder) {
        if (size(record) == 0) {
            return holder.setLeast();
        }
        long node = nodeAt(record, StreamIndex.first(nodes(record)));
        StreamNode.readId(node, StreamNode.start(node), holder);
        return holder;
    }

    public static boolean canHold(StreamFields fields) {
        return mostBytesFor(fields, textBytes(fields)) <= MAX_NODE_BYTES;
    }

    /**
     * Adds an entry that the stream {@linkplain #canHold can hold}, with an ID after its last.
     *
     * @param nodeMaxEntries 0 for no limit, as is {@code nodeMaxBytes}
     */
    public void append(long record, StreamId newId, StreamFields fields, long nodeMaxEntries, long nodeMaxBytes) {
        long textBytes = textBytes(fields);
        long room = mostBytesFor(fields, textBytes);
        long position = StreamIndex.last(nodes(record));
        index.beforeChange(nodes(record), position);
        if (position == END || isFull(nodeAt(record, position), textBytes, room, nodeMaxEntries, nodeMaxBytes)) {
            position = startNode(record, position, newId, fields, room);
        }
        long node = nodeAt(record, position);
        int capacity = StreamNode.capacity(node);
        boolean isFirst = StreamNode.entryCount(node) == 0;
        if (!isFirst) {
            node = replaceNode(record, position, capacity, nodes.reserve(node, room));
        }
        int flags = isFirst || nodes.hasNames(node, fields) ? StreamNode.SHARES_NAMES : 0;
        StreamNode.beginEntry(node, flags, newId, fields.count());
        for (int i = 0; i < fields.count(); i++) {
            if (flags == 0) {
                StreamNode.putText(node, fields.name(i));
            }
            StreamNode.putText(node, fields.value(i));
        }
        StreamNode.putInteger(node, StreamNode.elementsInEntry(flags, fields.count()));
        add(record, LENGTH, 1);
        add(record, ENTRIES_ADDED, 1);
        setLastId(record, newId);
    }

    /** Returns whether the entry was there. */
    public boolean delete(long record, StreamId unwanted) {
        if (!cursor.find(record, unwanted)) {
            return false;
        }
        deleteEntry(record, cursor.position(), cursor.entry());
        if (unwanted.isAfter(maxDeletedId(record, id))) {
            setMaxDeletedId(record, unwanted);
        }
        return true;
    }

    /** Frees nodes from the start, while the rest is long enough and the limit on entries to remove allows. */
    public void trimNodesToLength(long record, long length, long limit) {
        long least = Math.max(length, size(record) - limit);
        while (size(record) > least && size(record) - StreamNode.liveCount(firstNode(record)) >= least) {
            removeNode(record, StreamIndex.first(nodes(record)));
        }
    }

    /** Frees nodes from the start, while they end before an ID and the limit on entries to remove allows. */
    public void trimNodesBefore(long record, StreamId kept, long limit) {
        long least = size(record) - limit;
        while (size(record) > 0
                && size(record) - StreamNode.liveCount(firstNode(record)) >= least
                && kept.compareToStored(StreamNode.lastId(firstNode(record))) > 0) {
            removeNode(record, StreamIndex.first(nodes(record)));
        }
    }

    public void trimToLength(long record, long length) {
        trimNodesToLength(record, length, Long.MAX_VALUE);
        while (size(record) > length) {
            deleteFirst(record);
        }
    }

    public void trimBefore(long record, StreamId kept) {
        trimNodesBefore(record, kept, Long.MAX_VALUE);
        while (size(record) > 0 && firstId(record, id).isBefore(kept)) {
            deleteFirst(record);
        }
    }

    /** Gives each node's base ID and its listpack, in the holders that it is given. */
    public void forEachNode(long record, StreamId base, Span view, BiConsumer<StreamId, Bytes> action) {
        long all = nodes(record);
        for (long at = StreamIndex.first(all); at != END; at = StreamIndex.next(all, at)) {
            long node = nodeAt(record, at);
            action.accept(base.load(StreamNode.baseId(node)), StreamNode.listpack(node, view));
        }
    }

    void addNode(long record, long node) {
        long item = index.insert(nodes(record), END);
        Memory.copy(StreamNode.baseId(node), item, StreamId.BYTES);
        Memory.putLong(item + StreamId.BYTES, node);
        add(record, LENGTH, StreamNode.liveCount(node));
        add(record, NODE_BYTES, Allocator.rounded(StreamNode.capacity(node)));
    }

    StreamIndex index() {
        return index;
    }

    static long nodes(long record) {
        return Records.pointer(record) + NODES;
    }

    static long groups(long record) {
        return Records.pointer(record) + GROUPS;
    }

    static long lastId(long record) {
        return Records.pointer(record) + LAST_ID;
    }

    static long nodeOf(long item) {
        return Memory.getLong(item + StreamId.BYTES);
    }

    private static boolean isFull(long node, long textBytes, long room, long nodeMaxEntries, long nodeMaxBytes) {
        int bytes = StreamNode.listpackBytes(node);
        return (nodeMaxBytes > 0 && bytes + textBytes >= nodeMaxBytes)
                || (nodeMaxEntries > 0 && StreamNode.entryCount(node) >= nodeMaxEntries)
                || bytes + room > MAX_NODE_BYTES;
    }

    /** Returns the position of a new node that has room for its first entry. */
    private long startNode(long record, long lastPosition, StreamId base, StreamFields fields, long room) {
        long expected = 0;
        if (lastPosition != END) {
            long full = nodeAt(record, lastPosition);
            int capacity = StreamNode.capacity(full);
            expected = StreamNode.listpackBytes(full) + room;
            replaceNode(record, lastPosition, capacity, nodes.trim(full));
        }
        long node = nodes.create(base, expected > MAX_PRESIZED_BYTES ? room : Math.max(room, expected));
        for (int i = 0; i < fields.count(); i++) {
            StreamNode.putText(node, fields.name(i));
        }
        StreamNode.endNames(node, fields.count());
        addNode(record, node);
        return StreamIndex.last(nodes(record));
    }

    private long replaceNode(long record, long position, int oldCapacity, long node) {
        if (StreamNode.capacity(node) != oldCapacity) {
            Memory.putLong(index.item(nodes(record), position) + StreamId.BYTES, node);
            add(record, NODE_BYTES, Allocator.rounded(StreamNode.capacity(node)) - Allocator.rounded(oldCapacity));
        }
        return node;
    }

    private void deleteFirst(long record) {
        deleteEntry(record, StreamIndex.first(nodes(record)), StreamNode.start(firstNode(record)));
    }

    private void deleteEntry(long record, long position, long entry) {
        long node = nodeAt(record, position);
        if (StreamNode.liveCount(node) == 1) {
            removeNode(record, position);
        } else {
            index.beforeChange(nodes(record), position);
            StreamNode.delete(node, entry);
            add(record, LENGTH, -1);
        }
    }

    private void removeNode(long record, long position) {
        long node = nodeAt(record, position);
        add(record, LENGTH, -StreamNode.liveCount(node));
        add(record, NODE_BYTES, -Allocator.rounded(StreamNode.capacity(node)));
        index.remove(nodes(record), position);
        nodes.free(node);
    }

    private long firstNode(long record) {
        return nodeAt(record, StreamIndex.first(nodes(record)));
    }

    private long nodeAt(long record, long position) {
        return nodeOf(index.item(nodes(record), position));
    }

    private static long textBytes(StreamFields fields) {
        long bytes = 0;
        for (int i = 0; i < fields.count(); i++) {
            bytes += (long) fields.name(i).length() + fields.value(i).length();
        }
        return bytes;
    }

    /** Allows for the framing of a node too. */
    private static long mostBytesFor(StreamFields fields, long textBytes) {
        return textBytes + StreamElement.MAX_OVERHEAD * (2L * fields.count() + 7);
    }

    private static void add(long record, int counter, long amount) {
        long address = Records.pointer(record) + counter;
        Memory.putLong(address, Memory.getLong(address) + amount);
    }
}
