package io.redisha.engine.script;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compiles and runs scripts and functions in the sandbox that {@code sandbox.lua} builds. LuaJIT's compiler is never
 * opened, so all code passes the hook that watches the time and the C stack.
 */
public final class Interpreter implements AutoCloseable {
    private static final int WATCH_INSTRUCTIONS = 1000;

    /** Callbacks and coroutines nest on the C stack. It can grow by several times this between two looks. */
    private static final long MAX_C_STACK_BYTES = 2 * 1024 * 1024;

    private static final String NO_MEMORY = "ERR " + LuaError.NO_MEMORY.text();
    private static final int FIRST_KEY = 3;

    // What sandbox.lua returns stays at the bottom of the stack.
    private static final int HANDLER = 1;
    private static final int GLOBALS = 2;
    private static final int ADOPT = 3;
    private static final int RUN_LIBRARY = 4;
    private static final int END_LIBRARY = 5;
    private static final int KEYS = 6;
    private static final int ARGV = 7;
    private static final int BASE = ARGV;

    private final Host host;
    private final Lua lua = new Lua(this::watch);
    private final Names names = new Names(lua);
    private final Buffer scratch = new Buffer(lua.heap);
    private final JsonOptions jsonOptions = new JsonOptions(lua);
    private final Registrations registrations = new Registrations(lua);
    private final ReplyEncoder encoder = new ReplyEncoder(lua, names);
    private final RedisApi redis;

    /** Lua's own hook, which calls a function that raises {@link #abortion}. A Java hook could not. */
    private final long abortingHook;

    /** The error that is ending the running script, if one is. */
    private @Nullable String abortion;

    private boolean running;
    private long stackBottom;
    private long collectAtBytes;

    /** @param version of Redis, as scripts are told it */
    public Interpreter(Host host, String version, long randomSeed) {
        this.host = host;
        redis = new RedisApi(lua, names, host);
        // Opening jit is what would turn the compiler on.
        for (String library : List.of("base", "table", "string", "math", "bit", "debug")) {
            lua.pushNative("luaopen_" + library);
            requireOk(lua.call(0, 0, 0) == Lua.OK);
        }
        requireOk(lua.load(sandbox(), "=sandbox"));
        pushFunctions(new Randoms(lua, randomSeed));
        lua.push(version);
        lua.pushFailure();
        lua.pushNull();
        requireOk(lua.call(4, BASE, 0) == Lua.OK);
        abortingHook = lua.currentHook();
        // The first look is from here, where the stack is shallow.
        lua.watch(1);
        requireOk(lua.load(Slice.of("local _ = {}"), "=probe") && lua.call(0, 0, 0) == Lua.OK);
        lua.watch(WATCH_INSTRUCTIONS);
        lua.collectGarbage();
    }

