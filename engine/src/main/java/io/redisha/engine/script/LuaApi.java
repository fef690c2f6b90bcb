package io.redisha.engine.script;

import static io.redisha.engine.script.LuaLibrary.link;
import static io.redisha.engine.script.LuaLibrary.linkLeaf;
import static io.redisha.engine.script.LuaLibrary.unchecked;

import java.lang.invoke.MethodHandle;

/** Lua's C functions, with pointers as numbers. {@link Lua} keeps the rules for calling them. */
final class LuaApi {
    private static final MethodHandle NEW_STATE = link("luaL_newstate", "()J");
    private static final MethodHandle CLOSE = link("lua_close", "(J)V");
    private static final MethodHandle GET_ALLOCATOR = link("lua_getallocf", "(JJ)J");
    private static final MethodHandle SET_ALLOCATOR = link("lua_setallocf", "(JJJ)V");
    private static final MethodHandle GET_HOOK = link("lua_gethook", "(J)J");
    private static final MethodHandle SET_HOOK = link("lua_sethook", "(JJII)V");
    private static final MethodHandle COLLECT = link("lua_gc", "(JII)I");
    private static final MethodHandle LOAD = link("luaL_loadbuffer", "(JJJJ)I");
    private static final MethodHandle PROTECTED_CALL = link("lua_pcall", "(JIII)I");
    private static final MethodHandle CHECK_STACK = link("lua_checkstack", "(JI)I");
    private static final MethodHandle GET_TOP = linkLeaf("lua_gettop", "(J)I");
    private static final MethodHandle SET_TOP = linkLeaf("lua_settop", "(JI)V");
    private static final MethodHandle TYPE = linkLeaf("lua_type", "(JI)I");
    private static final MethodHandle IS_NUMBER = linkLeaf("lua_isnumber", "(JI)I");
    private static final MethodHandle TO_BOOLEAN = linkLeaf("lua_toboolean", "(JI)I");
    private static final MethodHandle TO_NUMBER = linkLeaf("lua_tonumber", "(JI)D");
    private static final MethodHandle TO_TEXT = linkLeaf("lua_tolstring", "(JIJ)J");
    private static final MethodHandle CONVERT_TO_TEXT = link("lua_tolstring", "(JIJ)J");
    private static final MethodHandle LENGTH = linkLeaf("lua_objlen", "(JI)J");
    private static final MethodHandle RAW_GET = linkLeaf("lua_rawget", "(JI)V");
    private static final MethodHandle RAW_GET_AT = link("lua_rawgeti", "(JII)V");
    private static final MethodHandle RAW_SET = link("lua_rawset", "(JI)V");
    private static final MethodHandle RAW_SET_AT = link("lua_rawseti", "(JII)V");
    private static final MethodHandle NEXT = link("lua_next", "(JI)I");
    private static final MethodHandle PUSH_NIL = link("lua_pushnil", "(J)V");
    private static final MethodHandle PUSH_BOOLEAN = link("lua_pushboolean", "(JI)V");
    private static final MethodHandle PUSH_NUMBER = link("lua_pushnumber", "(JD)V");
    private static final MethodHandle PUSH_TEXT = link("lua_pushlstring", "(JJJ)V");
    private static final MethodHandle PUSH_POINTER = link("lua_pushlightuserdata", "(JJ)V");
    private static final MethodHandle PUSH_VALUE = link("lua_pushvalue", "(JI)V");
    private static final MethodHandle PUSH_CLOSURE = link("lua_pushcclosure", "(JJI)V");
    private static final MethodHandle CREATE_TABLE = link("lua_createtable", "(JII)V");
    private static final MethodHandle REPLACE = link("lua_replace", "(JI)V");
    private static final MethodHandle REFERENCE = link("luaL_ref", "(JI)I");
    private static final MethodHandle RELEASE = link("luaL_unref", "(JII)V");
    private static final MethodHandle ALLOCATE = LuaLibrary.linkLeafPointer("(JJJJ)J");

    private LuaApi() {}

