package io.redisha.engine.script;

import static io.redisha.engine.script.ReplyDecoder.FORMAT_LENGTH;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a script returns into a reply. That is gathered first, since tables that refer to each other can make it
 * endless.
 */
final class ReplyEncoder {
    private static final int MAX_DEPTH = 1000;

    private final Lua lua;
    private final Names names;
    private final Buffer out;
    private final Slice whole = new Slice();
    private boolean resp3;
    private boolean booleans;

    ReplyEncoder(Lua lua, Names names) {
        this.lua = lua;
        this.names = names;
        out = new Buffer(lua.heap);
    }

    /**
     * Writes the value on top of the stack, unless it is an error.
     *
     * @param booleans whether the script asked for RESP3, where false is not nil
     */
    @Nullable
    Failure write(RespWriter reply, boolean booleans) {
        resp3 = reply.isResp3();
        this.booleans = booleans;
        try {
            add(0);
            if (out.array()[0] == '-') {
                lua.pushKept(names.relayed);
                boolean relayed = lua.rawGet(-2) == Lua.BOOLEAN && lua.toBoolean(-1);
                return new Failure(whole.set(out.array(), 1, out.size() - 3).toString(), relayed);
            }
            reply.raw(whole.set(out.array(), 0, out.size()));
            return null;
        } finally {
            whole.set(out.clear().array(), 0, 0);
        }
    }

    private void add(int depth) {
        switch (lua.type(-1)) {
            case Lua.STRING -> addBulk();
            case Lua.NUMBER -> header(':', truncate(lua.toNumber(-1)));
            case Lua.BOOLEAN -> addBoolean(lua.toBoolean(-1));
            case Lua.TABLE -> addTable(depth);
            default -> addNil();
        }
    }

    /** What does not fit becomes the least integer, as with Redis on x86. */
    private static long truncate(double value) {
        return value < 0x1p63 ? (long) value : Long.MIN_VALUE;
    }

    private void addBoolean(boolean value) {
        if (booleans && resp3) {
            out.addAscii(value ? "#t\r\n" : "#f\r\n");
        } else if (booleans || value) {
            header(':', value ? 1 : 0);
        } else {
            addNil();
        }
    }

    private void addNil() {
        out.addAscii(resp3 ? "_\r\n" : "$-1\r\n");
    }

    private void addBulk() {
        header('$', lua.length(-1));
        lua.copy(-1, out);
        endLine();
    }

    private void addTable(int depth) {
        if (depth == MAX_DEPTH || !lua.hasRoom()) {
            out.addAscii("-ERR reached lua stack limit\r\n");
            return;
        }
        int table = lua.top();
        if (has(table, names.error, Lua.STRING)) {
            addLine('-');
        } else if (has(table, names.status, Lua.STRING)) {
            addLine('+');
        } else if (has(table, names.real, Lua.NUMBER)) {
            addReal(lua.toNumber(-1));
        } else if (has(table, names.bigNumber, Lua.STRING)) {
            addBigNumber();
        } else if (isVerbatim(table)) {
            addVerbatim();
        } else if (has(table, names.map, Lua.TABLE)) {
            addCollection(true, depth);
        } else if (has(table, names.set, Lua.TABLE)) {
            addCollection(false, depth);
        } else {
            lua.setTop(table);
            addArray(table, depth);
        }
        lua.setTop(table);
    }

    /** Leaves the field on the stack. */
    private boolean has(int table, int name, int type) {
        lua.pushKept(name);
        return lua.rawGet(table) == type;
    }

    private boolean isVerbatim(int table) {
        return has(table, names.verbatim, Lua.TABLE)
                && has(-2, names.format, Lua.STRING)
                && has(-3, names.string, Lua.STRING);
    }

    /** The array ends at its first nil, which is seldom before its length. */
    private void addArray(int table, int depth) {
        int expected = lua.length(table);
        int start = out.size();
        header('*', expected);
        int elements = out.size();
        int count = 0;
        for (lua.rawGet(table, 1); lua.type(-1) != Lua.NIL; lua.rawGet(table, count + 1)) {
            add(depth + 1);
            lua.pop(1);
            count++;
        }
        if (count != expected) {
            int length = out.size() - elements;
            System.arraycopy(out.array(), elements, out.array(), start, length);
            out.truncate(start + length);
            insertHeader(start, '*', count);
        }
    }

    private void addCollection(boolean map, int depth) {
        int start = out.size();
        long count = 0;
        for (lua.pushNil(); lua.next(-2); lua.pop(1)) {
            lua.pushCopy(-2);
            add(depth + 1);
            lua.pop(1);
            if (map) {
                add(depth + 1);
            }
            count++;
        }
        if (resp3) {
            insertHeader(start, map ? '%' : '~', count);
        } else {
            insertHeader(start, '*', map ? 2 * count : count);
        }
    }

    private void addReal(double value) {
        int start = out.size();
        if (resp3) {
            out.add(',').addReal(value);
        } else {
            insertHeader(start, '$', out.addReal(value).size() - start);
        }
        endLine();
    }

    private void addBigNumber() {
        if (resp3) {
            addLine('(');
        } else {
            header('$', lua.length(-1));
            addWithoutBreaks();
        }
    }

    private void addVerbatim() {
        if (!resp3) {
            addBulk();
            return;
        }
        header('=', lua.length(-1) + FORMAT_LENGTH + 1L);
        byte[] format = lua.toBytes(-2);
        for (int i = 0; i < FORMAT_LENGTH; i++) {
            out.add(i < format.length ? format[i] : ' ');
        }
        lua.copy(-1, out.add(':'));
        endLine();
    }

    private void addLine(char type) {
        out.add(type);
        addWithoutBreaks();
    }

    private void addWithoutBreaks() {
        int start = out.size();
        lua.copy(-1, out);
        byte[] bytes = out.array();
        for (int i = start; i < out.size(); i++) {
            if (bytes[i] == '\r' || bytes[i] == '\n') {
                bytes[i] = ' ';
            }
        }
        endLine();
    }

    private void insertHeader(int start, char type, long value) {
        byte[] header = Slice.of(type + Long.toString(value) + "\r\n").array();
        int end = out.extend(header.length);
        System.arraycopy(out.array(), start, out.array(), start + header.length, end - start);
        System.arraycopy(header, 0, out.array(), start, header.length);
    }

    private void header(char type, long value) {
        out.add(type).addDecimal(value);
        endLine();
    }

    private void endLine() {
        out.add('\r').add('\n');
    }
}
