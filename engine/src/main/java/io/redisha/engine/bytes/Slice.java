package io.redisha.engine.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A movable view of part of an array. Equal by content; only a {@link #copy} is safe as a map key. */
public final class Slice implements Bytes, Comparable<Slice> {
    private static final byte[] NOTHING = {};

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

    public Slice copy() {
        return of(toArray());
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
            if (lowerCase(array[offset + i]) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    static int lowerCase(int ascii) {
        return ascii >= 'A' && ascii <= 'Z' ? ascii | 0x20 : ascii;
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
        for (int i = 0; i < length; i++) {
            hash = 31 * hash + array[offset + i];
        }
        return hash;
    }

    @Override
    public String toString() {
        return new String(array, offset, length, UTF_8);
    }
}
