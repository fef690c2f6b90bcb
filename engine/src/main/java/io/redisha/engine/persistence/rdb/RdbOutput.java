package io.redisha.engine.persistence.rdb;

import static io.redisha.engine.bytes.LittleEndian.LONGS;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.bytes.Bytes;

/** Writes the format's numbers and strings through a fixed buffer, and keeps their checksum. */
final class RdbOutput {
    private final ByteSink sink;
    private final byte[] buffer;
    private int position;
    private long drainedBytes;
    private long checksum;
    private boolean checksummed = true;

    RdbOutput(ByteSink sink, int bufferBytes) {
        this.sink = sink;
        buffer = new byte[bufferBytes];
    }

    long writtenBytes() {
        return drainedBytes + position;
    }

    void writeByte(int value) {
        if (position == buffer.length) {
            drain();
        }
        buffer[position++] = (byte) value;
    }

    void writeLittleEndian(long value) {
        if (position > buffer.length - Long.BYTES) {
            drain();
        }
        LONGS.set(buffer, position, value);
        position += Long.BYTES;
    }

    /** A negative number stands for the unsigned one with the same bits. */
    void writeLength(long length) {
        if (length >>> Integer.SIZE != 0) {
            writeByte(Format.LENGTH_64_BITS);
            writeBigEndian(length, Long.BYTES);
        } else if (length < Format.LENGTH_14_BITS) {
            writeByte((int) length);
        } else if (length < 1 << 14) {
            writeBigEndian(Format.LENGTH_14_BITS << Byte.SIZE | length, Short.BYTES);
        } else {
            writeByte(Format.LENGTH_32_BITS);
            writeBigEndian(length, Integer.BYTES);
        }
    }

    void writeString(Bytes string) {
        int length = string.length();
        if (length < Format.LENGTH_14_BITS && length < buffer.length - position) {
            buffer[position] = (byte) length;
            string.copyTo(0, buffer, position + 1, length);
            position += 1 + length;
        } else {
            writeLength(length);
            writeRaw(string);
        }
    }

    void writeRaw(Bytes bytes) {
        int length = bytes.length();
        int written = 0;
        while (written < length) {
            if (position == buffer.length) {
                drain();
            }
            int count = Math.min(length - written, buffer.length - position);
            bytes.copyTo(written, buffer, position, count);
            position += count;
            written += count;
        }
    }

    void skipChecksum() {
        checksummed = false;
    }

    /** Writes the checksum of all that came before, or zero if that is skipped. */
    void writeChecksum() {
        writeLittleEndian(checksumWith(position));
    }

    /** Forgets what was written, to begin another run of bytes with its own checksum. */
    void restart() {
        position = 0;
        checksum = 0;
    }

    void drain() {
        int count = position;
        if (count > 0) {
            position = 0;
            drainedBytes += count;
            checksum = checksumWith(count);
            sink.write(buffer, 0, count);
        }
    }

    private long checksumWith(int bufferedBytes) {
        return checksummed ? Crc64.update(checksum, buffer, 0, bufferedBytes) : 0;
    }

    private void writeBigEndian(long value, int byteCount) {
        for (int index = byteCount - 1; index >= 0; index--) {
            writeByte((int) (value >>> (Byte.SIZE * index)));
        }
    }
}
