package io.redisha.e2e.interop;

import java.util.List;
import java.util.stream.Collectors;

final class DifferentialScripts implements DifferentialFamily {
    private static final List<String> FIXED = """
            return redis.call()
            return redis.pcall('nonsense')
            return redis.call('get')
            return redis.call('echo', {})
            return redis.call('multi')
            return {pcall(redis.call, 'incr')}
            return {xpcall(function() redis.call('incr') end, function(e) return e.err end)}
            return {pcall(error, {1})}
            error('text')
            error({err = 'MINE text'})
            error()
            local t = nil return t.x
            return missing
            global = 1
            redis.call = nil
            rawset(_G, 'a', 1)
            table.insert(redis, 1)
            return {redis.nonsense == nil, rawget(redis, 'LOG_WARNING'), type(_G.type)}
            return {redis.error_reply('A b c'), redis.error_reply('-x'), redis.error_reply(1), redis.status_reply('a')}
            return redis.sha1hex(ARGV[1])
            return redis.sha1hex()
            return redis.setresp(4)
            return redis.set_repl(4)
            return redis.log(9, 'x')
            return {redis.replicate_commands(), redis.breakpoint(), redis.acl_check_cmd('get', 'a')}
            return "\\d\\-\\x41\\z\\65\\n\\\\" .. [==[ return error( ]] ]==] -- return error(
            return redis.call('echo', ')') .. '(', 2
            return loadstring('return ... + 1')(1)
            return {loadstring('return +')}
            local n = 0 return load(function() n = n + 1 return ({'return ', '5'})[n] end)()
            return coroutine.wrap(function() coroutine.yield(redis.call('echo', 'a')) end)()
            local t = {3, 1, 2} table.sort(t, function(a, b) return redis.call('echo', a) < '' .. b end) return t
            return {math.mod(7, 4), table.getn({1}), string.gfind('ab', '.')(), ('a'):rep(2), bit.tohex(bit.bnot(5))}
            math.randomseed(#ARGV[1]) return {math.random(100), math.random(-5, 5), tostring(math.random())}
            return math.random(0)
            return cjson.encode({[20] = 1})
            return cjson.encode({[true] = 1})
            return cjson.encode(type)
            local t = {} t[1] = t return cjson.encode(t)
            return cjson.encode({x = 1, y = 2}) .. cmsgpack.pack({x = 1, y = 2})
            return cjson.decode(('['):rep(1001))
            return cjson.encode()
            cjson.encode_max_depth(0)
            return {cjson.encode_sparse_array()}
            return cmsgpack.pack()
            return {cmsgpack.unpack_limit(cmsgpack.pack(1, 2, 3), 2, 1)}
            return {cmsgpack.unpack_one('a', 2)}
            return {struct.unpack('Bc0s', '\\2abc\\0')}
            return struct.pack('i')
            return +
            """.lines().toList();
    private static final List<String> JSON_PIECES = List.of(
            "[",
            "]",
            "[",
            "]",
            "{\"k\":",
            "}",
            ",",
            ",",
            " ",
            ":",
            "null",
            "true",
            "fals",
            "1",
            "-0.25",
            "1e3",
            "1e",
            "0x1f",
            "+2",
            "01",
            "-",
            "1.",
            ".5",
            "\"a\"",
            "\"",
            "\"\\u00e9\\n\\/\"",
            "\"\\ud83d\\ude00\"",
            "\"\\ud83d\"",
            "\"\\q\"",
            "\"\u00ff\"");
    private static final List<String> STRUCT_OPTIONS =
            List.of("b", "B", "h", "H", "i", "I", "i3", "I5", "l", "L", "f", "d", "x", "<", ">", "!", "!2", " ", "q");

    @Override
    public void step(DifferentialRun run) {
        switch (run.random().nextInt(16)) {
            case 0, 1 -> evaluate(run, run.oneOf(FIXED), run.value());
            case 2, 3, 4, 5 -> callCommand(run);
            case 6, 7 -> evaluate(run, protocol(run) + "return " + value(run, 3, true));
            case 8 -> evaluate(run, "return cjson.encode(" + value(run, 3, false) + ")");
            case 9, 10 ->
                evaluate(
                        run,
                        "return cjson.encode(cjson.decode(ARGV[1]))",
                        String.join("", run.several(0, 6, () -> run.oneOf(JSON_PIECES))));
            case 11 ->
                evaluate(
                        run,
                        "local s = cmsgpack.pack(" + value(run, 3, false) + ") return {s, "
                                + "cmsgpack.pack(cmsgpack.unpack(s)), pcall(cmsgpack.unpack, s:sub(1, -2))}");
            case 12 -> packStruct(run);
            case 13 -> useCache(run);
            default -> useFunctions(run);
        }
    }

    private static void evaluate(DifferentialRun run, String script, Object... arguments) {
        run.sameUndamaged("EVAL", script, 0, List.of(arguments));
    }

    private static String protocol(DifferentialRun run) {
        return run.oneIn(3) ? "redis.setresp(3) " : "";
    }

