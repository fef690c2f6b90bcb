package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;

/** Reads the format's lengths and strings from bytes that may not all have arrived. */
final class RdbInput extends Cursor {
    private static final Incomplete INCOMPLETE = new Incomplete();

    private int missingBytes;
    private int stepStart;

    /** A read went past the bytes at hand. */
    static final class Incomplete extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Incomplete() {
            super(null, null, false, false);
        }
    }

    @Override
    RuntimeException shortBy(long missingBytes) {
        this.missingBytes = Math.toIntExact(missingBytes);
        return INCOMPLETE;
    }

    /** How many more bytes the read that was {@link Incomplete} needs. */
    int missingBytes() {
        return missingBytes;
    }

    /** Says that what has been read so far need not be read again if the bytes run out. */
    void endStep() {
        stepStart = position();
    }

    int stepStart() {
        return stepStart;
    }

    long readLength() {
        return readLength(readByte());
    }

    /** A number in the form of a length, which may use all 64 bits. */
    long readNumber() {
        return readNumber(readByte());
    }

    Slice readString(StringRoom room) {
        int first = readByte();
        return first < Format.LENGTH_14_BITS ? readRaw(first, room) : readOtherString(first, room);
    }

    /** Whether a string follows that is neither compressed nor shorter than 16 KiB, as writers spell lengths. */
    boolean isAtLongString() {
        return peekByte() == Format.LENGTH_32_BITS;
    }

    int readStringLength() {
        return readStringLength(readByte());
    }

    private Slice readOtherString(int first, StringRoom room) {
        return switch (first) {
            case Format.STRING_INT_8 -> room.decimal(readSigned(Byte.BYTES));
            case Format.STRING_INT_16 -> room.decimal(readSigned(Short.BYTES));
            case Format.STRING_INT_32 -> room.decimal(readSigned(Integer.BYTES));
            case Format.STRING_LZF -> {
                int compressedLength = readStringLength();
                int length = readStringLength();
                yield room.decompress(readRaw(compressedLength, room), length);
            }
            default -> readRaw(readStringLength(first), room);
        };
    }

    private int readStringLength(int first) {
        long length = readLength(first);
        if (length > Records.MAX_STRING_BYTES) {
            throw new Refusal("a string of " + length + " bytes is over the limit of " + Records.MAX_STRING_BYTES);
        }
        return (int) length;
    }

    private long readLength(int first) {
        long length = readNumber(first);
        if (length < 0) {
            throw new Refusal("a length does not fit in 63 bits");
        }
        return length;
    }

    private long readNumber(int first) {
        if (first < Format.LENGTH_14_BITS) {
            return first;
        }
        if (first < Format.LENGTH_32_BITS) {
            return (long) (first - Format.LENGTH_14_BITS) << Byte.SIZE | readByte();
        }
        return switch (first) {
            case Format.LENGTH_32_BITS -> readBigEndian(Integer.BYTES);
            case Format.LENGTH_64_BITS -> readBigEndian(Long.BYTES);
            default -> throw new Refusal("no length starts with the byte " + first);
        };
    }
}
