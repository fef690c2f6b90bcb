package io.redisha.engine.script;

import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Longs;
import java.util.Arrays;

/** Bytes on their way into or out of Lua. Like Lua's memory, they may not pass the limit. */
final class Buffer {
    private static final int USUAL_BYTES = 1024;
    private static final int KEPT_BYTES = 256 * 1024;

    private final LuaHeap heap;
    private byte[] array = new byte[USUAL_BYTES];
    private int size;

    Buffer(LuaHeap heap) {
        this.heap = heap;
    }

    /** Valid until more is added. */
    byte[] array() {
        return array;
    }

    int size() {
        return size;
    }

    Buffer clear() {
        size = 0;
        if (array.length > KEPT_BYTES) {
            array = new byte[USUAL_BYTES];
        }
        return this;
    }

    void truncate(int size) {
        this.size = size;
    }

    /** Makes room for bytes that the caller writes, and returns where they go. */
    int extend(int count) {
        reserve(count);
        size += count;
        return size - count;
    }

    private void reserve(int count) {
        if (count > array.length - size) {
            long needed = (long) size + count;
            if (needed > heap.limitBytes()) {
                throw LuaError.NO_MEMORY;
            }
            try {
                array = Arrays.copyOf(array, (int) Math.min(heap.limitBytes(), Math.max(needed + 64, 2L * size)));
            } catch (OutOfMemoryError e) {
                throw LuaError.NO_HEAP;
            }
        }
    }

    Buffer add(int value) {
        reserve(1);
        array[size++] = (byte) value;
        return this;
    }

    Buffer add(byte[] bytes, int offset, int length) {
        int at = extend(length);
        System.arraycopy(bytes, offset, array, at, length);
        return this;
    }

    Buffer addAscii(String text) {
        reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            array[size++] = (byte) text.charAt(i);
        }
        return this;
    }

    Buffer addDecimal(long value) {
        reserve(Longs.MAX_LENGTH);
        size = Longs.write(value, array, size);
        return this;
    }

    /** In the form of Redis' replies. */
    Buffer addReal(double value) {
        if (Double.isNaN(value)) {
            return addAscii("nan");
        }
        reserve(Doubles.MAX_LENGTH);
        size = Doubles.write(value, array, size);
        return this;
    }

    /** Past eight bytes, the rest are zero. */
    Buffer addInteger(long value, int bytes, boolean bigEndian) {
        int at = extend(bytes);
        for (int i = 0; i < bytes; i++) {
            array[bigEndian ? at + bytes - 1 - i : at + i] = i < Long.BYTES ? (byte) (value >>> (8 * i)) : 0;
        }
        return this;
    }
}
