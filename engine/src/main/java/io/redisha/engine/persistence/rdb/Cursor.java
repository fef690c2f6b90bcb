package io.redisha.engine.persistence.rdb;

import static io.redisha.engine.bytes.LittleEndian.LONGS;

import io.redisha.engine.bytes.Slice;

/** Reads numbers and runs of bytes from part of an array, and never beyond it. */
abstract class Cursor {
    private byte[] array = {};
    private int position;
    private int limit;

    /** What to throw when a read needs more bytes than are left. */
    abstract RuntimeException shortBy(long missingBytes);

    final void point(byte[] array, int from, int to) {
        this.array = array;
        position = from;
        limit = to;
    }

    final int position() {
        return position;
    }

    final int remaining() {
        return limit - position;
    }

    final int readByte() {
        return array[take(1)] & 0xFF;
    }

    final int peekByte() {
        int value = readByte();
        position--;
        return value;
    }

    final void skip(int count) {
        take(count);
    }

    /** A little-endian number of up to eight bytes. */
    final long readUnsigned(int byteCount) {
        int from = take(byteCount);
        if (byteCount == Long.BYTES) {
            return (long) LONGS.get(array, from);
        }
        long value = 0;
        for (int i = byteCount - 1; i >= 0; i--) {
            value = value << Byte.SIZE | (array[from + i] & 0xFF);
        }
        return value;
    }

    /** A little-endian number of up to eight bytes, in two's complement. */
    final long readSigned(int byteCount) {
        int unusedBits = Long.SIZE - Byte.SIZE * byteCount;
        return readUnsigned(byteCount) << unusedBits >> unusedBits;
    }

    final long readBigEndian(int byteCount) {
        return Long.reverseBytes(readUnsigned(byteCount)) >>> (Long.SIZE - Byte.SIZE * byteCount);
    }

    final Slice readRaw(long count, StringRoom room) {
        return room.view(array, take(count), (int) count);
    }

    private int take(long count) {
        if (count > remaining()) {
            throw shortBy(count - remaining());
        }
        int from = position;
        position += (int) count;
        return from;
    }
}
