package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;

/**
 * A few short strings in one block with no spare room: the form of small hashes, sets and sorted sets.
 *
 * <pre>size in bytes (2) | number of items (2) | length (1) | bytes | length (1) | bytes ...</pre>
 *
 * An item is named by its offset, which stays the same when the block moves. Methods that can move the block return
 * its new address, and must not be given a view of that block.
 */
final class Packed {
    /** A collection stays packed up to this many entries, as in Redis. An entry may be two items. */
    static final int MAX_ENTRIES = 128;

    /** A collection stays packed while no string is longer, as in Redis. */
    static final int MAX_ITEM_BYTES = 64;

    static final int NOT_FOUND = 0;

    /** The offset of the first item. */
    static final int FIRST = 4;

    private static final int SIZE = 0;
    private static final int COUNT = 2;

    private final Allocator allocator;

    Packed(Allocator allocator) {
        this.allocator = allocator;
    }

    long create() {
        long block = allocator.allocate(FIRST);
        setHeader(block, FIRST, 0);
        return block;
    }

    long copy(long block) {
        long copy = allocator.allocate(end(block));
        Memory.copy(block, copy, end(block));
        return copy;
    }

    void free(long block) {
        allocator.free(block, end(block));
    }

    long relocate(long block) {
        return allocator.relocate(block, end(block));
    }

    static long bytes(long block) {
        return Allocator.rounded(end(block));
    }

    /** The number of items. */
    static int count(long block) {
        return Memory.getShort(block + COUNT);
    }

    /** The offset after the last item. */
    static int end(long block) {
        return Memory.getShort(block + SIZE);
    }

    static int length(long block, int item) {
        return Memory.getByte(block + item);
    }

    /** The address of an item's bytes. */
    static long address(long block, int item) {
        return block + item + 1;
    }

    static Span view(long block, int item, Span view) {
        return view.set(address(block, item), length(block, item));
    }

    static int next(long block, int item) {
        return item + 1 + length(block, item);
    }

    static int skip(long block, int item, int count) {
        int at = item;
        for (int i = 0; i < count; i++) {
            at = next(block, at);
        }
        return at;
    }

    /** The first item of the entry that starts with this string, or {@link #NOT_FOUND}. */
    static int find(long block, Slice text, int itemsPerEntry) {
        int length = text.length();
        // Names in one collection often share their length and their start, but seldom their last byte too.
        byte last = length == 0 ? 0 : text.byteAt(length - 1);
        int end = end(block);
        for (int item = FIRST; item < end; item = skip(block, item, itemsPerEntry)) {
            if (length(block, item) == length
                    && Memory.getByte(block + item + length) == last
                    && Memory.matches(address(block, item), text)) {
                return item;
            }
        }
        return NOT_FOUND;
    }

    /** Inserts an item before the one at an offset, or at the {@link #end}. */
    long insert(long block, int at, Bytes text) {
        long moved = splice(block, at, at, 1 + text.length(), 1);
        write(moved, at, text);
        return moved;
    }

    long insert(long block, int at, Bytes first, Bytes second) {
        long moved = splice(block, at, at, 2 + first.length() + second.length(), 2);
        write(moved, write(moved, at, first), second);
        return moved;
    }

    /** Gives an empty block all of its items, each with its length in front. */
    long fill(long block, Slice items, int count) {
        long moved = splice(block, FIRST, FIRST, items.length(), count);
        Memory.write(moved + FIRST, items);
        return moved;
    }

    long replace(long block, int item, Bytes text) {
        long moved = splice(block, item, next(block, item), 1 + text.length(), 0);
        write(moved, item, text);
        return moved;
    }

    long remove(long block, int item, int count) {
        return splice(block, item, skip(block, item, count), 0, -count);
    }

    /** Replaces the bytes between two offsets with a gap of another size. */
    private long splice(long block, int from, int to, int gap, int countChange) {
        int size = end(block);
        int newSize = size - (to - from) + gap;
        int count = count(block) + countChange;
        long moved = newSize > size ? allocator.reallocate(block, size, newSize) : block;
        if (newSize != size && to < size) {
            Memory.copy(moved + to, moved + from + gap, size - to);
        }
        if (newSize < size) {
            moved = allocator.reallocate(block, size, newSize);
        }
        setHeader(moved, newSize, count);
        return moved;
    }

    private static int write(long block, int at, Bytes text) {
        Memory.putByte(block + at, (byte) text.length());
        Memory.write(address(block, at), text);
        return at + 1 + text.length();
    }

    private static void setHeader(long block, int size, int count) {
        Memory.putShort(block + SIZE, (short) size);
        Memory.putShort(block + COUNT, (short) count);
    }
}
