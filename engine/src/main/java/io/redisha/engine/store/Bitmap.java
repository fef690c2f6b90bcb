package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A movable view of a stored string as bits, bit 0 being the high bit of the first byte. It is valid until the string
 * is replaced or lengthened. It can change the string only after {@link #edit}.
 */
public final class Bitmap {
    /** The size of the array that {@link #combine} works on. */
    public static final int CHUNK_BYTES = BitBlocks.COMBINED_BYTES;

    private static final int BLOCK_BYTES = 4 * Long.BYTES;

    private final Span view = new Span();
    private long address;
    private int length;
    private boolean editing;
    private @Nullable HeldString held;

    /** {@link Records#NONE} reads as an empty string. */
    public Bitmap open(long record) {
        length = record == Records.NONE ? 0 : Records.value(record, view).length();
        address = view.address();
        editing = false;
        held = null;
        return this;
    }

    /** As {@link #open}, for a record that was found for writing. */
    public Bitmap edit(Keyspace keyspace, long record) {
        open(record);
        editing = true;
        held = (HeldString) keyspace.holds().of(record);
        return this;
    }

    /** In bytes. */
    public int length() {
        return length;
    }

    /** The unsigned number in 1 to 64 bits. Those past the end are zeros. */
    public long get(long offset, int width) {
        long index = offset >>> 3;
        int skipped = (int) offset & 7;
        long bits = wordAt(index) << skipped;
        if (skipped + width > Long.SIZE) {
            bits |= byteAt(index + Long.BYTES) >>> (Byte.SIZE - skipped);
        }
        return bits >>> (Long.SIZE - width);
    }

    /** Unsigned, and zero past the end. */
    public int byteAt(long index) {
        return index >= 0 && index < length ? Memory.getByte(address + index) & 0xFF : 0;
    }

    /** Writes the low 1 to 64 bits of a number, inside the string. */
    public void set(long offset, int width, long value) {
        Objects.checkFromIndexSize(offset, width, (long) Byte.SIZE * length);
        beforeChange(offset >>> 3, (offset + width + 7) >>> 3);
        long at = offset;
        for (int left = width; left > 0; ) {
            int room = Byte.SIZE - ((int) at & 7);
            int count = Math.min(room, left);
            left -= count;
            int mask = ((1 << count) - 1) << (room - count);
            int bits = (int) (value >>> left) << (room - count);
            long target = address + (at >>> 3);
            Memory.putByte(target, (byte) ((Memory.getByte(target) & ~mask) | (bits & mask)));
            at += count;
        }
    }

    /** Four bytes, little-endian. */
    public int getInt(int index) {
        return Memory.getInt(address + Objects.checkFromIndexSize(index, Integer.BYTES, length));
    }

    public void setInt(int index, int value) {
        beforeChange(index, (long) index + Integer.BYTES);
        Memory.putInt(address + Objects.checkFromIndexSize(index, Integer.BYTES, length), value);
    }

    /** Copies bytes to the start of an array. Those past the end are zeros. */
    public void read(int index, byte[] target, int count) {
        int present = Math.clamp((long) length - index, 0, count);
        if (present > 0) {
            view.copyTo(index, target, 0, present);
        }
        Arrays.fill(target, present, count, (byte) 0);
    }

    /**
     * Combines up to a chunk of bytes with the start of an array, which takes the result. Those past the end are zeros.
     */
    public void combine(BitOperator operator, int index, byte[] chunk, int count) {
        if (index >= 0 && index <= length - CHUNK_BYTES) {
            BitBlocks.combine(operator, address + index, chunk);
            return;
        }
        for (int at = 0; at < count; at += Long.BYTES) {
            long word = Long.reverseBytes(wordAt((long) index + at));
            Memory.putLong(chunk, at, operator.apply(Memory.getLong(chunk, at), word));
        }
    }

    public void write(int index, Slice bytes) {
        beforeChange(index, (long) index + bytes.length());
        Memory.write(address + Objects.checkFromIndexSize(index, bytes.length(), length), bytes);
    }

    /** The number of ones between two bits of the string, both included. */
    public long count(long first, long last) {
        Objects.checkFromToIndex(first, last + 1, (long) Byte.SIZE * length);
        int from = (int) (first >>> 3);
        int to = (int) (last >>> 3) + 1;
        long ones = 0;
        int index = from;
        for (; index <= to - BitBlocks.COUNTED_BYTES; index += BitBlocks.COUNTED_BYTES) {
            ones += BitBlocks.countOnes(address + index);
        }
        for (; index <= to - Long.BYTES; index += Long.BYTES) {
            ones += Long.bitCount(Memory.getLong(address + index));
        }
        if (index < to) {
            ones += Long.bitCount(wordAt(index) >>> (Byte.SIZE * (index + Long.BYTES - to)));
        }
        int before = byteAt(from) >>> (Byte.SIZE - ((int) first & 7));
        int after = byteAt(to - 1) & (0x7F >>> ((int) last & 7));
        return ones - Integer.bitCount(before) - Integer.bitCount(after);
    }

    /** The first one, or zero, between two bits of the string, both included; -1 if there is none. */
    public long find(boolean one, long first, long last) {
        Objects.checkFromToIndex(first, last + 1, (long) Byte.SIZE * length);
        long others = one ? 0 : -1;
        int index = (int) (first >>> 3);
        int to = (int) (last >>> 3) + 1;
        long matches = (wordAt(index) ^ others) & (-1L >>> (first & 7));
        if (matches == 0) {
            index = skipBlocks(index + Long.BYTES, to, others) - Long.BYTES;
        }
        while (matches == 0 && index + Long.BYTES < to) {
            index += Long.BYTES;
            matches = wordAt(index) ^ others;
        }
        long position = (long) Byte.SIZE * index + Long.numberOfLeadingZeros(matches);
        return position <= last ? position : -1;
    }

    private void beforeChange(long from, long to) {
        if (!editing) {
            throw new IllegalStateException("the string was opened for reading");
        }
        if (held != null) {
            held.keep(from, to);
        }
    }

    private int skipBlocks(int from, int to, long word) {
        int index = from;
        for (; index <= to - BLOCK_BYTES; index += BLOCK_BYTES) {
            long at = address + index;
            long differences = (Memory.getLong(at) ^ word)
                    | (Memory.getLong(at + 8) ^ word)
                    | (Memory.getLong(at + 16) ^ word)
                    | (Memory.getLong(at + 24) ^ word);
            if (differences != 0) {
                break;
            }
        }
        return index;
    }

    /** Eight bytes with the first in the high bits, padded with zeros. */
    private long wordAt(long index) {
        if (index + Long.BYTES <= length) {
            return Long.reverseBytes(Memory.getLong(address + index));
        }
        long word = 0;
        for (int i = 0; index + i < length; i++) {
            word |= (long) byteAt(index + i) << (Long.SIZE - Byte.SIZE * (i + 1));
        }
        return word;
    }
}
