package io.redisha.engine.store;

import io.redisha.engine.bytes.Ascii;
import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;

/**
 * An integer or a string in a node, in the listpack encoding of the RDB format: a tag, its data, and their size written
 * to be read backwards. Only what this class wrote is ever read, so nothing is checked.
 */
final class StreamElement {
    /** The most that an integer takes, and that a string takes beyond its length. */
    static final int MAX_OVERHEAD = 10;

    private static final int STRING_6_BITS = 0x80;
    private static final int INTEGER_13_BITS = 0xC0;
    private static final int STRING_12_BITS = 0xE0;
    private static final int STRING_32_BITS = 0xF0;
    private static final int INTEGER_16_BITS = 0xF1;
    private static final int INTEGER_64_BITS = 0xF4;

    private StreamElement() {}

    static long next(long element) {
        int tag = byteAt(element);
        if (tag < STRING_6_BITS) {
            return element + 2;
        }
        if (tag < INTEGER_13_BITS) {
            return element + 2 + (tag - STRING_6_BITS);
        }
        if (tag < STRING_12_BITS) {
            return element + 3;
        }
        if (tag > STRING_32_BITS) {
            return element + 2 + dataBytes(tag);
        }
        int size = headBytes(tag) + stringLength(element, tag);
        return element + size + tailBytes(size);
    }

    static long skip(long element, long count) {
        long at = element;
        for (long left = count; left > 0; left--) {
            at = next(at);
        }
        return at;
    }

    static long previous(long element) {
        long at = element;
        long size = 0;
        for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
            part = byteAt(--at);
            size |= (long) (part & 0x7F) << shift;
        }
        return at - size;
    }

    static boolean isString(long element) {
        int tag = byteAt(element);
        return (tag >= STRING_6_BITS && tag < INTEGER_13_BITS) || (tag >= STRING_12_BITS && tag <= STRING_32_BITS);
    }

    static Span string(long element, Span view) {
        int tag = byteAt(element);
        return view.set(element + headBytes(tag), stringLength(element, tag));
    }

    static long integer(long element) {
        int tag = byteAt(element);
        if (tag < STRING_6_BITS) {
            return tag;
        }
        if (tag < STRING_12_BITS) {
            int signExtended = (tag << Byte.SIZE | byteAt(element + 1)) << 19 >> 19;
            return signExtended;
        }
        int bytes = dataBytes(tag);
        long value = Memory.getByte(element + bytes);
        for (int i = bytes - 1; i > 0; i--) {
            value = value << Byte.SIZE | byteAt(element + i);
        }
        return value;
    }

    static int integerBytes(long value) {
        int tag = integerTag(value);
        return tag < STRING_6_BITS ? 2 : tag == INTEGER_13_BITS ? 3 : 2 + dataBytes(tag);
    }

    /** Returns the address after the element. */
    static long putInteger(long at, long value) {
        int tag = integerTag(value);
        if (tag < STRING_6_BITS) {
            Memory.putShort(at, (short) (1 << Byte.SIZE | tag));
            return at + 2;
        }
        if (tag == INTEGER_13_BITS) {
            Memory.putByte(at, (byte) (tag | (value >> Byte.SIZE & 0x1F)));
            Memory.putByte(at + 1, (byte) value);
            return putTail(at, 2);
        }
        Memory.putByte(at, (byte) tag);
        for (int i = 0; i < dataBytes(tag); i++) {
            Memory.putByte(at + 1 + i, (byte) (value >> (Byte.SIZE * i)));
        }
        return putTail(at, 1 + dataBytes(tag));
    }

    /** Stores a decimal number as an integer. Returns the address after the element. */
    static long putText(long at, Slice text) {
        if (looksLikeInteger(text)) {
            try {
                return putInteger(at, Longs.parse(text));
            } catch (NumberFormatException tooLarge) {
                return putString(at, text);
            }
        }
        return putString(at, text);
    }

    private static long putString(long at, Slice text) {
        int length = text.length();
        if (length < 1 << 6) {
            Memory.putByte(at, (byte) (STRING_6_BITS | length));
        } else if (length < 1 << 12) {
            Memory.putByte(at, (byte) (STRING_12_BITS | length >> Byte.SIZE));
            Memory.putByte(at + 1, (byte) length);
        } else {
            Memory.putByte(at, (byte) STRING_32_BITS);
            Memory.putInt(at + 1, length);
        }
        int head = headBytes(byteAt(at));
        Memory.write(at + head, text);
        return putTail(at, head + length);
    }

    /** Spares nearly every other string the cost of a refused parse. */
    private static boolean looksLikeInteger(Slice text) {
        int length = text.length();
        int first = length > 1 && text.byteAt(0) == '-' ? 1 : 0;
        if (length == 0 || length - first >= Longs.MAX_LENGTH || (text.byteAt(first) == '0' && length > 1)) {
            return false;
        }
        for (int i = first; i < length; i++) {
            if (!Ascii.isDigit(text.byteAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static long putTail(long element, int size) {
        int bytes = tailBytes(size);
        for (int i = 0; i < bytes; i++) {
            Memory.putByte(element + size + i, (byte) ((size >> (7 * (bytes - 1 - i)) & 0x7F) | (i == 0 ? 0 : 0x80)));
        }
        return element + size + bytes;
    }

    /**
     * As few as hold it, as in Redis 8.8 and Valkey 9.1. Redis 7.2 takes one more for the sizes 2^14 - 1, 2^21 - 1 and
     * 2^28 - 1. Each side refuses the other's form, so no choice suits both.
     */
    private static int tailBytes(int size) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(size) + 6) / 7;
    }

    private static int integerTag(long value) {
        if (value >= 0 && value < STRING_6_BITS) {
            return (int) value;
        }
        int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(value < 0 ? ~value : value);
        if (bits <= 13) {
            return INTEGER_13_BITS;
        }
        return bits > Integer.SIZE ? INTEGER_64_BITS : INTEGER_16_BITS + (bits - 9) / Byte.SIZE;
    }

    private static int dataBytes(int integerTag) {
        return integerTag == INTEGER_64_BITS ? Long.BYTES : integerTag - INTEGER_16_BITS + 2;
    }

    private static int headBytes(int stringTag) {
        return stringTag < INTEGER_13_BITS ? 1 : stringTag < STRING_32_BITS ? 2 : 5;
    }

    private static int stringLength(long element, int tag) {
        if (tag < INTEGER_13_BITS) {
            return tag - STRING_6_BITS;
        }
        return tag < STRING_32_BITS
                ? (tag - STRING_12_BITS) << Byte.SIZE | byteAt(element + 1)
                : Memory.getInt(element + 1);
    }

    private static int byteAt(long address) {
        return Memory.getByte(address) & 0xFF;
    }
}
