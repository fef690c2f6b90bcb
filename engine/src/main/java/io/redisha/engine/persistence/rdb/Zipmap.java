package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;

/**
 * A small hash before Redis 2.6: {@code count (1 byte) | pairs | 0xFF}. A pair is a length, a field, a length, a count
 * of spare bytes, a value, and those spare bytes.
 */
final class Zipmap extends Packed {
    /** As a count of pairs, it means that they were not counted. */
    private static final int LONG_LENGTH_FOLLOWS = 0xFE;

    private int declaredPairs;
    private boolean atValue;

    Zipmap() {
        super("zipmap");
    }

    @Override
    void readHeader(int totalBytes) {
        declaredPairs = readByte();
        atValue = false;
    }

    @Override
    Slice readEntry(StringRoom room) {
        int first = readByte();
        check(first <= LONG_LENGTH_FOLLOWS, "it ends too early");
        long length = first == LONG_LENGTH_FOLLOWS ? readUnsigned(Integer.BYTES) : first;
        int spare = atValue ? readByte() : 0;
        atValue = !atValue;
        Slice entry = readRaw(length, room);
        skip(spare);
        return entry;
    }

    @Override
    void finish() {
        checkEnd(declaredPairs < LONG_LENGTH_FOLLOWS ? 2L * declaredPairs : UNKNOWN_COUNT);
    }
}
