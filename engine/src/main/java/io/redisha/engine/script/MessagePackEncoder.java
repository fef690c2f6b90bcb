package io.redisha.engine.script;

/** {@code cmsgpack.pack} */
final class MessagePackEncoder {
    /** Deeper tables become nil, which is also how a cycle ends. */
    private static final int MAX_DEPTH = 16;

    private final Lua lua;
    private final Buffer out;

    MessagePackEncoder(Lua lua, Buffer out) {
        this.lua = lua;
        this.out = out;
    }

    int pack() {
        int count = lua.top();
        if (count == 0) {
            throw LuaError.badArgument(0, "pack", "MessagePack pack needs input.");
        }
        out.truncate(0);
        for (int i = 1; i <= count; i++) {
            addCopyOf(i, 0);
        }
        lua.push(out);
        return 1;
    }

    private void addCopyOf(int index, int depth) {
        lua.pushCopy(index);
        add(depth);
        lua.pop(1);
    }

    private void add(int depth) {
        int type = lua.type(-1);
        switch (type == Lua.TABLE && depth == MAX_DEPTH ? Lua.NIL : type) {
            case Lua.STRING -> addString();
            case Lua.NUMBER -> addNumber(lua.toNumber(-1));
            case Lua.BOOLEAN -> out.add(lua.toBoolean(-1) ? 0xc3 : 0xc2);
            case Lua.TABLE -> addTable(depth);
            default -> out.add(0xc0);
        }
    }

    private void addString() {
        int length = lua.length(-1);
        if (length < 32) {
            out.add(0xa0 | length);
        } else {
            addSized(0xd9, length, widthOf(length));
        }
        lua.copy(-1, out);
    }

    private void addNumber(double value) {
        long whole = (long) value;
        if ((double) whole == value && value < 0x1p63) {
            if (whole >= -32 && whole <= Byte.MAX_VALUE) {
                out.add((int) whole);
            } else if (whole > 0) {
                addSized(0xcc, whole, widthOf(whole));
            } else {
                addSized(0xd0, whole, widthOf(~whole << 1));
            }
        } else if ((float) value == value) {
            out.add(0xca).addInteger(Float.floatToIntBits((float) value), Float.BYTES, true);
        } else {
            out.add(0xcb).addInteger(Double.doubleToRawLongBits(value), Double.BYTES, true);
        }
    }

    private void addTable(int depth) {
        lua.requireRoom();
        int count = 0;
        double greatest = 0;
        for (lua.pushNil(); lua.next(-2); lua.pop(1)) {
            double key = lua.type(-2) == Lua.NUMBER ? lua.toNumber(-2) : 0;
            greatest = key >= 1 && key == Math.floor(key) ? Math.max(greatest, key) : Double.POSITIVE_INFINITY;
            count++;
        }
        if (greatest == count) {
            addCount(0x90, 0xdc, count);
            for (int i = 1; i <= count; i++) {
                lua.rawGet(-1, i);
                add(depth + 1);
                lua.pop(1);
            }
            return;
        }
        addCount(0x80, 0xde, count);
        PairOrder order = new PairOrder(lua, out);
        for (lua.pushNil(); lua.next(-2); lua.pop(1)) {
            order.beforePair();
            addCopyOf(-2, depth + 1);
            add(depth + 1);
        }
        order.sort();
    }

    private void addCount(int shortTag, int tag, int count) {
        if (count < 16) {
            out.add(shortTag | count);
        } else {
            // The narrowest has two bytes.
            addSized(tag - 1, count, Math.max(1, widthOf(count)));
        }
    }

    /** The tags of one kind follow each other, for 1, 2, 4 and 8 bytes. */
    private void addSized(int firstTag, long value, int width) {
        out.add(firstTag + width).addInteger(value, 1 << width, true);
    }

    private static int widthOf(long unsigned) {
        return unsigned >>> 8 == 0 ? 0 : unsigned >>> 16 == 0 ? 1 : unsigned >>> 32 == 0 ? 2 : 3;
    }
}
