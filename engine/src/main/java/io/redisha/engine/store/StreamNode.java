package io.redisha.engine.store;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;

/**
 * A run of entries in one block, in the form that the RDB format gives it. A snapshot therefore copies it whole, and
 * it fills at the same entry as in Redis, which approximate trimming shows to clients.
 *
 * <pre>
 * node:  header | the shared field names | 0 | entries
 * entry: flags | ID less the node's base ID (2 elements) | values, or a count and names with values | elements so far
 * </pre>
 *
 * A deleted entry is only flagged. A node is freed with its last live entry.
 */
public final class StreamNode {
    public static final int DELETED = 1;
    public static final int SHARES_NAMES = 2;

    /** The elements that every entry starts with. */
    private static final int LEADING_ELEMENTS = 3;

    private static final int LISTPACK_HEADER_BYTES = 6;
    private static final int UNCOUNTED_ELEMENTS = 0xFFFF;
    private static final int MAX_SLACK_BYTES = 1024 * 1024;

    private static final int BASE_ID = 0;
    private static final int LAST_ID = 16;
    private static final int CAPACITY = 32;
    private static final int END = 36;
    private static final int START = 40;
    private static final int LIVE_COUNT = 44;
    private static final int DELETED_COUNT = 48;
    private static final int NAME_COUNT = 52;
    private static final int ELEMENT_COUNT = 56;

    /** The 24 bytes before this are room for {@link #listpack} to put its header and three counts. */
    private static final int NAMES = 84;

    private final Allocator allocator;
    private final Span view = new Span();
    private final Scratch digits = new Scratch();

    StreamNode(Allocator allocator) {
        this.allocator = allocator;
    }

    static long baseId(long node) {
        return node + BASE_ID;
    }

    /** No live entry is after it. */
    static long lastId(long node) {
        return node + LAST_ID;
    }

    static int capacity(long node) {
        return Memory.getInt(node + CAPACITY);
    }

    static int liveCount(long node) {
        return Memory.getInt(node + LIVE_COUNT);
    }

    static int entryCount(long node) {
        return liveCount(node) + Memory.getInt(node + DELETED_COUNT);
    }

    static int nameCount(long node) {
        return Memory.getInt(node + NAME_COUNT);
    }

    static long names(long node) {
        return node + NAMES;
    }

    /** The first live entry. */
    static long start(long node) {
        return node + Memory.getInt(node + START);
    }

    static long end(long node) {
        return node + Memory.getInt(node + END);
    }

    static int flags(long entry) {
        return Memory.getByte(entry);
    }

    /** Returns the element after the ID. */
    static long readId(long node, long entry, StreamId id) {
        long millis = StreamElement.next(entry);
        long sequence = StreamElement.next(millis);
        id.set(
                Memory.getLong(node + BASE_ID) + StreamElement.integer(millis),
                Memory.getLong(node + BASE_ID + Long.BYTES) + StreamElement.integer(sequence));
        return StreamElement.next(sequence);
    }

    /** The entry after the one whose ID ends at this element. */
    static long skipContent(long node, long entry, long content) {
        long elements = (flags(entry) & SHARES_NAMES) != 0 ? nameCount(node) : 1 + 2 * StreamElement.integer(content);
        return StreamElement.skip(content, elements + 1);
    }

    static long previousEntry(long entry) {
        long at = StreamElement.previous(entry);
        for (long left = StreamElement.integer(at); left > 0; left--) {
            at = StreamElement.previous(at);
        }
        return at;
    }

    static void delete(long node, long entry) {
        Memory.putByte(entry, (byte) (flags(entry) | DELETED));
        add(node + LIVE_COUNT, -1);
        add(node + DELETED_COUNT, 1);
        skipDeleted(node);
    }

    /** Brings the start to the first live entry. */
    static void skipDeleted(long node) {
        long start = start(node);
        while (start < end(node) && (flags(start) & DELETED) != 0) {
            start = skipContent(node, start, StreamElement.skip(start, LEADING_ELEMENTS));
        }
        Memory.putInt(node + START, (int) (start - node));
    }

    static int listpackBytes(long node) {
        return LISTPACK_HEADER_BYTES
                + StreamElement.integerBytes(liveCount(node))
                + StreamElement.integerBytes(Memory.getInt(node + DELETED_COUNT))
                + StreamElement.integerBytes(nameCount(node))
                + (int) (end(node) - names(node))
                + 1;
    }