    private static Slice sandbox() {
        try (InputStream source = requireNonNull(Interpreter.class.getResourceAsStream("sandbox.lua"))) {
            return Slice.of(source.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void requireOk(boolean ok) {
        if (!ok) {
            throw new IllegalStateException("Lua did not start: " + lua.toText(-1));
        }
    }

    private void pushFunctions(Randoms randoms) {
        lua.pushTable(0, 0);
        setAll(redis.functions());
        setAll(Map.of(
                "register_function", registrations::register,
                "random", randoms::next,
                "randomseed", randoms::seed,
                "compile", this::compileForScript,
                "abortion", this::pushAbortion));
        setTable("cjson", jsonOptions.functions());
        setAll(Map.of(
                "encode", new JsonEncoder(lua, jsonOptions, scratch)::encode,
                "decode", this::decodeJson));
        setTable(
                "cmsgpack",
                Map.of(
                        "pack", new MessagePackEncoder(lua, scratch)::pack,
                        "unpack", () -> new MessagePackDecoder(lua, "unpack").unpackAll(),
                        "unpack_one", () -> new MessagePackDecoder(lua, "unpack_one").unpackOne(),
                        "unpack_limit", () -> new MessagePackDecoder(lua, "unpack_limit").unpackSome()));
        setTable(
                "struct",
                Map.of(
                        "pack", () -> new Struct(lua, "pack").pack(scratch),
                        "unpack", () -> new Struct(lua, "unpack").unpack(),
                        "size", () -> new Struct(lua, "size").size()));
    }

    private void setTable(String name, Map<String, Lua.Function> functions) {
        lua.push(name);
        lua.pushTable(0, functions.size());
        setAll(functions);
        lua.rawSet(-3);
    }

    private void setAll(Map<String, Lua.Function> functions) {
        functions.forEach((name, function) -> {
            lua.push(name);
            lua.push(function);
            lua.rawSet(-3);
        });
    }

    private int decodeJson() {
        return new JsonDecoder(lua, jsonOptions, scratch).decode();
    }

    /** Returns the chunk or the error. */
    private int compileForScript() {
        Arguments arguments = new Arguments(lua, "loadstring");
        Slice source = Slice.of(arguments.bytes(1));
        Slice name = arguments.isAbsent(2) ? source : Slice.of(arguments.bytes(2));
        lua.load(Source.adapt(source), name.toString());
        return 1;
    }

    private int pushAbortion() {
        if (abortion == null) {
            return 0;
        }
        lua.push(abortion);
        return 1;
    }

    private void watch(long stackAddress) {
        if (stackBottom == 0) {
            stackBottom = stackAddress;
        }
        if (running) {
            abortion = stackBottom - stackAddress > MAX_C_STACK_BYTES ? "ERR C stack overflow" : host.interruption();
        }
        if (abortion != null) {
            // At every instruction, so that pcall cannot carry on.
            lua.setHook(abortingHook, 1);
        }
    }

    public Program compile(String name, Slice script) {
        Set<ScriptFlag> flags = Shebang.flagsOf(script);
        prepare();
        try {
            lua.pushCopy(ADOPT);
            load(script, "@user_script", "Error compiling script (new function): ");
            if (lua.call(1, 1, 0) != Lua.OK) {
                throw new CommandException(NO_MEMORY);
            }
            return new Program(name, false, flags, null, lua.keep());
        } finally {
            finish();
        }
    }

    /** Runs a library's code, and returns the functions that it registered. */
    public List<Program> loadLibrary(Slice source) {
        prepare();
        try {
            lua.pushCopy(RUN_LIBRARY);
            load(source, "@user_function", "Error compiling function: ");
            registrations.begin();
            int status = call(1);
            List<Program> functions = registrations.end();
            if (status != Lua.OK || abortion != null) {
                functions.forEach(this::release);
                throw CommandException.error("Error registering functions: " + errorText(status));
            }
            return functions;
        } finally {
            finish();
            lua.heap.setLimit(Long.MAX_VALUE);
            lua.pushCopy(END_LIBRARY);
            requireOk(lua.call(0, 0, 0) == Lua.OK);
        }
    }

    private void load(Slice source, String chunkName, String errorPrefix) {
        if (!lua.load(Source.adapt(Shebang.codeOf(source)), chunkName)) {
            String problem = lua.toText(-1);
            throw problem.equals(LuaError.OUT_OF_MEMORY)
                    ? new CommandException(errorText(Lua.OUT_OF_MEMORY))
                    : CommandException.error(errorPrefix + problem);
        }
    }

    /** Whether what failed with this error may work once there is more room. */
    public static boolean isLackOfMemory(CommandException error) {
        return error.reply().contains(LuaError.OUT_OF_MEMORY);
    }

    public void release(Program program) {
        lua.release(program.reference());
    }

    /**
     * Writes the reply, unless it is an error.
     *
     * @param request has the keys from its fourth word on, and then the arguments
     */
    public @Nullable Failure run(Program program, Request request, int keyCount, RespWriter reply) {
        prepare();
        try {
            lua.pushKept(program.reference());
            pushList(program, KEYS, request, FIRST_KEY, FIRST_KEY + keyCount);
            pushList(program, ARGV, request, FIRST_KEY + keyCount, request.count());
            int status = call(program.isFunction() ? 2 : 0);
            return status == Lua.OK && abortion == null
                    ? encoder.write(reply, redis.isResp3())
                    : failure(program, status);
        } catch (LuaError e) {
            return failure(program, Lua.OUT_OF_MEMORY);
        } finally {
            finish();
        }
    }

    /** A function takes it as an argument, and a script as a global. */
    private void pushList(Program program, int name, Request request, int from, int to) {
        if (!program.isFunction()) {
            lua.pushCopy(name);
        }
        lua.pushTable(to - from, 0);
        for (int i = from; i < to; i++) {
            lua.push(request.argument(i));
            lua.rawSet(-2, i - from + 1);
        }
        if (!program.isFunction()) {
            lua.rawSet(GLOBALS);
        }
    }

    private int call(int arguments) {
        running = true;
        int status = lua.call(arguments, 1, HANDLER);
        running = false;
        return status;
    }

    /** The handler's result is a table of the message, the position, and whether a command gave the error. */
    private Failure failure(Program program, int status) {
        String message = errorText(status) + " script: " + program.name();
        if (status == Lua.OK || status == Lua.OUT_OF_MEMORY || lua.type(BASE + 1) != Lua.TABLE) {
            return new Failure(message + ".", false);
        }
        lua.rawGet(BASE + 1, 2);
        lua.rawGet(BASE + 1, 3);
        String position = lua.makeString(-2) ? ", on " + lua.toText(-2) : "";
        return new Failure(message + position + ".", lua.toBoolean(-1));
    }

    private String errorText(int status) {
        if (abortion != null) {
            return abortion;
        }
        if (status == Lua.OUT_OF_MEMORY) {
            collectAtBytes = 0;
            return NO_MEMORY;
        }
        if (lua.type(BASE + 1) == Lua.TABLE) {
            lua.rawGet(BASE + 1, 1);
            return lua.makeString(-1) ? lua.toText(-1) : "ERR unknown error";
        }
        // The handler itself failed, for want of stack.
        return "ERR stack overflow";
    }

    private void prepare() {
        lua.heap.setLimit(host.memoryLimitBytes());
    }

    private void finish() {
        lua.setTop(BASE);
        redis.afterRun();
        jsonOptions.reset();
        scratch.clear();
        if (abortion != null) {
            abortion = null;
            lua.watch(WATCH_INSTRUCTIONS);
        }
        if (lua.heap.usedBytes() > collectAtBytes) {
            collectGarbage();
        }
    }

    /** Lua does not collect when it is refused memory, so one script's garbage must not be left for the next. */
    public void collectGarbage() {
        lua.heap.setLimit(Long.MAX_VALUE);
        // The last script's lists stay in the globals until here, which spares most runs the work.
        for (int name : new int[] {KEYS, ARGV}) {
            lua.pushCopy(name);
            lua.pushNil();
            lua.rawSet(GLOBALS);
        }
        lua.collectGarbage();
        long used = lua.heap.usedBytes();
        collectAtBytes = used + (host.memoryLimitBytes() - used) / 4;
    }

    /** Takes part of the reply to {@link Host#call}. */
    public void acceptReply(byte[] bytes, int offset, int length) {
        redis.acceptReply(bytes, offset, length);
    }

    public long usedBytes() {
        return lua.heap.usedBytes();
    }

    @Override
    public void close() {
        lua.close();
    }
}