    static long newState() {
        try {
            return (long) NEW_STATE.invokeExact();
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void close(long state) {
        try {
            CLOSE.invokeExact(state);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static long getAllocator(long state, long dataAt) {
        try {
            return (long) GET_ALLOCATOR.invokeExact(state, dataAt);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void setAllocator(long state, long allocator, long data) {
        try {
            SET_ALLOCATOR.invokeExact(state, allocator, data);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static long getHook(long state) {
        try {
            return (long) GET_HOOK.invokeExact(state);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void setHook(long state, long hook, int mask, int count) {
        try {
            SET_HOOK.invokeExact(state, hook, mask, count);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int collect(long state, int what, int data) {
        try {
            return (int) COLLECT.invokeExact(state, what, data);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int load(long state, long source, long length, long name) {
        try {
            return (int) LOAD.invokeExact(state, source, length, name);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int protectedCall(long state, int arguments, int results, int handler) {
        try {
            return (int) PROTECTED_CALL.invokeExact(state, arguments, results, handler);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int checkStack(long state, int slots) {
        try {
            return (int) CHECK_STACK.invokeExact(state, slots);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int getTop(long state) {
        try {
            return (int) GET_TOP.invokeExact(state);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void setTop(long state, int top) {
        try {
            SET_TOP.invokeExact(state, top);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int type(long state, int index) {
        try {
            return (int) TYPE.invokeExact(state, index);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int isNumber(long state, int index) {
        try {
            return (int) IS_NUMBER.invokeExact(state, index);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int toBoolean(long state, int index) {
        try {
            return (int) TO_BOOLEAN.invokeExact(state, index);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static double toNumber(long state, int index) {
        try {
            return (double) TO_NUMBER.invokeExact(state, index);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static long toText(long state, int index, long lengthAt) {
        try {
            return (long) TO_TEXT.invokeExact(state, index, lengthAt);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static long convertToText(long state, int index, long lengthAt) {
        try {
            return (long) CONVERT_TO_TEXT.invokeExact(state, index, lengthAt);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static long length(long state, int index) {
        try {
            return (long) LENGTH.invokeExact(state, index);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void rawGet(long state, int table) {
        try {
            RAW_GET.invokeExact(state, table);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void rawGetAt(long state, int table, int position) {
        try {
            RAW_GET_AT.invokeExact(state, table, position);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void rawSet(long state, int table) {
        try {
            RAW_SET.invokeExact(state, table);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void rawSetAt(long state, int table, int position) {
        try {
            RAW_SET_AT.invokeExact(state, table, position);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int next(long state, int table) {
        try {
            return (int) NEXT.invokeExact(state, table);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void pushNil(long state) {
        try {
            PUSH_NIL.invokeExact(state);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void pushBoolean(long state, int value) {
        try {
            PUSH_BOOLEAN.invokeExact(state, value);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void pushNumber(long state, double value) {
        try {
            PUSH_NUMBER.invokeExact(state, value);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void pushText(long state, long text, long length) {
        try {
            PUSH_TEXT.invokeExact(state, text, length);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void pushPointer(long state, long pointer) {
        try {
            PUSH_POINTER.invokeExact(state, pointer);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void pushValue(long state, int index) {
        try {
            PUSH_VALUE.invokeExact(state, index);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void pushClosure(long state, long function, int upvalues) {
        try {
            PUSH_CLOSURE.invokeExact(state, function, upvalues);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void createTable(long state, int elements, int fields) {
        try {
            CREATE_TABLE.invokeExact(state, elements, fields);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void replace(long state, int index) {
        try {
            REPLACE.invokeExact(state, index);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static int reference(long state, int table) {
        try {
            return (int) REFERENCE.invokeExact(state, table);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void release(long state, int table, int reference) {
        try {
            RELEASE.invokeExact(state, table, reference);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static long allocate(long allocator, long data, long block, long oldSize, long newSize) {
        try {
            return (long) ALLOCATE.invokeExact(allocator, data, block, oldSize, newSize);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }
}
