package io.redisha.engine.script;

/** Reads a library function's arguments as Lua's own functions do, with the same errors. */
record Arguments(Lua lua, String function) {
    byte[] bytes(int index) {
        if (!lua.makeString(index)) {
            throw expected(index, "string");
        }
        return lua.toBytes(index);
    }

    double number(int index) {
        if (!lua.isNumber(index)) {
            throw expected(index, "number");
        }
        return lua.toNumber(index);
    }

    int integer(int index) {
        return (int) (long) number(index);
    }

    int integer(int index, int otherwise) {
        return isAbsent(index) ? otherwise : integer(index);
    }

    boolean isAbsent(int index) {
        return lua.type(index) <= Lua.NIL;
    }

    void check(boolean holds, int index, String reason) {
        if (!holds) {
            throw bad(index, reason);
        }
    }

    LuaError bad(int index, String reason) {
        return LuaError.badArgument(index, function, reason);
    }

    private LuaError expected(int index, String type) {
        return bad(index, type + " expected, got " + lua.typeName(index));
    }
}
