package io.redisha.engine.bytes;

/** Room for one short-lived {@link Slice}: each call overwrites what the last one returned. */
public final class Scratch {
    private final byte[] array = new byte[256];
    private final Slice slice = new Slice();

    /** Copies bytes to the heap. Only a long string allocates. */
    public Slice copyOf(Bytes bytes) {
        int length = bytes.length();
        byte[] target = length <= array.length ? array : new byte[length];
        bytes.copyTo(0, target, 0, length);
        return slice.set(target, 0, length);
    }

    public Slice real(double value) {
        return slice.set(array, 0, Doubles.write(value, array, 0));
    }

    public Slice decimal(long value) {
        return slice.set(array, 0, Longs.write(value, array, 0));
    }
}
