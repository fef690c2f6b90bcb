package io.redisha.engine.server;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import java.util.Arrays;

/** Reused room to put part of a push together in. */
final class PushBuffer implements ByteSink {
    private static final int KEPT_BYTES = 1024;

    final RespWriter writer = new RespWriter(this);

    private final Slice slice = new Slice();
    private byte[] array = new byte[KEPT_BYTES];
    private int length;

    @Override
    public void write(byte[] bytes, int offset, int count) {
        if (count > array.length - length) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(length, count), 2 * array.length));
        }
        System.arraycopy(bytes, offset, array, length, count);
        length += count;
    }

    /** Empties the buffer. What it held stays valid until the next write. */
    Slice take() {
        writer.drain();
        slice.set(array, 0, length);
        length = 0;
        if (array.length > KEPT_BYTES) {
            array = new byte[KEPT_BYTES];
        }
        return slice;
    }
}
