package io.redisha.engine.script;

import io.redisha.engine.bytes.Ascii;

/**
 * One call of {@code struct.pack}, {@code unpack} or {@code size}, with the sizes of a 64-bit little-endian machine.
 */
final class Struct {
    private static final int MAX_INTEGER_BYTES = 32;

    private final Lua lua;
    private final Arguments arguments;
    private final byte[] format;
    private int at;
    private boolean bigEndian;
    private int alignment = 1;
    private char option;
    private int size;

    Struct(Lua lua, String function) {
        this.lua = lua;
        arguments = new Arguments(lua, function);
        format = arguments.bytes(1);
    }

    int pack(Buffer out) {
        out.truncate(0);
        // The first missing argument is reported as nil.
        lua.pushNil();
        int index = 2;
        while (nextField()) {
            out.addInteger(0, padding(out.size()), false);
            switch (option) {
                case 'x' -> out.add(0);
                case 'f' -> out.addInteger(Float.floatToRawIntBits((float) arguments.number(index++)), size, bigEndian);
                case 'd' -> out.addInteger(Double.doubleToRawLongBits(arguments.number(index++)), size, bigEndian);
                case 'c', 's' -> {
                    byte[] text = arguments.bytes(index++);
                    arguments.check(text.length >= size, index, "string too short");
                    out.add(text, 0, size == 0 ? text.length : size);
                    if (option == 's') {
                        out.add(0);
                    }
                }
                default -> out.addInteger(toBits(arguments.number(index++)), size, bigEndian);
            }
        }
        lua.push(out);
        return 1;
    }

    private static long toBits(double value) {
        return value < 0x1p63 ? (long) value : value < 0x1p64 ? (long) (value - 0x1p64) : 0;
    }

    int unpack() {
        byte[] data = arguments.bytes(2);
        long position = arguments.integer(3, 1) - 1L;
        arguments.check(position != -1, 3, "offset must be 1 or greater");
        int base = lua.top();
        while (nextField()) {
            position += padding(position);
            if (option == 'c' && size == 0) {
                takeSizeFromLast(base);
            }
            arguments.check(position >= 0 && size >= 0 && position + size <= data.length, 2, "data string too short");
            if (!lua.hasRoom()) {
                throw new LuaError("stack overflow (too many results)");
            }
            pushField(data, (int) position);
            position += size;
        }
        lua.push((double) (position + 1));
        return lua.top() - base;
    }

    private void takeSizeFromLast(int base) {
        if (lua.top() == base || !lua.isNumber(-1)) {
            throw new LuaError("format 'c0' needs a previous size");
        }
        size = (int) lua.toNumber(-1);
        lua.pop(1);
    }

    private void pushField(byte[] data, int position) {
        switch (option) {
            case 'x' -> {}
            case 'c' -> lua.push(data, position, size);
            case 's' -> {
                while (position + size < data.length && data[position + size] != 0) {
                    size++;
                }
                if (position + size == data.length) {
                    throw new LuaError("unfinished string in data");
                }
                lua.push(data, position, size++);
            }
            default -> lua.push(toNumber(BinaryNumbers.readBits(data, position, size, bigEndian)));
        }
    }

    private double toNumber(long bits) {
        if (option == 'f' || option == 'd') {
            return BinaryNumbers.real(bits, size);
        }
        return Character.isLowerCase(option) ? BinaryNumbers.signed(bits, size) : BinaryNumbers.unsigned(bits);
    }

    int size() {
        long total = 0;
        while (nextField()) {
            arguments.check(option != 's', 1, "option 's' has no fixed size");
            arguments.check(option != 'c' || size > 0, 1, "option 'c0' has no fixed size");
            total += padding(total) + (long) size;
        }
        lua.push((double) total);
        return 1;
    }

    /** Reads up to the next option that stands for data. */
    private boolean nextField() {
        while (at < format.length && format[at] != 0) {
            option = (char) (format[at++] & 0xff);
            switch (option) {
                case ' ' -> {}
                case '<', '>' -> bigEndian = option == '>';
                case '!' -> {
                    alignment = readCount(Long.BYTES);
                    if (Integer.bitCount(alignment) != 1) {
                        throw new LuaError("alignment " + alignment + " is not a power of 2");
                    }
                }
                default -> {
                    size = readSize();
                    return true;
                }
            }
        }
        return false;
    }

    private int readSize() {
        return switch (option) {
            case 's' -> 0;
            case 'b', 'B', 'x' -> 1;
            case 'h', 'H' -> Short.BYTES;
            case 'f' -> Float.BYTES;
            case 'l', 'L', 'T', 'd' -> Long.BYTES;
            case 'c' -> readCount(1);
            case 'i', 'I' -> {
                int bytes = readCount(Integer.BYTES);
                if (bytes > MAX_INTEGER_BYTES) {
                    throw new LuaError("integral size " + bytes + " is larger than limit of " + MAX_INTEGER_BYTES);
                }
                yield bytes;
            }
            default -> throw arguments.bad(1, "invalid format option '" + option + "'");
        };
    }

    private int readCount(int otherwise) {
        int start = at;
        long count = 0;
        while (at < format.length && Ascii.isDigit(format[at])) {
            count = 10 * count + format[at++] - '0';
            if (count > Integer.MAX_VALUE) {
                throw new LuaError("integral size overflow");
            }
        }
        return at == start ? otherwise : (int) count;
    }

    private int padding(long position) {
        int mask = Math.min(size, alignment) - 1;
        return size == 0 || option == 'c' ? 0 : (mask + 1 - ((int) position & mask)) & mask;
    }
}
