package io.redisha.engine.bytes;

import static io.redisha.engine.bytes.LittleEndian.LONGS;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A movable view of part of an array. Equal by content; only a {@link #copy} is safe as a map key. */
public final class Slice implements Bytes, Comparable<Slice> {
    private static final byte[] NOTHING = {};
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private byte[] array = NOTHING;
    private int offset;
    private int length;

    public static Slice of(byte[] array) {
        return new Slice().set(array, 0, array.length);
    }

    public static Slice of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public Slice set(byte[] array, int offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
        return this;
    }

    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    @Override
    public int length() {
        return length;
    }

    public byte byteAt(int index) {
        return array[offset + index];
    }

    @Override
    public void copyTo(int from, byte[] target, int targetOffset, int count) {
        System.arraycopy(array, offset + from, target, targetOffset, count);
    }

    @Override
    public void copyTo(int from, ByteBuffer target) {
        target.put(target.position(), array, offset + from, target.remaining());
    }

    public Slice copy() {
        return of(toArray());
    }

    /** A new view of some of these bytes. */
    public Slice part(int from, int count) {
        return new Slice().set(array, offset + Objects.checkFromIndexSize(from, count, length), count);
    }

    public boolean startsWith(Slice prefix) {
        return prefix.length <= length
                && Arrays.equals(
                        array,
                        offset,
                        offset + prefix.length,
                        prefix.array,
                        prefix.offset,
                        prefix.offset + prefix.length);
    }

    /** Whether this is the given lower-case ASCII word, in any letter case. */
    public boolean is(String word) {
        if (word.length() != length) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if (Ascii.lowerCase(array[offset + i]) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The first eight bytes, lowest first and padded with zeros, with ASCII letters in lower case. */
    public long lowerCaseStart() {
        int count = Math.min(length, Long.BYTES);
        long word = 0;
        if (count > 0 && offset <= array.length - Long.BYTES) {
            word = (long) LONGS.get(array, offset) & -1L >>> (Long.SIZE - Byte.SIZE * count);
        } else {
            for (int i = 0; i < count; i++) {
                word |= (array[offset + i] & 0xffL) << (Byte.SIZE * i);
            }
        }
        // Each sum sets a byte's high bit if the byte has reached that letter.
        long ascii = word & 0x7f * EACH_BYTE;
        long capitals = (ascii + (0x80 - 'A') * EACH_BYTE) & ~(ascii + (0x7f - 'Z') * EACH_BYTE) & ~word;
        return word | (capitals & EACH_BYTE << 7) >>> 2;
    }

    @Override
    public int compareTo(Slice other) {
        return Arrays.compareUnsigned(
                array, offset, offset + length, other.array, other.offset, other.offset + other.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Slice slice && length == slice.length && compareTo(slice) == 0;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        int at = offset;
        // Four at a time, so that each does not wait for the multiplication before it.
        for (; at <= offset + length - 4; at += 4) {
            hash = 31 * 31 * 31 * 31 * hash
                    + (((array[at] * 31 + array[at + 1]) * 31 + array[at + 2]) * 31 + array[at + 3]);
        }
        for (; at < offset + length; at++) {
            hash = 31 * hash + array[at];
        }
        return hash;
    }

    @Override
    public String toString() {
        return new String(array, offset, length, UTF_8);
    }
}
