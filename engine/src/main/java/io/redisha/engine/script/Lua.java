package io.redisha.engine.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.CommandException;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Lua state and its stack. Lua raises errors by unwinding the C stack, which must never pass a Java frame, so only
 * raw operations that cannot fail are offered, and a {@link Function} that throws returns its error for Lua to raise.
 */
final class Lua implements AutoCloseable {
    static final int NIL = 0;
    static final int BOOLEAN = 1;
    static final int POINTER = 2;
    static final int NUMBER = 3;
    static final int STRING = 4;
    static final int TABLE = 5;
    static final int FUNCTION = 6;

    static final int OK = 0;
    static final int OUT_OF_MEMORY = 4;

    private static final Logger LOG = LoggerFactory.getLogger(Lua.class);
    private static final List<String> TYPE_NAMES = List.of(
            "no value", "nil", "boolean", "userdata", "number", "string", "table", "function", "userdata", "thread");
    private static final int REGISTRY = -10_000;
    private static final int FIRST_UPVALUE = -10_003;
    private static final int COUNT_HOOK = 8;
    private static final int GC_COLLECT = 2;
    private static final int GC_KILOBYTES = 3;
    private static final int GC_ODD_BYTES = 4;
    private static final int STAGING_BYTES = 32 * 1024;

    /** The first of the two values with which a function fails. Scripts never see it. */
    private static final long FAILURE = 1;

    interface Function {
        /**
         * Takes its arguments from the stack, and returns how many results it has pushed.
         *
         * @throws LuaError to raise a string
         * @throws CommandException to raise an error table
         */
        int call();
    }

    final LuaHeap heap;
    private final Arena arena = Arena.ofShared();

    /** Where Lua puts a second result, such as a string's length. */
    private final long resultAddress = arena.allocate(Long.BYTES, Long.BYTES).address();

    private final long staging = arena.allocate(STAGING_BYTES).address();
    private final List<Function> functions = new ArrayList<>();
    private final long main = LuaApi.newState();
    private final long entrance = callback(this, "enter", "(J)I");
    private final long hook = callback(this, "onHook", "(JJ)V");
    private final LongConsumer watcher;

    /** The coroutine that has called Java, or else the main one. */
    private long state = main;

    /** @param watcher is called as code runs, with an address near the end of the C stack */
    Lua(LongConsumer watcher) {
        if (main == 0) {
            throw new OutOfMemoryError("the system refused the memory for Lua");
        }
        this.watcher = watcher;
        long allocator = LuaApi.getAllocator(main, resultAddress);
        long data = LuaLibrary.readLong(resultAddress);
        long usedBytes = 1024L * LuaApi.collect(main, GC_KILOBYTES, 0) + LuaApi.collect(main, GC_ODD_BYTES, 0);
        heap = new LuaHeap(allocator, data, usedBytes);
        LuaApi.setAllocator(main, callback(heap, "allocate", "(JJJJ)J"), data);
    }

    private long callback(Object target, String method, String signature) {
        return LuaLibrary.callback(MethodHandles.lookup(), target, method, signature, arena);
    }

    /** Lua's {@code lua_CFunction}. */
    int enter(long caller) {
        long outer = state;
        state = caller;
        heap.refusing = false;
        try {
            return functions.get((int) toNumber(FIRST_UPVALUE)).call();
        } catch (LuaError e) {
            return fail(e.text(), false);
        } catch (CommandException e) {
            return fail(e.reply(), true);
        } catch (OutOfMemoryError e) {
            return fail(LuaError.NO_HEAP.text(), false);
        } catch (RuntimeException | Error e) {
            LOG.error("A script's call failed", e);
            return fail("internal error: see the server's log", false);
        } finally {
            heap.refusing = true;
            state = outer;
        }
    }

    private int fail(String message, boolean asTable) {
        setTop(0);
        pushFailure();
        if (asTable) {
            LuaApi.createTable(state, 0, 1);
            push("err");
            push(message);
            LuaApi.rawSet(state, -3);
        } else {
            push(message);
        }
        return 2;
    }

    /** Lua's {@code lua_Hook}. */
    void onHook(long caller, long record) {
        try {
            watcher.accept(record);
        } catch (RuntimeException | Error e) {
            LOG.error("Watching a script failed", e);
        }
    }

    /** Has the watcher called after every so many instructions. */
    void watch(int instructions) {
        setHook(hook, instructions);
    }

    long currentHook() {
        return LuaApi.getHook(main);
    }

    void setHook(long function, int instructions) {
        LuaApi.setHook(main, function, COUNT_HOOK, instructions);
    }

    /** Pushes the compiled chunk, or else the error. */
    boolean load(Slice source, String name) {
        try (Arena temporary = Arena.ofConfined()) {
            long text = temporary.allocate(source.length() + 1L).address();
            LuaLibrary.write(text, source.array(), source.offset(), source.length());
            long nameAddress = temporary.allocateFrom(name).address();
            heap.refusing = true;
            return LuaApi.load(state, text, source.length(), nameAddress) == OK;
        } finally {
            heap.refusing = false;
        }
    }

    /** @param handler the index of the function that turns an error into the result, or 0 */
    int call(int arguments, int results, int handler) {
        heap.refusing = true;
        int status = LuaApi.protectedCall(state, arguments, results, handler);
        heap.refusing = false;
        return status;
    }

