package io.redisha.engine.store;

/**
 * Distinct integers in ascending order, all as wide as the widest needs: the form of a small set of numbers.
 *
 * <pre>count (2) | bytes per integer (2) | integers</pre>
 *
 * Methods that can move the block return its new address.
 */
final class SortedIntegers {
    /** As in Redis. */
    static final int MAX_COUNT = 512;

    private static final int COUNT = 0;
    private static final int WIDTH = 2;
    private static final int HEADER_BYTES = 4;

    private final Allocator allocator;

    SortedIntegers(Allocator allocator) {
        this.allocator = allocator;
    }

    long create() {
        return allocate(0, Short.BYTES);
    }

    long copy(long block) {
        return copy(block, width(block));
    }

    void free(long block) {
        allocator.free(block, bytes(count(block), width(block)));
    }

    long relocate(long block) {
        return allocator.relocate(block, bytes(count(block), width(block)));
    }

    static long allocatedBytes(long block) {
        return Allocator.rounded(bytes(count(block), width(block)));
    }

    static int count(long block) {
        return Memory.getShort(block + COUNT);
    }

    static long get(long block, int index) {
        long address = address(block, index);
        return switch (width(block)) {
            case Short.BYTES -> Memory.getShort(address);
            case Integer.BYTES -> Memory.getInt(address);
            default -> Memory.getLong(address);
        };
    }

    /** The value's index or, if it is absent, the complement of the index that it would get. */
    static int search(long block, long value) {
        int low = 0;
        int high = count(block);
        while (low < high) {
            int middle = (low + high) >>> 1;
            long found = get(block, middle);
            if (found == value) {
                return middle;
            }
            if (found < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return ~low;
    }

    long insert(long block, int index, long value) {
        int count = count(block);
        int width = Math.max(width(block), widthOf(value));
        long wide = block;
        if (width > width(block)) {
            wide = copy(block, width);
            free(block);
        }
        long moved = allocator.reallocate(wide, bytes(count, width), bytes(count + 1, width));
        Memory.copy(address(moved, index), address(moved, index + 1), (long) (count - index) * width);
        Memory.putShort(moved + COUNT, (short) (count + 1));
        set(moved, index, value);
        return moved;
    }

    long remove(long block, int index) {
        int left = count(block) - 1;
        int width = width(block);
        Memory.copy(address(block, index + 1), address(block, index), (long) (left - index) * width);
        Memory.putShort(block + COUNT, (short) left);
        return allocator.reallocate(block, bytes(left + 1, width), bytes(left, width));
    }

    private long copy(long block, int width) {
        long copy = allocate(count(block), width);
        for (int i = 0; i < count(block); i++) {
            set(copy, i, get(block, i));
        }
        return copy;
    }

    private long allocate(int count, int width) {
        long block = allocator.allocate(bytes(count, width));
        Memory.putShort(block + COUNT, (short) count);
        Memory.putShort(block + WIDTH, (short) width);
        return block;
    }

    private static void set(long block, int index, long value) {
        long address = address(block, index);
        switch (width(block)) {
            case Short.BYTES -> Memory.putShort(address, (short) value);
            case Integer.BYTES -> Memory.putInt(address, (int) value);
            default -> Memory.putLong(address, value);
        }
    }

    private static int widthOf(long value) {
        if (value == (short) value) {
            return Short.BYTES;
        }
        return value == (int) value ? Integer.BYTES : Long.BYTES;
    }

    private static int width(long block) {
        return Memory.getShort(block + WIDTH);
    }

    private static long address(long block, int index) {
        return block + bytes(index, width(block));
    }

    private static long bytes(int count, int width) {
        return HEADER_BYTES + (long) count * width;
    }
}
