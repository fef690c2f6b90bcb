package io.redisha.engine.store;

import java.util.HashMap;
import java.util.Map;

/**
 * Items of one width in order: a directory of leaves, both searched by halving. Either end changes in constant time,
 * which is where a stream's nodes and pending entries come and go. A change in the middle moves half a leaf, and half
 * the directory when a leaf splits or empties.
 *
 * <p>An index is {@link #BYTES} zeroed bytes in its owner's block. Positions and items are valid until it changes.
 */
final class StreamIndex {
    static final int BYTES = 24;

    /** The position before the first item and after the last. */
    static final long END = -1;

    static final int LEAF_ITEMS = 64;

    private static final int SMALL_LEAF_ITEMS = 4;

    // An index.
    private static final int DIRECTORY = 0;
    private static final int SIZE = 8;
    private static final int ALLOCATED = 16;

    // A run, which is the form of both the directory and a leaf: slots with free room on either side.
    private static final int START = 0;
    private static final int COUNT = 4;
    private static final int CAPACITY = 8;
    private static final int SLOTS = 16;

    private final Allocator allocator;
    private final int itemBytes;
    private final Map<Long, HeldRun> held = new HashMap<>();

    /** What a search looks for. */
    interface Key {
        /** Negative if this key belongs before the item. */
        int compareToStored(long item);
    }

    StreamIndex(Allocator allocator, int itemBytes) {
        this.allocator = allocator;
        this.itemBytes = itemBytes;
    }

    static long size(long index) {
        return Memory.getLong(index + SIZE);
    }

    static long allocatedBytes(long index) {
        return Memory.getLong(index + ALLOCATED);
    }

    static int leafCount(long index) {
        return size(index) == 0 ? 0 : count(directory(index));
    }

    static long first(long index) {
        return size(index) == 0 ? END : position(0, 0);
    }

    static long last(long index) {
        return previous(index, END);
    }

    static long next(long index, long position) {
        int leaf = leafOf(position);
        if ((int) position + 1 < count(leaf(index, leaf))) {
            return position + 1;
        }
        return leaf + 1 < leafCount(index) ? position(leaf + 1, 0) : END;
    }

    /** The position before {@link #END} is the last. */
    static long previous(long index, long position) {
        if ((int) position > 0) {
            return position - 1;
        }
        int leaf = (position == END ? leafCount(index) : leafOf(position)) - 1;
        return leaf < 0 ? END : position(leaf, count(leaf(index, leaf)) - 1);
    }

    /** Numbers the places that items can have, for a walk that outlasts changes. A free one gives {@link #END}. */
    static long positionOfSlot(long index, long slot) {
        int leaf = (int) (slot / LEAF_ITEMS);
        int at = (int) (slot % LEAF_ITEMS);
        return hasSlot(index, slot) && at < count(leaf(index, leaf)) ? position(leaf, at) : END;
    }

    static boolean hasSlot(long index, long slot) {
        return slot / LEAF_ITEMS < leafCount(index);
    }

    /** Passes the directory and one leaf, if it exists, to the allocator to move. Returns whether more follow. */
    boolean relocateLeaf(long index, int leaf) {
        if (leaf < leafCount(index)) {
            allocator.relocateAt(index + DIRECTORY, runBytes(directory(index), Long.BYTES));
            allocator.relocateAt(leafSlot(index, leaf), runBytes(leaf(index, leaf), itemBytes));
        }
        return leaf + 1 < leafCount(index);
    }

    long item(long index, long position) {
        return slot(leaf(index, leafOf(position)), (int) position, itemBytes);
    }

