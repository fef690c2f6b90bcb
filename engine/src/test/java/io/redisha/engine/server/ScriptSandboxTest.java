package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScriptSandboxTest extends WithNodes {
    private TestNode node;
    private Wire wire;

    @BeforeEach
    void connect() throws IOException {
        node = start("script-max-memory 4mb");
        wire = node.connect();
    }

    private String eval(String script) throws IOException {
        return wire.sendWords("EVAL", script, "0").read();
    }

    /** Each must fail, and leave Lua fit for the next script. */
    private void assertAllFail(String reason, String... scripts) throws IOException {
        for (String script : scripts) {
            assertThat(eval(script)).as(script).startsWith("-").containsPattern(reason);
            assertThat(eval("return #cjson.decode(redis.call('echo', '[1,2]')) + #('x'):rep(1e5)"))
                    .as("after " + script)
                    .isEqualTo("100002");
        }
    }

    @Test
    void luaIsLoadedOnlyForTheFirstScript() throws IOException {
        assertThat(wire.askAll("SCRIPT FLUSH", "FUNCTION FLUSH", "FUNCTION LIST"))
                .containsExactly(OK, OK, "[]");
        assertThat(node.info("used_memory_lua")).isEqualTo("0");
        eval("return 1");
        assertThat(node.info("used_memory_lua")).isNotEqualTo("0");
    }

    @Test
    void nothingOutsideTheSandboxHasAName() throws IOException {
        for (String name : "io os debug package require jit ffi java dofile loadfile print getfenv setfenv newproxy"
                .split(" ", -1)) {
            assertAllFail(
                    "nonexistent global variable", "return " + name, "return loadstring('return " + name + "')()");
        }
    }

    @Test
    void neitherBytecodeNorForeignNumbersCompile() throws IOException {
        assertThat(eval("return loadstring(string.dump(function() end)) == nil"))
                .isEqualTo("1");
        assertAllFail("Error compiling", "\033LJ", "return 1LL", "return 0x1p+2i", "#'\nreturn 1ULL --'");
        assertThat(eval("return select(2, loadstring('return 1LL'))")).contains("malformed number");
    }

    @Test
    void noScriptChangesWhatAnotherSees() throws IOException {
        assertAllFail(
                "readonly table",
                "leak = 1",
                "_G.type = nil",
                "rawset(string, 'rep', 1)",
                "setmetatable(redis, nil)",
                "table.insert(_G, 1)",
                "getmetatable('').__index = {}",
                "getmetatable('').__index.rep = nil",
                "getmetatable(_G).__index = {}",
                "select(2, pairs(math)).pi = 3",
                "select(2, next(getmetatable(''))).rep = nil");
        eval("cjson.encode_number_precision(1) cjson.new().encode = nil redis.setresp(3)");
        assertThat(eval("return {cjson.encode(123), type(redis.call('get', 'missing'))}"))
                .isEqualTo("[123, boolean]");
    }

    @Test
    void memoryIsCappedHoweverItIsAskedFor() throws IOException {
        wire.ask("SETRANGE large 5000000 x");
        assertAllFail(
                "not enough memory \\(script-max-memory\\)",
                "return '" + "x".repeat(5_000_000) + "'",
                "return ('x'):rep(1e9)",
                "local s = 'x' while true do s = s .. s end",
                "local t = {} while true do t[#t + 1] = {} end",
                "local t = {} while true do t[#t + 1] = redis.call('echo', #t) end",
                "local t = {} while true do t[#t + 1] = cjson.decode('[[],[]]') end",
                "local t = {} while true do t[#t + 1] = coroutine.create(function() end) end",
                "return redis.call('get', 'large')",
                "local t = {} for i = 1, 60 do t = {t, t} end return t",
                "local t = {} for i = 1, 60 do t = {t, t} end return cjson.encode(t)",
                "local t = {} for i = 1, 20 do t[i] = t end return cmsgpack.pack(t)");
        assertThat(wire.sendWords("EVAL", "return 1", "0", "x".repeat(5_000_000))
                        .read())
                .contains("not enough memory");
    }

    @Test
    void endlessRecursionIsAnError() throws IOException {
        node.set("script-max-memory 64mb");
        assertAllFail(
                "overflow|nest|too complex|too many|syntax levels",
                "local function f() return 1 + f() end return f()",
                "local function f() return (('x'):gsub('.', f)) end return f()",
                "local function f() table.sort({1, 2}, f) end f()",
                "local function f() coroutine.wrap(f)() end f()",
                "local function f() assert(coroutine.resume(coroutine.create(f))) end f()",
                "local t = setmetatable({}, {__tostring = function(t) return (('%s'):format(t)) end}) tostring(t)",
                "return tostring(setmetatable({}, {__tostring = tostring}))",
                "return ('%s'):format(setmetatable({}, {__tostring = tostring}))",
                "local t = {} return tostring(setmetatable(t, {__tostring = t, __call = tostring}))",
                "return _G[setmetatable({}, {__tostring = tostring})]",
                "return ('a'):rep(1e5):find(('a?'):rep(1e5))",
                "return " + "(".repeat(100_000),
                "return {unpack({}, 1, 2^31 - 1)}",
                "local t = {} t.t = t return cjson.encode(t)",
                "cjson.encode_max_depth(1e9) local t = {} t.t = t return cjson.encode(t)",
                "cjson.decode_max_depth(1e9) return cjson.decode(('['):rep(1e5))",
                "return cmsgpack.unpack(('\\145'):rep(1e5))",
                "return struct.unpack(('b'):rep(1e5), ('x'):rep(1e5))");
        assertThat(eval("local t = {} t[1] = t return t")).contains("-ERR reached lua stack limit");
    }

    @Test
    void sortsThatCompareBySortingAreWatchedLikeAnyRecursion() throws IOException {
        node.set("script-max-memory 256mb");
        assertAllFail("stack overflow", """
                local sort, threads, at = table.sort, {}, 0
                local chain = {function() at = at + 1 threads[at]() end, {1, 2}}
                for i = 1, 6000 do chain = {sort, chain} end
                for i = 1, 500 do threads[i] = coroutine.wrap(function() sort(chain, sort) end) end
                sort(chain, sort)""");
        assertThat(eval("local t = {1, 3, 2} table.sort(t, function(a, b) return a > b end) return t"))
                .isEqualTo("[3, 2, 1]");
        assertAllFail("user_script:1: bad argument #1 to 'sort'", "table.sort(1)");
    }

    @Test
    void iteratorsIgnoreMetamethodsThatCouldLoopUnwatched() throws IOException {
        assertThat(eval("local t = setmetatable({}, {__ipairs = error, __pairs = error}) ipairs(t) pairs(t) return 1"))
                .isEqualTo("1");
    }

    @Test
    void aScriptsOwnFunctionKeepsAllItsResultsWhateverItsName() throws IOException {
        for (String body : List.of(
                "local rcall = two return rcall()",
                "local function error() return 1, 2 end return error()",
                "local _, --[[ ) ]] redis = 0, {call = two} return redis.call()",
                "return (function(math) return math.random() end)({random = two})",
                "local t = {} function t:f(_, error) return error() end return t:f(0, two)",
                "for _, cjson in ipairs({{encode = two}}) do return cjson.encode() end")) {
            assertThat(eval("local function two() return 1, 2 end return {(function() " + body + " end)()}"))
                    .as(body)
                    .isEqualTo("[1, 2]");
        }
        assertAllFail("on @user_script:2", "local a, b = pcall(redis.call, 'ping')\nreturn redis.call('get')");
        assertAllFail("user_script:1: bad argument #1 to 'tostring'", "tostring()");
    }

    @Test
    void theArgumentsOfOneScriptTakeNoMemoryFromTheNext() throws IOException {
        for (String letter : List.of("a", "b")) {
            assertThat(wire.sendWords("EVAL", "return #ARGV[1]", "0", letter.repeat(3_000_000))
                            .read())
                    .isEqualTo("3000000");
        }
    }

    @Test
    void malformedDataIsAnError() throws IOException {
        assertAllFail(
                "Missing bytes", "cmsgpack.unpack('\\221\\255\\255\\255\\255')", "cmsgpack.unpack('\\219\\255aaa')");
        assertAllFail(
                "table index is", "cmsgpack.unpack('\\129\\192\\1')", "cmsgpack.unpack('\\129\\202\\255\\255aa\\1')");
        assertAllFail("too short", "struct.unpack('b', 'a', -5)", "struct.unpack('bc0', '\\255a')");
        assertAllFail("ERR unknown error", "error({})");
        assertThat(eval("return type(struct.unpack('d', ('\\255'):rep(8)))")).isEqualTo("number");
    }

    @Test
    void equalTablesAreEncodedAlikeOnEveryNode() throws IOException {
        String encode = " return cjson.encode(t) .. redis.sha1hex(cmsgpack.pack(t))";
        String here = eval("local t = {} for i = 1, 50 do t['k' .. i] = i end" + encode);
        wire = start().connect();
        assertThat(eval("local t = {} for i = 50, 1, -1 do t['k' .. i] = i end" + encode))
                .isEqualTo(here)
                .contains("\"k50\":50");
    }

    @Test
    void scriptsMadeUpForEachRequestDoNotPushOutLoadedOnes() throws IOException {
        String digest = wire.sendWords("SCRIPT", "LOAD", "return 7").read();
        List<String> numbers =
                IntStream.range(0, 600).mapToObj(Integer::toString).toList();
        for (String number : numbers) {
            assertThat(eval("local _ = '" + number + "x".repeat(10_000) + "' return " + number))
                    .isEqualTo(number);
        }
        assertThat(wire.ask("EVALSHA " + digest + " 0")).isEqualTo("7");
    }
}
