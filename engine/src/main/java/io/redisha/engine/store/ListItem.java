package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;

/**
 * One element in a {@link ListBlock}. Its length stands on both sides, so a block can be read in either direction. A
 * long element has an allocation of its own, which keeps blocks small.
 *
 * <pre>length (1) | bytes | length (1)      or      255 | address (8) | length (4) | 255</pre>
 */
final class ListItem {
    private static final int EXTERNAL = 255;
    private static final int EXTERNAL_ADDRESS = 1;
    private static final int EXTERNAL_LENGTH = 9;
    private static final int EXTERNAL_SIZE = 14;

    static final int MAX_SIZE = EXTERNAL + 1;

    private ListItem() {}

    static int sizeFor(Bytes element) {
        return sizeOf(Math.min(element.length(), EXTERNAL));
    }

    static int size(long item) {
        return sizeOf(marker(item));
    }

    static long next(long item) {
        return item + size(item);
    }

    /** The item that ends at an address. */
    static long before(long address) {
        return address - sizeOf(marker(address - 1));
    }

    /** A long element's own allocation, or 0. Taking it before the item is added leaves a list whole if it fails. */
    static long allocateExternal(Allocator allocator, Bytes element) {
        return isShort(element) ? 0 : allocator.allocate(element.length());
    }

    /** @param external from {@link #allocateExternal} */
    static void write(long item, Bytes element, long external) {
        int marker = Math.min(element.length(), EXTERNAL);
        long bytes = item + 1;
        if (marker == EXTERNAL) {
            bytes = external;
            Memory.putLong(item + EXTERNAL_ADDRESS, bytes);
            Memory.putInt(item + EXTERNAL_LENGTH, element.length());
        }
        Memory.write(bytes, element);
        Memory.putByte(item, (byte) marker);
        Memory.putByte(item + sizeOf(marker) - 1, (byte) marker);
    }

    /** Whether the element goes in the item itself. */
    static boolean isShort(Bytes element) {
        return element.length() < EXTERNAL;
    }

    /** Writes the item of a short element to an array, and returns where it ends. */
    static int draft(Slice element, byte[] target, int at) {
        int length = element.length();
        target[at] = (byte) length;
        element.copyTo(0, target, at + 1, length);
        target[at + 1 + length] = (byte) length;
        return at + sizeOf(length);
    }

    static Span view(long item, Span view) {
        return view.set(address(item), length(item));
    }

    static boolean matches(long item, Slice element) {
        return length(item) == element.length() && Memory.matches(address(item), element);
    }

    /** Frees what the item holds outside its block. */
    static void release(Allocator allocator, long item) {
        if (marker(item) == EXTERNAL) {
            allocator.free(address(item), length(item));
        }
    }

    static void relocate(Allocator allocator, long item) {
        if (marker(item) == EXTERNAL) {
            allocator.relocateAt(item + EXTERNAL_ADDRESS, length(item));
        }
    }

    /** What the item takes outside its block. */
    static long externalBytes(long item) {
        return marker(item) == EXTERNAL ? Allocator.rounded(length(item)) : 0;
    }

    private static long address(long item) {
        return marker(item) == EXTERNAL ? Memory.getLong(item + EXTERNAL_ADDRESS) : item + 1;
    }

    private static int length(long item) {
        int marker = marker(item);
        return marker == EXTERNAL ? Memory.getInt(item + EXTERNAL_LENGTH) : marker;
    }

    private static int marker(long address) {
        return Byte.toUnsignedInt(Memory.getByte(address));
    }

    private static int sizeOf(int marker) {
        return marker == EXTERNAL ? EXTERNAL_SIZE : marker + 2;
    }
}
