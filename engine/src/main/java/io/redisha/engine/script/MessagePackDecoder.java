package io.redisha.engine.script;

/** One call of {@code cmsgpack.unpack} or its kin. Like Redis, it knows neither binary nor extension types. */
final class MessagePackDecoder {
    private final Lua lua;
    private final Arguments arguments;
    private final byte[] data;
    private final boolean mayHaveNil;
    private int at;

    MessagePackDecoder(Lua lua, String function) {
        this.lua = lua;
        arguments = new Arguments(lua, function);
        data = arguments.bytes(1);
        mayHaveNil = hasNilTag(data);
    }

    private static boolean hasNilTag(byte[] data) {
        for (byte next : data) {
            if (next == (byte) 0xc0) {
                return true;
            }
        }
        return false;
    }

    int unpackAll() {
        return pushValues(Integer.MAX_VALUE);
    }

    int unpackOne() {
        return unpackFrom(arguments.integer(2, 0), 1);
    }

    int unpackSome() {
        int limit = arguments.integer(2);
        int offset = arguments.integer(3, 0);
        return limit == 0 && offset == 0 ? unpackAll() : unpackFrom(offset, limit);
    }

    /** The values follow the offset to go on from, which is -1 at the end. */
    private int unpackFrom(int offset, int limit) {
        if (offset < 0 || limit < 0) {
            throw new LuaError(
                    "Invalid request to unpack with offset of " + offset + " and limit of " + data.length + ".");
        }
        if (offset > data.length) {
            throw new LuaError("Start offset " + offset + " greater than input length " + data.length + ".");
        }
        at = offset;
        lua.setTop(1);
        int count = pushValues(limit);
        lua.push(at == data.length ? -1 : at);
        lua.replace(1);
        return count + 1;
    }

    private int pushValues(int limit) {
        int count = 0;
        for (; count < limit && at < data.length; count++) {
            requireRoom();
            pushValue();
        }
        return count;
    }

    private void pushValue() {
        int tag = (int) read(1);
        switch (tag) {
            case 0xc0 -> lua.pushNil();
            case 0xc2, 0xc3 -> lua.push(tag == 0xc3);
            case 0xca -> lua.push(BinaryNumbers.real(read(Float.BYTES), Float.BYTES));
            case 0xcb -> lua.push(BinaryNumbers.real(read(Double.BYTES), Double.BYTES));
            // Redis reads the widest as signed.
            case 0xcc, 0xcd, 0xce, 0xcf -> lua.push((double) read(1 << (tag - 0xcc)));
            case 0xd0, 0xd1, 0xd2, 0xd3 -> {
                int bytes = 1 << (tag - 0xd0);
                lua.push(BinaryNumbers.signed(read(bytes), bytes));
            }
            case 0xd9, 0xda, 0xdb -> pushString(read(1 << (tag - 0xd9)));
            case 0xdc, 0xdd -> pushArray(read(2 << (tag - 0xdc)));
            case 0xde, 0xdf -> pushMap(read(2 << (tag - 0xde)));
            default -> pushShort(tag);
        }
    }

    private void pushShort(int tag) {
        if (tag < 0x80 || tag >= 0xe0) {
            lua.push((byte) tag);
        } else if (tag < 0x90) {
            pushMap(tag - 0x80L);
        } else if (tag < 0xa0) {
            pushArray(tag - 0x90L);
        } else if (tag < 0xc0) {
            pushString(tag - 0xa0L);
        } else {
            throw new LuaError("Bad data format in input.");
        }
    }

    private void pushString(long length) {
        require(length);
        lua.push(data, at, (int) length);
        at += (int) length;
    }

    /** With nils it grows as Redis' does, since its length then depends on that. */
    private void pushArray(long count) {
        requireRoom();
        lua.pushTable(mayHaveNil ? 0 : roomFor(count), 0);
        for (int i = 1; i <= count; i++) {
            pushValue();
            lua.rawSet(-2, i);
        }
    }

    private void pushMap(long count) {
        requireRoom();
        boolean named = at < data.length && (data[at] & 0xe0) == 0xa0;
        lua.pushTable(0, named ? roomFor(count) : 0);
        for (long i = 0; i < count; i++) {
            pushValue();
            pushValue();
            int keyType = lua.type(-2);
            if (keyType == Lua.NIL) {
                throw new LuaError("table index is nil");
            }
            if (keyType == Lua.NUMBER && Double.isNaN(lua.toNumber(-2))) {
                throw new LuaError("table index is NaN");
            }
            lua.rawSet(-3);
        }
    }

    /** A count is only a claim. Room saves most in small tables, which would grow at nearly every element. */
    private static int roomFor(long count) {
        return (int) Math.min(count, 16);
    }

    private long read(int bytes) {
        require(bytes);
        at += bytes;
        return BinaryNumbers.readBits(data, at - bytes, bytes, true);
    }

    private void require(long bytes) {
        if (bytes > data.length - at) {
            throw new LuaError("Missing bytes in input.");
        }
    }

    private void requireRoom() {
        if (!lua.hasRoom()) {
            throw new LuaError(
                    "stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)");
        }
    }
}