    private static void callCommand(DifferentialRun run) {
        String shebang = run.oneOf("", "", "", "#!lua\n", "#!lua flags=no-writes\n", "#!lua flags=x\n", "#!perl\n");
        String call = "redis." + run.oneOf("call", "pcall");
        List<String> use = run.oneOf(List.of(
                List.of("string", "'set', KEYS[1], ARGV[1]", "'incrby', KEYS[1], " + number(run)),
                List.of("string", "'setnx', KEYS[1], " + number(run), "'mget', KEYS[1], 'missing'"),
                List.of("list", "'rpush', KEYS[1], unpack(ARGV)", "'lpop', KEYS[1], 2"),
                List.of("list", "'ltrim', KEYS[1], 1, -1", "'blpop', KEYS[1], 0"),
                List.of("zset", "'zadd', KEYS[1], " + number(run) + ", ARGV[1]", "'zpopmin', KEYS[1], 1"),
                List.of("hash", "'hset', KEYS[1], 'f', ARGV[1]", "'hmget', KEYS[1], 'f', 'g'"),
                List.of("string", "'select', 3", "'append', KEYS[1], 'a'")));
        String script = shebang + protocol(run) + "local first = " + call + "(" + use.get(1) + ")\n"
                + run.oneOf("", "local _ = first\n") + "return " + call + "(" + use.get(2) + ")";
        run.same(run.oneIn(6) ? "EVAL_RO" : "EVAL", script, 1, run.key(use.getFirst()), run.value(), "last");
    }

    private static String number(DifferentialRun run) {
        return switch (run.random().nextInt(6)) {
            case 0 -> run.oneOf("0.1", "1e15", "1e-5", "123456.789e3", "1/3", "-2^31", "2^53", "1e100");
            case 1 -> (run.oneIn(2) ? "-" : "") + "2^" + run.random().nextInt(40) + run.oneOf("", "-1");
            case 2 -> Double.toString(run.random().nextGaussian() * 1000);
            default -> Integer.toString(run.random().nextInt(-200, 300));
        };
    }

    /** A table has at most one name, since the order of several is Lua's own choice. */
    private static String value(DifferentialRun run, int depth, boolean isReply) {
        return switch (run.random().nextInt(depth == 0 ? 4 : 8)) {
            case 0 -> run.oneOf("true", "false", "cjson.null", "{}");
            case 1 -> run.oneOf("''", "'a/\"\\0\\127\\200\\r\\n'", "('x'):rep(" + run.oneOf("31", "32", "256") + ")");
            // What does not fit an integer differs by processor.
            case 2, 3 -> isReply ? "(" + number(run) + ") % 1e9" : number(run);
            case 4, 5 ->
                run.several(0, run.oneIn(10) ? 18 : 4, () -> value(run, depth - 1, isReply)).stream()
                        .collect(Collectors.joining(", ", "{", "}"));
            case 6 -> "{" + run.oneOf("name", "[3]", "[0.5]") + " = " + value(run, depth - 1, isReply) + "}";
            default ->
                run.oneOf(
                        "{ok = 'a\\nb'}",
                        "{err = 'A b'}",
                        "{double = 0.25}",
                        "{big_number = '12'}",
                        "{map = {a = 1}}",
                        "{set = {a = 1}}",
                        isReply ? "{verbatim_string = {format = 'md', string = 'a'}}" : "{}",
                        isReply ? "{1, nil, 3}" : "{}");
        };
    }

    private static void packStruct(DifferentialRun run) {
        String format = String.join("", run.several(1, 4, () -> run.oneOf(STRUCT_OPTIONS)));
        String values = String.join(", ", run.several(4, 4, () -> "(" + number(run) + ") % 1e12 - 100"));
        evaluate(
                run,
                "local s = struct.pack(ARGV[1], " + values + ") "
                        + "return {s, struct.size(ARGV[1]), cmsgpack.pack(struct.unpack(ARGV[1], s))}",
                format);
    }

    private static void useCache(DifferentialRun run) {
        String digest = run.sameUndamaged("SCRIPT", "LOAD", "return {#KEYS, #ARGV, " + run.integer() % 9 + "}")
                .text();
        if (run.oneIn(4)) {
            run.same("SCRIPT", "FLUSH", run.maybe("async"));
        }
        run.same("SCRIPT", "EXISTS", digest, "x");
        run.same(run.oneOf("EVALSHA", "EVALSHA_RO"), digest, run.random().nextInt(-1, 4), "a", "b");
    }

    private static void useFunctions(DifferentialRun run) {
        String library = run.oneOf("one", "two");
        String function = run.oneOf("f", "g", "G");
        switch (run.random().nextInt(8)) {
            case 0, 1 ->
                run.sameUndamaged(
                        "FUNCTION",
                        "LOAD",
                        run.maybe("REPLACE"),
                        "#!lua name=" + library + "\nredis.register_function{function_name = '" + function
                                + "', flags = {" + run.oneOf("", "'no-writes'", "'no-writes'", "'allow-oom'", "'x'")
                                + "}, callback = function(keys, args)\nreturn redis.call(args[1], keys[1]) end}");
            case 2 -> run.same("FUNCTION", "DELETE", library);
            case 3 -> run.same("FUNCTION", "LIST", "LIBRARYNAME", library, run.maybe("WITHCODE"));
            case 4 -> {
                String payload =
                        (run.oneIn(2) ? run.onEngine("FUNCTION", "DUMP") : run.onRedis("FUNCTION", "DUMP")).text();
                run.sameUndamaged("FUNCTION", "FLUSH");
                run.sameUndamaged("FUNCTION", "RESTORE", payload, run.maybe(run.oneOf("FLUSH", "REPLACE", "x")));
                run.sameUndamaged("FUNCTION", "STATS");
            }
            default ->
                run.same(
                        run.oneOf("FCALL", "FCALL_RO"),
                        function,
                        1,
                        run.key("string"),
                        run.oneOf("get", "exists", "incr"));
        }
    }
}
