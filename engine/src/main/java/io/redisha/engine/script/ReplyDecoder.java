package io.redisha.engine.script;

import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;

/** Turns the reply of one of this server's own commands into a Lua value. */
final class ReplyDecoder {
    /** Of the name, such as {@code txt}, that a verbatim string starts with. */
    static final int FORMAT_LENGTH = 3;

    private final Lua lua;
    private final Names names;
    private final Buffer reply;
    private final Slice line = new Slice();
    private int at;

    ReplyDecoder(Lua lua, Names names, Buffer reply) {
        this.lua = lua;
        this.names = names;
        this.reply = reply;
    }

    void push() {
        at = 0;
        pushNext();
    }

    private void pushNext() {
        byte[] bytes = reply.array();
        byte type = bytes[at];
        int start = at + 1;
        int end = start;
        while (bytes[end] != '\r') {
            end++;
        }
        at = end + 2;
        switch (type) {
            case ':' -> lua.push((double) Longs.parse(bytes, start, end));
            case '$' -> pushBulk((int) Longs.parse(bytes, start, end));
            case '*' -> pushArray((int) Longs.parse(bytes, start, end));
            case '+' -> pushWrapped(names.status, start, end - start);
            default -> pushUnusual(type, start, end);
        }
    }

    private void pushUnusual(byte type, int start, int end) {
        line.set(reply.array(), start, end - start);
        switch (type) {
            case '-' -> {
                pushWrapped(names.error, start, end - start);
                lua.pushKept(names.relayed);
                lua.push(true);
                lua.rawSet(-3);
            }
            case '_' -> lua.pushNil();
            case '#' -> lua.push(line.is("t"));
            case '(' -> pushWrapped(names.bigNumber, start, end - start);
            case ',' -> {
                open(names.real);
                lua.push(line.is("nan") ? Double.NaN : Doubles.parseLeniently(line, 0));
                lua.rawSet(-3);
            }
            case '=' -> pushVerbatim((int) Longs.parse(line));
            case '%', '~' -> pushCollection((int) Longs.parse(line), type == '%');
            case '|' -> {
                pushCollection((int) Longs.parse(line), true);
                lua.pop(1);
                pushNext();
            }
            default -> pushArray((int) Longs.parse(line));
        }
    }

    private void pushBulk(int length) {
        if (length < 0) {
            lua.push(false);
        } else {
            lua.push(reply.array(), at, length);
            at += length + 2;
        }
    }

    private void pushArray(int count) {
        if (count < 0) {
            lua.push(false);
            return;
        }
        lua.requireRoom();
        lua.pushTable(count, 0);
        for (int i = 1; i <= count; i++) {
            pushNext();
            lua.rawSet(-2, i);
        }
    }

    private void pushCollection(int count, boolean map) {
        lua.requireRoom();
        open(map ? names.map : names.set);
        lua.pushTable(0, count);
        for (int i = 0; i < count; i++) {
            pushNext();
            if (map) {
                pushNext();
            } else {
                lua.push(true);
            }
            if (lua.type(-2) == Lua.NIL) {
                lua.pop(2);
            } else {
                lua.rawSet(-3);
            }
        }
        lua.rawSet(-3);
    }

    private void pushVerbatim(int length) {
        open(names.verbatim);
        pushWrapped(names.format, at, FORMAT_LENGTH);
        lua.pushKept(names.string);
        at += FORMAT_LENGTH + 1;
        pushBulk(length - FORMAT_LENGTH - 1);
        lua.rawSet(-3);
        lua.rawSet(-3);
    }

    private void pushWrapped(int name, int start, int length) {
        open(name);
        lua.push(reply.array(), start, length);
        lua.rawSet(-3);
    }

    private void open(int name) {
        lua.pushTable(0, 1);
        lua.pushKept(name);
    }
}
