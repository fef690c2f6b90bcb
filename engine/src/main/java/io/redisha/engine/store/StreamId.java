package io.redisha.engine.store;

import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;
import java.nio.charset.StandardCharsets;

/** A reusable holder of an entry's ID: two unsigned numbers. */
public final class StreamId implements StreamIndex.Key {
    public static final int BYTES = 16;

    private final Slice text = new Slice();
    private byte[] digits = {};
    private long millis;
    private long sequence;

    public long millis() {
        return millis;
    }

    public long sequence() {
        return sequence;
    }

    public StreamId set(long millis, long sequence) {
        this.millis = millis;
        this.sequence = sequence;
        return this;
    }

    public StreamId set(StreamId other) {
        return set(other.millis, other.sequence);
    }

    public StreamId setLeast() {
        return set(0, 0);
    }

    public StreamId setGreatest() {
        return set(-1, -1);
    }

    public boolean isLeast() {
        return (millis | sequence) == 0;
    }

    public boolean isGreatest() {
        return (millis & sequence) == -1;
    }

    /** Returns false, and changes nothing, if there is no greater ID. */
    public boolean increment() {
        if (isGreatest()) {
            return false;
        }
        set(sequence == -1 ? millis + 1 : millis, sequence + 1);
        return true;
    }

    /** Returns false, and changes nothing, if there is no smaller ID. */
    public boolean decrement() {
        if (isLeast()) {
            return false;
        }
        set(sequence == 0 ? millis - 1 : millis, sequence - 1);
        return true;
    }

    public boolean isBefore(StreamId other) {
        return compare(other.millis, other.sequence) < 0;
    }

    public boolean isAfter(StreamId other) {
        return other.isBefore(this);
    }

    public boolean isSameAs(StreamId other) {
        return millis == other.millis && sequence == other.sequence;
    }

    /** As in {@code 1526919030474-55}, in a view that the next call reuses. */
    public Slice text() {
        if (digits.length == 0) {
            digits = new byte[2 * Longs.MAX_LENGTH + 1];
        }
        int dash = writeUnsigned(millis, 0);
        digits[dash] = '-';
        return text.set(digits, 0, writeUnsigned(sequence, dash + 1));
    }

    @Override
    public String toString() {
        return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);
    }

    StreamId load(long address) {
        return set(Memory.getLong(address), Memory.getLong(address + Long.BYTES));
    }

    void store(long address) {
        Memory.putLong(address, millis);
        Memory.putLong(address + Long.BYTES, sequence);
    }

    @Override
    public int compareToStored(long address) {
        return compare(Memory.getLong(address), Memory.getLong(address + Long.BYTES));
    }

    private int compare(long otherMillis, long otherSequence) {
        return millis != otherMillis
                ? Long.compareUnsigned(millis, otherMillis)
                : Long.compareUnsigned(sequence, otherSequence);
    }

    private int writeUnsigned(long value, int position) {
        if (value >= 0) {
            return Longs.write(value, digits, position);
        }
        byte[] large = Long.toUnsignedString(value).getBytes(StandardCharsets.US_ASCII);
        System.arraycopy(large, 0, digits, position, large.length);
        return position + large.length;
    }
}
