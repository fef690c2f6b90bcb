package io.redisha.engine.store;

import static io.redisha.engine.store.ListEnd.LEFT;

/**
 * The {@link ListBlock}s of one list, in a circular array. Each slot also has the position of its block's first
 * element. Positions rise from left to right from an arbitrary origin, so a change at either end renumbers nothing
 * else, and an index is found by binary search.
 *
 * <p>Methods that can move the ring return its new address.
 */
final class BlockRing {
    private static final int CAPACITY = 0;
    private static final int HEAD = 4;
    private static final int COUNT = 8;
    private static final int HEADER_BYTES = 16;

    // A slot.
    private static final int POSITION = 8;
    private static final long SLOT_BYTES = 16;

    private final Allocator allocator;

    BlockRing(Allocator allocator) {
        this.allocator = allocator;
    }

    long create() {
        return allocate(1, 0);
    }

    /** Frees the ring but not its blocks. */
    void free(long ring) {
        allocator.free(ring, bytes(ring));
    }

    long relocate(long ring) {
        return allocator.relocate(ring, bytes(ring));
    }

    static long bytes(long ring) {
        return HEADER_BYTES + capacity(ring) * SLOT_BYTES;
    }

    /** The number of blocks. */
    static int count(long ring) {
        return Memory.getInt(ring + COUNT);
    }

    static long elementCount(long ring) {
        return count(ring) == 0 ? 0 : positionAfter(slot(ring, count(ring) - 1)) - position(slot(ring, 0));
    }

    static long slot(long ring, int index) {
        return ring + HEADER_BYTES + ((Memory.getInt(ring + HEAD) + index) & (capacity(ring) - 1)) * SLOT_BYTES;
    }

    static long slot(long ring, ListEnd from, int distance) {
        return slot(ring, from == LEFT ? distance : count(ring) - 1 - distance);
    }

    static long block(long slot) {
        return Memory.getLong(slot);
    }

    static void setBlock(long slot, long block) {
        Memory.putLong(slot, block);
    }

    static long position(long slot) {
        return Memory.getLong(slot + POSITION);
    }

    static void setPosition(long slot, long position) {
        Memory.putLong(slot + POSITION, position);
    }

    static long positionOf(long ring, long elementIndex) {
        return position(slot(ring, 0)) + elementIndex;
    }

    /** The index of the block that holds a position. */
    static int search(long ring, long position) {
        int low = 0;
        int high = count(ring) - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (position(slot(ring, middle)) <= position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    long add(long ring, ListEnd end, long block) {
        long grown = count(ring) < capacity(ring) ? ring : resize(ring, 2 * capacity(ring));
        extend(grown, end, 1);
        place(grown, end, 0, block);
        return grown;
    }

    /** Adds a block to the left of the one at an index. It must be {@linkplain #repair repaired} from the left. */
    long insert(long ring, int index, long block) {
        long grown = add(ring, LEFT, block);
        for (int i = 0; i < index; i++) {
            setBlock(slot(grown, i), block(slot(grown, i + 1)));
        }
        setBlock(slot(grown, index), block);
        return grown;
    }

    /** Renumbers the first few blocks from one end after they have changed, and drops slots whose block is 0. */
    long repair(long ring, ListEnd from, int changedBlocks) {
        int vacant = changedBlocks;
        for (int distance = changedBlocks - 1; distance >= 0; distance--) {
            long block = block(slot(ring, from, distance));
            if (block != 0) {
                place(ring, from, --vacant, block);
            }
        }
        if (vacant == 0) {
            return ring;
        }
        extend(ring, from, -vacant);
        int enough = Math.max(1, 4 * Integer.highestOneBit(count(ring)));
        return enough < capacity(ring) ? resize(ring, enough) : ring;
    }

    /** Puts a block in a slot, numbered to meet its neighbour on the side away from the given end. */
    private static void place(long ring, ListEnd from, int distance, long block) {
        long slot = slot(ring, from, distance);
        setBlock(slot, block);
        if (distance == count(ring) - 1) {
            setPosition(slot, 0);
        } else {
            long inner = slot(ring, from, distance + 1);
            setPosition(slot, from == LEFT ? position(inner) - ListBlock.count(block) : positionAfter(inner));
        }
    }

    private static void extend(long ring, ListEnd end, int slots) {
        Memory.putInt(ring + COUNT, count(ring) + slots);
        if (end == LEFT) {
            Memory.putInt(ring + HEAD, (Memory.getInt(ring + HEAD) - slots) & (capacity(ring) - 1));
        }
    }

    private long resize(long ring, int capacity) {
        long resized = allocate(capacity, count(ring));
        for (int i = 0; i < count(ring); i++) {
            Memory.copy(slot(ring, i), slot(resized, i), SLOT_BYTES);
        }
        free(ring);
        return resized;
    }

    private long allocate(int capacity, int count) {
        long ring = allocator.allocate(HEADER_BYTES + capacity * SLOT_BYTES);
        Memory.putInt(ring + CAPACITY, capacity);
        Memory.putInt(ring + HEAD, 0);
        Memory.putInt(ring + COUNT, count);
        return ring;
    }

    private static long positionAfter(long slot) {
        return position(slot) + ListBlock.count(block(slot));
    }

    private static int capacity(long ring) {
        return Memory.getInt(ring + CAPACITY);
    }
}
