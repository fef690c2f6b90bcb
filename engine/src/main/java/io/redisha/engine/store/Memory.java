package io.redisha.engine.store;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.LittleEndian;
import io.redisha.engine.bytes.Slice;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Reads and writes at raw addresses, little-endian. With {@code -Dredisha.checkMemory=true}, as in the tests, every
 * access must lie inside one live allocation.
 */
final class Memory {
    private static final boolean CHECKED = Boolean.getBoolean("redisha.checkMemory");

    private static final int AHEAD_BYTES = 55;
    private static final int SMALLEST_PAGE_BYTES = 4096;

    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final VarHandle BYTE = JAVA_BYTE.varHandle();
    private static final VarHandle SHORT = littleEndian(ValueLayout.JAVA_SHORT_UNALIGNED);
    private static final VarHandle INT = littleEndian(ValueLayout.JAVA_INT_UNALIGNED);
    private static final VarHandle LONG = littleEndian(ValueLayout.JAVA_LONG_UNALIGNED);

    /** The size of each live allocation by its address. Filled only when {@link #CHECKED}. */
    private static final NavigableMap<Long, Long> LIVE = new ConcurrentSkipListMap<>();

    private Memory() {}

    private static VarHandle littleEndian(ValueLayout layout) {
        return layout.withOrder(ByteOrder.LITTLE_ENDIAN).varHandle();
    }

    static byte getByte(long address) {
        return (byte) BYTE.get(ALL, check(address, Byte.BYTES));
    }

    static void putByte(long address, byte value) {
        BYTE.set(ALL, check(address, Byte.BYTES), value);
    }

    static short getShort(long address) {
        return (short) SHORT.get(ALL, check(address, Short.BYTES));
    }

    static void putShort(long address, short value) {
        SHORT.set(ALL, check(address, Short.BYTES), value);
    }

    static int getInt(long address) {
        return (int) INT.get(ALL, check(address, Integer.BYTES));
    }

    static void putInt(long address, int value) {
        INT.set(ALL, check(address, Integer.BYTES), value);
    }

    static long getLong(long address) {
        return (long) LONG.get(ALL, check(address, Long.BYTES));
    }

    static void putLong(long address, long value) {
        LONG.set(ALL, check(address, Long.BYTES), value);
    }

    /**
     * Caches what follows a live address. The byte may be another block's, but is in the same page, so it is mapped.
     */
    static byte loadAhead(long address) {
        return (byte) BYTE.get(ALL, Math.min(check(address, 1) + AHEAD_BYTES, address | (SMALLEST_PAGE_BYTES - 1)));
    }

    static long getLong(byte[] array, int offset) {
        return (long) LittleEndian.LONGS.get(array, offset);
    }

    static void putLong(byte[] array, int offset, long value) {
        LittleEndian.LONGS.set(array, offset, value);
    }

    static int getInt(byte[] array, int offset) {
        return (int) LittleEndian.INTS.get(array, offset);
    }

    /** The ranges may overlap. */
    static void copy(long from, long to, long count) {
        MemorySegment.copy(ALL, check(from, count), ALL, check(to, count), count);
    }

    static void read(long address, byte[] target, int offset, int count) {
        if (isFewWords(count)) {
            int last = count - Long.BYTES;
            int second = Math.min(Long.BYTES, last);
            LittleEndian.LONGS.set(target, offset, getLong(address));
            LittleEndian.LONGS.set(target, offset + second, getLong(address + second));
            LittleEndian.LONGS.set(target, offset + last - second, getLong(address + last - second));
            LittleEndian.LONGS.set(target, offset + last, getLong(address + last));
        } else {
            MemorySegment.copy(ALL, JAVA_BYTE, check(address, count), target, offset, count);
        }
    }

    static void read(long address, ByteBuffer target) {
        int count = target.remaining();
        MemorySegment.copy(ALL, check(address, count), MemorySegment.ofBuffer(target), 0, count);
    }

    static void write(long address, Bytes bytes) {
        if (bytes instanceof Slice slice) {
            write(address, slice.array(), slice.offset(), slice.length());
        } else {
            copy(((Span) bytes).address(), address, bytes.length());
        }
    }

    static void write(long address, byte[] source, int offset, int count) {
        if (isFewWords(count)) {
            int last = count - Long.BYTES;
            int second = Math.min(Long.BYTES, last);
            putLong(address, getLong(source, offset));
            putLong(address + second, getLong(source, offset + second));
            putLong(address + last - second, getLong(source, offset + last - second));
            putLong(address + last, getLong(source, offset + last));
        } else {
            MemorySegment.copy(source, offset, ALL, JAVA_BYTE, check(address, count), count);
        }
    }

    /** Whether four words, which may overlap, cover so many bytes. Moving those costs less than calling a copy. */
    private static boolean isFewWords(int count) {
        return count >= Long.BYTES && count <= 4 * Long.BYTES;
    }

    static void clear(long address, long count) {
        ALL.asSlice(check(address, count), count).fill((byte) 0);
    }

    /** Whether the slice's bytes stand at the address. */
    static boolean matches(long address, Slice slice) {
        byte[] array = slice.array();
        int offset = slice.offset();
        int lastWord = slice.length() - Long.BYTES;
        if (lastWord < 0) {
            return compare(address, slice.length(), slice) == 0;
        }
        for (int i = 0; i < lastWord; i += Long.BYTES) {
            if (getLong(address + i) != getLong(array, offset + i)) {
                return false;
            }
        }
        return getLong(address + lastWord) == getLong(array, offset + lastWord);
    }

    /** Orders the bytes at the address and the slice as unsigned strings. */
    static int compare(long address, int length, Slice slice) {
        int common = Math.min(length, slice.length());
        int i = 0;
        while (i + Long.BYTES <= common && getLong(address + i) == getLong(slice.array(), slice.offset() + i)) {
            i += Long.BYTES;
        }
        for (; i < common; i++) {
            int difference = Byte.compareUnsigned(getByte(address + i), slice.byteAt(i));
            if (difference != 0) {
                return difference;
            }
        }
        return length - slice.length();
    }

    static void markLive(long address, long size) {
        if (CHECKED) {
            LIVE.put(address, size);
        }
    }

    static void markDead(long address, long size) {
        if (CHECKED && !LIVE.remove(address, size)) {
            throw new AssertionError("no allocation of " + size + " bytes at " + Long.toHexString(address));
        }
    }

    /** Forgets every allocation in a range that goes back to the system. */
    static void markAllDead(long address, long size) {
        if (CHECKED) {
            LIVE.subMap(address, address + size).clear();
        }
    }

    private static long check(long address, long count) {
        if (CHECKED && count != 0) {
            Map.Entry<Long, Long> block = LIVE.floorEntry(address);
            if (block == null || count < 0 || address + count > block.getKey() + block.getValue()) {
                throw new AssertionError("stray access of " + count + " bytes at " + Long.toHexString(address));
            }
        }
        return address;
    }
}
