package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;

/**
 * The listpack's forerunner, up to RDB version 9: {@code size (4 bytes) | offset of the last entry (4) | count (2) |
 * entries | 0xFF}. An entry is the size of the one before it, a tag, and its data.
 */
final class Ziplist extends Packed {
    private static final int LONG_SIZE_FOLLOWS = 0xFE;
    private static final int TAG_OF_ZERO = 0xF1;
    private static final int TAG_OF_TWELVE = 0xFD;

    private long declaredCount;
    private long declaredLastEntry;
    private int previousSize;

    Ziplist() {
        super("ziplist");
    }

    @Override
    void readHeader(int totalBytes) {
        int start = position();
        checkSize(totalBytes);
        declaredLastEntry = start + readUnsigned(Integer.BYTES);
        declaredCount = readUnsigned(Short.BYTES);
        previousSize = 0;
    }

    @Override
    Slice readEntry(StringRoom room) {
        int start = position();
        int first = readByte();
        long stated = first == LONG_SIZE_FOLLOWS ? readUnsigned(Integer.BYTES) : first;
        check(first <= LONG_SIZE_FOLLOWS && stated == previousSize, "an entry's size is wrong");
        Slice entry = readTagged(readByte(), room);
        previousSize = position() - start;
        return entry;
    }

    @Override
    void finish() {
        check(declaredLastEntry == position() - previousSize, "the offset of its last entry is wrong");
        checkEnd(declaredCount);
    }

    private Slice readTagged(int tag, StringRoom room) {
        if (tag < 0x40) {
            return readRaw(tag, room);
        }
        if (tag < 0x80) {
            return readRaw((tag & 0x3F) << Byte.SIZE | readByte(), room);
        }
        if (tag >= TAG_OF_ZERO && tag <= TAG_OF_TWELVE) {
            return room.decimal(tag - TAG_OF_ZERO);
        }
        return switch (tag) {
            case 0x80 -> readRaw(readBigEndian(Integer.BYTES), room);
            case 0xFE -> room.decimal(readSigned(Byte.BYTES));
            case 0xC0 -> room.decimal(readSigned(Short.BYTES));
            case 0xF0 -> room.decimal(readSigned(3));
            case 0xD0 -> room.decimal(readSigned(Integer.BYTES));
            case 0xE0 -> room.decimal(readSigned(Long.BYTES));
            default -> throw damaged("no entry starts with the byte " + tag);
        };
    }
}
