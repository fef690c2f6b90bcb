package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A movable view of stored bytes. It is valid until the value that holds them changes. */
public final class Span implements Bytes {
    private long address;
    private int length;

    Span set(long address, int length) {
        this.address = address;
        this.length = length;
        return this;
    }

    long address() {
        return address;
    }

    /** Narrows this view to a part of itself. */
    public Span narrow(int from, int count) {
        return set(address + Objects.checkFromIndexSize(from, count, length), count);
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public void copyTo(int from, byte[] target, int targetOffset, int count) {
        Memory.read(address + Objects.checkFromIndexSize(from, count, length), target, targetOffset, count);
    }

    @Override
    public void copyTo(int from, ByteBuffer target) {
        Memory.read(address + Objects.checkFromIndexSize(from, target.remaining(), length), target);
    }

    public boolean contentEquals(Slice slice) {
        return length == slice.length() && Memory.matches(address, slice);
    }
}
