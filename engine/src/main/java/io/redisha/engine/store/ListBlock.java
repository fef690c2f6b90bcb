package io.redisha.engine.store;

import static io.redisha.engine.store.ListEnd.LEFT;

import io.redisha.engine.bytes.Slice;

/**
 * A run of {@link ListItem}s with spare room on both sides, so that pushing and popping move nothing.
 *
 * <pre>capacity (2) | start (2) | end (2) | count (2) | room | items | room</pre>
 *
 * Methods that can move the block return its new address.
 */
final class ListBlock {
    /** Bounds the walk to an index, and keeps a block of the longest items, with its room, within 16-bit offsets. */
    static final int MAX_ITEMS = 128;

    private static final int CAPACITY = 0;
    private static final int START = 2;
    private static final int END = 4;
    private static final int COUNT = 6;
    private static final int HEADER_BYTES = 8;

    /** Less room than this is not worth a move to give back. */
    private static final int TOLERATED_ROOM = 64;

    /** A smaller block is cheap to move, and most stay small, so it grows by no more than it must. */
    private static final int TIGHT_BYTES = 256;

    private final Allocator allocator;

    ListBlock(Allocator allocator) {
        this.allocator = allocator;
    }

    static int count(long block) {
        return get(block, COUNT);
    }

    static long start(long block) {
        return block + get(block, START);
    }

    static long end(long block) {
        return block + get(block, END);
    }

    static long itemAt(long block, ListEnd end) {
        return end == LEFT ? start(block) : ListItem.before(end(block));
    }

    static long itemAt(long block, int index) {
        int count = count(block);
        long item;
        if (index <= count / 2) {
            item = start(block);
            for (int i = 0; i < index; i++) {
                item = ListItem.next(item);
            }
        } else {
            item = end(block);
            for (int i = count; i > index; i--) {
                item = ListItem.before(item);
            }
        }
        return item;
    }

    /** An empty block with room at one end. */
    long create(ListEnd end, int room) {
        return allocate(0, 0, end, room, 0);
    }

    /** A block with these items and no room. */
    long create(Slice items, int count) {
        long block = allocate(items.length(), count, ListEnd.RIGHT, 0, 0);
        Memory.write(start(block), items);
        return block;
    }

    /** Frees the block but not what its items hold. */
    void free(long block) {
        allocator.free(block, get(block, CAPACITY));
    }

    long relocate(long block) {
        for (long item = start(block); item < end(block); item = ListItem.next(item)) {
            ListItem.relocate(allocator, item);
        }
        return allocator.relocate(block, get(block, CAPACITY));
    }

    /** What the block and its items take from the allocator. */
    static long bytes(long block) {
        long bytes = get(block, CAPACITY);
        for (long item = start(block); item < end(block); item = ListItem.next(item)) {
            bytes += ListItem.externalBytes(item);
        }
        return bytes;
    }

    /** Makes room at one end, in proportion to the block's size so that a run of pushes seldom moves it. */
    long reserve(long block, ListEnd end, int bytes) {
        if (hasRoom(block, end, bytes)) {
            return block;
        }
        int used = used(block);
        int oppositeRoom = room(block, end == LEFT ? ListEnd.RIGHT : LEFT);
        // Room at the other end shows a queue, whose pushes will go on.
        int spare = used < TIGHT_BYTES && oppositeRoom == 0 ? 0 : used / 2;
        return move(block, end, bytes + spare, Math.min(oppositeRoom, used / 4));
    }

    static boolean hasRoom(long block, ListEnd end, int bytes) {
        return room(block, end) >= bytes;
    }

    private static int room(long block, ListEnd end) {
        return end == LEFT ? get(block, START) - HEADER_BYTES : get(block, CAPACITY) - get(block, END);
    }

    /** Gives back all spare room. */
    long trim(long block) {
        return Allocator.rounded(HEADER_BYTES + used(block)) < get(block, CAPACITY) ? move(block, LEFT, 0, 0) : block;
    }

    long trimIfMostlyEmpty(long block) {
        return get(block, CAPACITY) > 4 * used(block) + TOLERATED_ROOM ? trim(block) : block;
    }

    /** Returns a new block with the first items, which this one loses. */
    long splitOff(long block, int count) {
        int bytes = (int) (itemAt(block, count) - start(block));
        long front = allocate(bytes, count, LEFT, 0, 0);
        Memory.copy(start(block), start(front), bytes);
        change(block, START, bytes);
        change(block, COUNT, -count);
        return front;
    }

    /** Takes {@linkplain #reserve reserved} room for an item, and returns where to write it. */
    static long push(long block, ListEnd end, int size) {
        int edge = get(block, end == LEFT ? START : END);
        change(block, COUNT, 1);
        set(block, end == LEFT ? START : END, end == LEFT ? edge - size : edge + size);
        return block + (end == LEFT ? edge - size : edge);
    }

    /** Opens a gap for an item at an address, with room {@linkplain #reserve reserved} on the right. */
    static void open(long block, long at, int size) {
        Memory.copy(at, at + size, end(block) - at);
        push(block, ListEnd.RIGHT, size);
    }

    /** Closes the gap where an item stood, moving only the items between it and the given end. */
    static void close(long block, long item, ListEnd end) {
        int size = ListItem.size(item);
        long moving = end == LEFT ? item - start(block) : end(block) - item - size;
        if (moving > 0) {
            long from = end == LEFT ? start(block) : item + size;
            Memory.copy(from, end == LEFT ? from + size : item, moving);
        }
        change(block, end == LEFT ? START : END, end == LEFT ? size : -size);
        change(block, COUNT, -1);
    }

    private long move(long block, ListEnd end, int room, int oppositeRoom) {
        long moved = allocate(used(block), count(block), end, room, oppositeRoom);
        Memory.copy(start(block), start(moved), used(block));
        free(block);
        return moved;
    }

    private long allocate(int used, int count, ListEnd end, int room, int oppositeRoom) {
        int capacity = (int) Allocator.rounded((long) HEADER_BYTES + used + room + oppositeRoom);
        int start = end == LEFT ? capacity - oppositeRoom - used : HEADER_BYTES + oppositeRoom;
        long block = allocator.allocate(capacity);
        set(block, CAPACITY, capacity);
        set(block, START, start);
        set(block, END, start + used);
        set(block, COUNT, count);
        return block;
    }

    static int used(long block) {
        return get(block, END) - get(block, START);
    }

    private static int get(long block, int field) {
        return Short.toUnsignedInt(Memory.getShort(block + field));
    }

    private static void set(long block, int field, int value) {
        Memory.putShort(block + field, (short) value);
    }

    private static void change(long block, int field, int difference) {
        set(block, field, get(block, field) + difference);
    }
}