    /** The position of the first item that is not before the key. */
    long ceiling(long index, Key key) {
        int high = leafCount(index) - 1;
        if (high < 0 || key.compareToStored(lastItem(index, high)) > 0) {
            return END;
        }
        int low = 0;
        // The first probe is the first leaf, since the oldest items are asked for most.
        for (int middle = 0; low < high; middle = (low + high) >>> 1) {
            if (key.compareToStored(lastItem(index, middle)) > 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return position(low, ceilingInLeaf(leaf(index, low), key));
    }

    long find(long index, Key key) {
        long position = ceiling(index, key);
        return holds(index, position, key) ? position : END;
    }

    boolean holds(long index, long position, Key key) {
        return position != END && key.compareToStored(item(index, position)) == 0;
    }

    /** The run will hear of each change to the index. */
    void hold(long index, HeldRun run) {
        held.put(index, run);
    }

    void release(long index, HeldRun run) {
        held.remove(index, run);
    }

    boolean isHeld(long index) {
        return !held.isEmpty() && held.containsKey(index);
    }

    /** Call it before changing an item, or what the item points to. */
    void beforeChange(long index, long position) {
        HeldRun run = held.isEmpty() ? null : held.get(index);
        if (run != null) {
            run.keep(position);
        }
    }

    /** Makes room for an item before a position, and returns it. */
    long insert(long index, long position) {
        beforeSplice(index, position, 0);
        int leaves = leafCount(index);
        if (leaves == 0) {
            Memory.putLong(index + DIRECTORY, createRun(index, 1, Long.BYTES));
            addLeaf(index, 0, 1);
        }
        Memory.putLong(index + SIZE, size(index) + 1);
        int leaf = position == END ? Math.max(0, leaves - 1) : leafOf(position);
        int at = position == END ? count(leaf(index, leaf)) : (int) position;
        if (count(leaf(index, leaf)) == LEAF_ITEMS) {
            int kept = at == LEAF_ITEMS ? LEAF_ITEMS : LEAF_ITEMS / 2;
            split(index, leaf, kept);
            if (at >= kept) {
                leaf++;
                at -= kept;
            }
        }
        return open(index, leafSlot(index, leaf), at, itemBytes);
    }

    void remove(long index, long position) {
        beforeSplice(index, position, 1);
        Memory.putLong(index + SIZE, size(index) - 1);
        if (close(index, leafSlot(index, leafOf(position)), (int) position, itemBytes)) {
            close(index, index + DIRECTORY, leafOf(position), Long.BYTES);
        }
    }

    /** Removes a few of the last items, which must own nothing, from an index that is not empty. */
    void dropLastLeaf(long index) {
        int leaf = leafCount(index) - 1;
        beforeSplice(index, position(leaf, 0), count(leaf(index, leaf)));
        Memory.putLong(index + SIZE, size(index) - count(leaf(index, leaf)));
        freeRun(index, leaf(index, leaf), itemBytes);
        close(index, index + DIRECTORY, leaf, Long.BYTES);
    }

    /** Some items of one leaf are about to go, or none, and the one before them will have a new successor. */
    private void beforeSplice(long index, long position, int removed) {
        if (isHeld(index)) {
            beforeChange(index, previous(index, position));
            for (int i = 0; i < removed; i++) {
                beforeChange(index, position + i);
            }
        }
    }

    private int ceilingInLeaf(long leaf, Key key) {
        long items = slot(leaf, 0, itemBytes);
        int low = 0;
        int high = count(leaf) - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (key.compareToStored(items + (long) middle * itemBytes) > 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void split(long index, int leaf, int kept) {
        long left = leaf(index, leaf);
        long right = addLeaf(index, leaf + 1, LEAF_ITEMS);
        Memory.copy(slot(left, kept, itemBytes), right + SLOTS, (long) (LEAF_ITEMS - kept) * itemBytes);
        Memory.putInt(left + COUNT, kept);
        Memory.putInt(right + COUNT, LEAF_ITEMS - kept);
    }

    private long addLeaf(long index, int at, int capacity) {
        long leaf = createRun(index, capacity, itemBytes);
        Memory.putLong(open(index, index + DIRECTORY, at, Long.BYTES), leaf);
        return leaf;
    }

    /** Opens a slot in the run whose address stands at {@code holder}. */
    private long open(long index, long holder, int at, int width) {
        long run = Memory.getLong(holder);
        int count = count(run);
        int start = Memory.getInt(run + START);
        int capacity = Memory.getInt(run + CAPACITY);
        if (start > 0 && (at < count / 2 || start + count == capacity) && at < count) {
            Memory.copy(slot(run, 0, width), slot(run, -1, width), (long) at * width);
            Memory.putInt(run + START, start - 1);
        } else {
            if (start + count == capacity) {
                boolean isDirectory = holder == index + DIRECTORY;
                run = resize(index, holder, isDirectory ? 2 * count : Math.min(2 * count, LEAF_ITEMS), width);
            }
            if (at < count) {
                Memory.copy(slot(run, at, width), slot(run, at + 1, width), (long) (count - at) * width);
            }
        }
        Memory.putInt(run + COUNT, count + 1);
        return slot(run, at, width);
    }

    /** Closes a slot in the run whose address stands at {@code holder}. Returns true if that freed the run. */
    private boolean close(long index, long holder, int at, int width) {
        long run = Memory.getLong(holder);
        int count = count(run) - 1;
        if (count == 0) {
            freeRun(index, run, width);
            return true;
        }
        if (at <= count / 2) {
            if (at > 0) {
                Memory.copy(slot(run, 0, width), slot(run, 1, width), (long) at * width);
            }
            Memory.putInt(run + START, Memory.getInt(run + START) + 1);
        } else {
            Memory.copy(slot(run, at + 1, width), slot(run, at, width), (long) (count - at) * width);
        }
        Memory.putInt(run + COUNT, count);
        int capacity = Memory.getInt(run + CAPACITY);
        if (capacity > SMALL_LEAF_ITEMS && count <= capacity / 8) {
            resize(index, holder, 2 * count, width);
        }
        return false;
    }

    private long resize(long index, long holder, int capacity, int width) {
        long old = Memory.getLong(holder);
        long run = createRun(index, capacity, width);
        Memory.copy(slot(old, 0, width), run + SLOTS, (long) count(old) * width);
        Memory.putInt(run + COUNT, count(old));
        freeRun(index, old, width);
        Memory.putLong(holder, run);
        return run;
    }

    private long createRun(long index, int capacity, int width) {
        long bytes = SLOTS + (long) capacity * width;
        Memory.putLong(index + ALLOCATED, allocatedBytes(index) + Allocator.rounded(bytes));
        long run = allocator.allocate(bytes);
        Memory.putInt(run + START, 0);
        Memory.putInt(run + COUNT, 0);
        Memory.putInt(run + CAPACITY, capacity);
        return run;
    }

    private void freeRun(long index, long run, int width) {
        long bytes = runBytes(run, width);
        Memory.putLong(index + ALLOCATED, allocatedBytes(index) - Allocator.rounded(bytes));
        allocator.free(run, bytes);
    }

    private static long runBytes(long run, int width) {
        return SLOTS + (long) Memory.getInt(run + CAPACITY) * width;
    }

    private long lastItem(long index, int leaf) {
        long run = leaf(index, leaf);
        return slot(run, count(run) - 1, itemBytes);
    }

    private static long directory(long index) {
        return Memory.getLong(index + DIRECTORY);
    }

    private static long leafSlot(long index, int leaf) {
        return slot(directory(index), leaf, Long.BYTES);
    }

    private static long leaf(long index, int leaf) {
        return Memory.getLong(leafSlot(index, leaf));
    }

    private static int count(long run) {
        return Memory.getInt(run + COUNT);
    }

    private static long slot(long run, int at, int width) {
        return run + SLOTS + (long) (Memory.getInt(run + START) + at) * width;
    }

    private static long position(int leaf, int at) {
        return (long) leaf << Integer.SIZE | at;
    }

    private static int leafOf(long position) {
        return (int) (position >>> Integer.SIZE);
    }
}
