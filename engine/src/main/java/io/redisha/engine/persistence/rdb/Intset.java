package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;

/** {@code width (4 bytes) | count (4) | ascending integers of that width}. */
final class Intset extends Packed {
    private int width;
    private boolean atFirst;
    private long previous;

    Intset() {
        super("intset");
    }

    @Override
    void readHeader(int totalBytes) {
        width = (int) readSigned(Integer.BYTES);
        check(width == Short.BYTES || width == Integer.BYTES || width == Long.BYTES, "its width is unknown");
        long count = readUnsigned(Integer.BYTES);
        check(count * width == remaining(), "its count of entries is wrong");
        atFirst = true;
    }

    @Override
    boolean hasNext() {
        return remaining() > 0;
    }

    @Override
    Slice readEntry(StringRoom room) {
        long value = readSigned(width);
        check(atFirst || value > previous, "its entries do not ascend");
        atFirst = false;
        previous = value;
        return room.decimal(value);
    }

    @Override
    void finish() {}
}