    void collectGarbage() {
        LuaApi.collect(main, GC_COLLECT, 0);
    }

    /** Whether there is room for another level of nesting. A function starts with that much. */
    boolean hasRoom() {
        return LuaApi.checkStack(state, 16) != 0;
    }

    void requireRoom() {
        if (!hasRoom()) {
            throw new LuaError("stack overflow");
        }
    }

    int top() {
        return LuaApi.getTop(state);
    }

    /** Only downwards. */
    void setTop(int top) {
        LuaApi.setTop(state, top);
    }

    void pop(int count) {
        setTop(-count - 1);
    }

    int type(int index) {
        return LuaApi.type(state, index);
    }

    String typeName(int index) {
        return TYPE_NAMES.get(type(index) + 1);
    }

    /** Also true of a string that spells a number. */
    boolean isNumber(int index) {
        return LuaApi.isNumber(state, index) != 0;
    }

    /** Turns a number at the index into a string, and returns whether a string is there. */
    boolean makeString(int index) {
        int type = type(index);
        return type == STRING || (type == NUMBER && LuaApi.convertToText(state, index, 0) != 0);
    }

    boolean toBoolean(int index) {
        return LuaApi.toBoolean(state, index) != 0;
    }

    double toNumber(int index) {
        return LuaApi.toNumber(state, index);
    }

    /** Of a string or a table, and nothing else. */
    int length(int index) {
        return (int) LuaApi.length(state, index);
    }

    /** Appends a string, and nothing else. */
    void copy(int index, Buffer target) {
        long address = LuaApi.toText(state, index, resultAddress);
        int length = (int) LuaLibrary.readLong(resultAddress);
        int at = target.extend(length);
        LuaLibrary.read(address, target.array(), at, length);
    }

    /** Of a string, and nothing else. */
    byte[] toBytes(int index) {
        byte[] bytes = new byte[length(index)];
        LuaLibrary.read(LuaApi.toText(state, index, 0), bytes, 0, bytes.length);
        return bytes;
    }

    String toText(int index) {
        return new String(toBytes(index), UTF_8);
    }

    void pushNil() {
        LuaApi.pushNil(state);
    }

    /** {@code cjson.null} */
    void pushNull() {
        LuaApi.pushPointer(state, 0);
    }

    void pushFailure() {
        LuaApi.pushPointer(state, FAILURE);
    }

    void push(boolean value) {
        LuaApi.pushBoolean(state, value ? 1 : 0);
    }

    void push(double value) {
        LuaApi.pushNumber(state, value);
    }

    /** For names and messages, so it is never refused. */
    void push(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        pushUnchecked(bytes, 0, bytes.length);
    }

    void push(Slice text) {
        push(text.array(), text.offset(), text.length());
    }

    void push(Buffer text) {
        push(text.array(), 0, text.size());
    }

    void push(byte[] array, int offset, int length) {
        heap.require(length);
        pushUnchecked(array, offset, length);
    }

    private void pushUnchecked(byte[] array, int offset, int length) {
        if (length <= STAGING_BYTES) {
            pushVia(staging, array, offset, length);
        } else {
            try (Arena temporary = Arena.ofConfined()) {
                pushVia(temporary.allocate(length).address(), array, offset, length);
            }
        }
    }

    private void pushVia(long address, byte[] array, int offset, int length) {
        LuaLibrary.write(address, array, offset, length);
        LuaApi.pushText(state, address, length);
    }

    void push(Function function) {
        push(functions.size());
        functions.add(function);
        LuaApi.pushClosure(state, entrance, 1);
    }

    void pushNative(String symbol) {
        LuaApi.pushClosure(state, LuaLibrary.addressOf(symbol), 0);
    }

    void pushCopy(int index) {
        LuaApi.pushValue(state, index);
    }

    void pushTable(int elements, int fields) {
        heap.require(8L * elements + 48L * fields);
        LuaApi.createTable(state, elements, fields);
    }

    /** Pops a value into the index. */
    void replace(int index) {
        LuaApi.replace(state, index);
    }

    /** Replaces the key on top with its value, and returns that one's type. */
    int rawGet(int table) {
        LuaApi.rawGet(state, table);
        return type(-1);
    }

    void rawGet(int table, int position) {
        LuaApi.rawGetAt(state, table, position);
    }

    /** Pops a value and its key, which must be neither nil nor NaN. */
    void rawSet(int table) {
        heap.require(0);
        LuaApi.rawSet(state, table);
    }

    void rawSet(int table, int position) {
        heap.require(0);
        LuaApi.rawSetAt(state, table, position);
    }

    /** Replaces the key on top with the next key and its value, or pops it at the end. */
    boolean next(int table) {
        return LuaApi.next(state, table) != 0;
    }

    /** Pops a value, and keeps it until it is released. */
    int keep() {
        return LuaApi.reference(state, REGISTRY);
    }

    int keep(String text) {
        push(text);
        return keep();
    }

    void pushKept(int reference) {
        rawGet(REGISTRY, reference);
    }

    void release(int reference) {
        LuaApi.release(state, REGISTRY, reference);
    }

    @Override
    public void close() {
        heap.detach(main);
        LuaApi.close(main);
        arena.close();
    }
}
