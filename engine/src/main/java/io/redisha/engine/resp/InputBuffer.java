package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Bytes that have arrived and are not used yet. It grows with what arrives, never with what is announced. */
public final class InputBuffer {
    private static final byte[] NOTHING = {};
    private static final int SMALLEST_BYTES = 512;
    private static final int KEPT_BYTES = 1024 * 1024;

    private final @Nullable SpareArrays spares;
    private byte[] array = NOTHING;
    /** The array from before it outgrew {@link #KEPT_BYTES}, if that is small enough to go back to. */
    private byte[] former = NOTHING;

    private int start;
    private int end;
    private long awaitedBytes;

    public InputBuffer() {
        this(null);
    }

    public InputBuffer(@Nullable SpareArrays spares) {
        this.spares = spares;
    }

    public void append(ByteBuf data) {
        int count = data.readableBytes();
        if (count > array.length - end) {
            makeRoom(count);
        }
        data.readBytes(array, end, count);
        end += count;
        awaitedBytes = 0;
    }

    private void makeRoom(int count) {
        int size = size();
        byte[] target = array;
        // Moving only when that frees half of the array keeps the copying linear.
        if (size > array.length / 2 || count > array.length - size) {
            target = largerArray(size, count);
        }
        System.arraycopy(array, start, target, 0, size);
        if (target.length > KEPT_BYTES && array.length <= KEPT_BYTES / 8) {
            former = array;
        }
        array = target;
        start = 0;
        end = size;
    }

    private byte[] largerArray(int size, int count) {
        long needed = (long) size + Math.max(count, awaitedBytes);
        byte[] spare = spares != null && needed > array.length ? spares.take(needed) : null;
        long wanted = Math.max(SMALLEST_BYTES, size * 3L / 2 + count);
        return spare != null ? spare : new byte[(int) Math.min(wanted, Integer.MAX_VALUE - 16)];
    }

    /** Notes how many more bytes have been announced, which only decides whether a spare array suits. */
    void await(long bytes) {
        awaitedBytes = bytes;
    }

    /** Drops bytes from the front. They stay readable until the next append to a buffer with the same spares. */
    public void consume(int count) {
        start += count;
        if (start == end) {
            start = 0;
            end = 0;
            if (array.length > KEPT_BYTES) {
                if (spares != null) {
                    spares.give(array);
                }
                array = former;
                former = NOTHING;
            }
        }
    }

    /** Gives the array up if it holds nothing, so that an idle connection costs little. */
    public void trim() {
        if (end == 0) {
            array = NOTHING;
        }
    }

    /** Takes the next line without its ending, or returns null if it has not all arrived. */
    public @Nullable String takeLine() {
        int newline = indexOf((byte) '\n', start);
        if (newline < 0) {
            return null;
        }
        int lineEnd = newline > start && array[newline - 1] == '\r' ? newline - 1 : newline;
        String line = new String(array, start, lineEnd - start, UTF_8);
        consume(newline + 1 - start);
        return line;
    }

    int indexOf(byte wanted, int from) {
        for (int i = from; i < end; i++) {
            if (array[i] == wanted) {
                return i;
            }
        }
        return -1;
    }

    public byte[] array() {
        return array;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    public int size() {
        return end - start;
    }

    public int capacity() {
        return array.length;
    }
}
