package io.redisha.engine.bytes;

import java.nio.ByteBuffer;

/** A byte string on or off the heap. Most are reused views, so copy one to keep it. */
public interface Bytes {
    int length();

    void copyTo(int from, byte[] target, int targetOffset, int count);

    /** Fills what remains of the buffer, and leaves its position alone. */
    void copyTo(int from, ByteBuffer target);

    default byte[] toArray() {
        byte[] array = new byte[length()];
        copyTo(0, array, 0, array.length);
        return array;
    }
}
