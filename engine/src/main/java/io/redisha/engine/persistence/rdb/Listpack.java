package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;

/** {@code size (4 bytes) | count (2) | entries | 0xFF}. An entry is a tag, its data, and their size. */
final class Listpack extends Packed {
    private long declaredCount;

    Listpack() {
        super("listpack");
    }

    @Override
    void readHeader(int totalBytes) {
        checkSize(totalBytes);
        declaredCount = readUnsigned(Short.BYTES);
    }

    @Override
    Slice readEntry(StringRoom room) {
        int start = position();
        Slice entry = readTagged(readByte(), room);
        int size = position() - start;
        // Seven bits a byte, the highest first. Redis 7.2 pads the largest size of some widths with a zero in front.
        long stated = readByte();
        while (stated < size) {
            int more = readByte();
            check(more >= 0x80, "an entry's size is wrong");
            stated = stated << 7 | (more & 0x7F);
        }
        check(stated == size, "an entry's size is wrong");
        return entry;
    }

    @Override
    void finish() {
        checkEnd(declaredCount);
    }

    private Slice readTagged(int tag, StringRoom room) {
        if (tag < 0x80) {
            return room.decimal(tag);
        }
        if (tag < 0xC0) {
            return readRaw(tag & 0x3F, room);
        }
        if (tag < 0xE0) {
            int thirteenBits = (tag & 0x1F) << Byte.SIZE | readByte();
            return room.decimal(thirteenBits < 1 << 12 ? thirteenBits : thirteenBits - (1 << 13));
        }
        if (tag < 0xF0) {
            return readRaw((tag & 0x0F) << Byte.SIZE | readByte(), room);
        }
        return switch (tag) {
            case 0xF0 -> readRaw(readUnsigned(Integer.BYTES), room);
            case 0xF1 -> room.decimal(readSigned(Short.BYTES));
            case 0xF2 -> room.decimal(readSigned(3));
            case 0xF3 -> room.decimal(readSigned(Integer.BYTES));
            case 0xF4 -> room.decimal(readSigned(Long.BYTES));
            default -> throw damaged("no entry starts with the byte " + tag);
        };
    }
}