    /** Completes the framing around the elements, in the room that is kept for it. */
    static Span listpack(long node, Span view) {
        int bytes = listpackBytes(node);
        long start = end(node) + 1 - bytes;
        Memory.putInt(start, bytes);
        int elements = Math.min(Memory.getInt(node + ELEMENT_COUNT), UNCOUNTED_ELEMENTS);
        Memory.putShort(start + Integer.BYTES, (short) elements);
        long at = StreamElement.putInteger(start + LISTPACK_HEADER_BYTES, liveCount(node));
        at = StreamElement.putInteger(at, Memory.getInt(node + DELETED_COUNT));
        StreamElement.putInteger(at, nameCount(node));
        Memory.putByte(end(node), (byte) 0xFF);
        return view.set(start, bytes);
    }

    // Each put needs room that was reserved.

    static void putInteger(long node, long value) {
        extend(node, StreamElement.putInteger(end(node), value));
    }

    static void putText(long node, Slice text) {
        extend(node, StreamElement.putText(end(node), text));
    }

    static void endNames(long node, int count) {
        putInteger(node, 0);
        Memory.putInt(node + NAME_COUNT, count);
        Memory.putInt(node + START, Memory.getInt(node + END));
    }

    static void beginEntry(long node, int flags, StreamId id, int fieldCount) {
        putInteger(node, flags);
        putInteger(node, id.millis() - Memory.getLong(node + BASE_ID));
        putInteger(node, id.sequence() - Memory.getLong(node + BASE_ID + Long.BYTES));
        if ((flags & SHARES_NAMES) == 0) {
            putInteger(node, fieldCount);
        }
        add(node + ((flags & DELETED) == 0 ? LIVE_COUNT : DELETED_COUNT), 1);
        if (id.compareToStored(node + LAST_ID) > 0) {
            id.store(node + LAST_ID);
        }
    }

    /** What an entry's last element holds. */
    public static long elementsInEntry(int flags, int fieldCount) {
        return LEADING_ELEMENTS + ((flags & SHARES_NAMES) != 0 ? fieldCount : 1 + 2L * fieldCount);
    }

    long create(StreamId base, long roomBytes) {
        long capacity = NAMES + roomBytes + 1;
        long node = allocator.allocate(capacity);
        Memory.clear(node, NAMES);
        base.store(node + BASE_ID);
        Memory.putInt(node + CAPACITY, (int) capacity);
        Memory.putInt(node + END, NAMES);
        // The three counts that listpack() puts in front are elements too.
        Memory.putInt(node + ELEMENT_COUNT, 3);
        return node;
    }

    long copy(long node) {
        long copy = allocator.allocate(capacity(node));
        Memory.copy(node, copy, end(node) - node);
        return copy;
    }

    void free(long node) {
        allocator.free(node, capacity(node));
    }

    /** Returns the node, which may have moved. */
    long reserve(long node, long bytes) {
        long used = end(node) - node + 1;
        return used + bytes <= capacity(node) ? node : resize(node, used + bytes + Math.min(used, MAX_SLACK_BYTES));
    }

    /** Returns the node, which may have moved. */
    long trim(long node) {
        return resize(node, end(node) - node + 1);
    }

    boolean hasNames(long node, StreamFields fields) {
        if (nameCount(node) != fields.count()) {
            return false;
        }
        long name = names(node);
        for (int i = 0; i < fields.count(); i++, name = StreamElement.next(name)) {
            boolean same = StreamElement.isString(name)
                    ? StreamElement.string(name, view).contentEquals(fields.name(i))
                    : digits.decimal(StreamElement.integer(name)).equals(fields.name(i));
            if (!same) {
                return false;
            }
        }
        return true;
    }

    private long resize(long node, long capacity) {
        long resized = allocator.reallocate(node, capacity(node), capacity);
        Memory.putInt(resized + CAPACITY, (int) capacity);
        return resized;
    }

    private static void extend(long node, long end) {
        Memory.putInt(node + END, (int) (end - node));
        add(node + ELEMENT_COUNT, 1);
    }

    private static void add(long counter, int amount) {
        Memory.putInt(counter, Memory.getInt(counter) + amount);
    }
}
