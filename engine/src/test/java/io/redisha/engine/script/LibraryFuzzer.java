package io.redisha.engine.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** Has a script decode the input with one of Lua's libraries, and encode what that gave. */
public final class LibraryFuzzer implements Target, Host {
    /** No input needs nearly this much, so only a leak or a believed length can use it up. */
    private static final long MEMORY_LIMIT_BYTES = 32 * 1024 * 1024;

    private static final String VALUE = """
            local value = {1, -200, 70000, 2^40, 0.1, 1e300, true, false, 'text\\n\\1', ('x'):rep(40), {}, {a = {b = 2}}}
            """;

    /** A script returns 1 or 0, and fails on a finding. */
    private static final String PRELUDE = """
            local function try(...)
              local function judge(ok, ...)
                local problem = not ok and tostring((...)) or ''
                assert(not problem:find('internal error') and not problem:find('not enough memory'), problem)
                return ok, ...
              end
              return judge(pcall(...))
            end
            local input = ARGV[1]
            """;

    private final Interpreter interpreter = new Interpreter(this, "7.2.4", 1);
    private final List<String> seedScripts;
    private final Program program;

    private LibraryFuzzer(String script, String... seedScripts) {
        this.seedScripts = List.of(seedScripts);
        program = interpreter.compile("target", Slice.of(PRELUDE + script));
    }

    public static Target cjson() {
        return new LibraryFuzzer(
                """
                cjson.decode_invalid_numbers(#input % 4 ~= 0)
                cjson.decode_max_depth(1e6)
                local ok, value = try(cjson.decode, input)
                if not ok then return 0 end
                local encoded, text = try(cjson.encode, value)
                assert(not encoded or cjson.encode(cjson.decode(text)) == text, text)
                return 1
                """,
                VALUE + "return cjson.encode(value)", "return '[null, 0x1.8p1, -inf, nan, \"\\\\ud83d\\\\ude00\"] '");
    }

    public static Target cmsgpack() {
        return new LibraryFuzzer("""
                try(cmsgpack.unpack_one, input, #input % 7)
                try(cmsgpack.unpack_limit, input, 2, #input % 3)
                local ok, value = try(cmsgpack.unpack, input)
                if not ok then return 0 end
                try(cmsgpack.unpack, cmsgpack.pack(value))
                try(cjson.encode, value)
                return 1
                """, VALUE + "return cmsgpack.pack(value, nil, {[0.5] = 1})");
    }

    /** The input is a format, a zero byte, and data. */
    public static Target struct() {
        return new LibraryFuzzer(
                """
                local format, data = input:match('^(%Z*)%z?(.*)')
                try(struct.size, format)
                try(struct.unpack, format, data, #data - 4)
                local function repack(ok, ...)
                  if ok then try(struct.pack, format, ...) end
                  return ok and 1 or 0
                end
                return repack(try(struct.unpack, format, data))
                """,
                "return '>!4bHi3xl<fd\\0' .. struct.pack('>!4bHi3xl<fd', 1, 2, -3, 4, 0.5, 0.25)",
                "return 'sBc0c2I16\\0' .. struct.pack('sBc0c2I16', 'a', 2, 'bc', 'de', 5)");
    }

    @Override
    public List<byte[]> seeds() {
        return seedScripts.stream()
                .map(script -> run(interpreter.compile("seed", Slice.of(script)), new byte[0]))
                .map(bulk -> bulk.substring(bulk.indexOf('\n') + 1, bulk.length() - 2)
                        .getBytes(ISO_8859_1))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        return run(program, input).equals(":1\r\n");
    }

    private String run(Program script, byte[] argument) {
        Request request = new Request();
        request.begin();
        // The command, the script and the count of keys come first, and are not read.
        for (int i = 0; i < 4; i++) {
            request.add(argument, 0, argument.length);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RespWriter reply = new RespWriter(bytes::write);
        assertThat(interpreter.run(script, request, 0, reply)).isNull();
        reply.drain();
        return bytes.toString(ISO_8859_1);
    }

    @Override
    public void close() {
        interpreter.close();
    }

    @Override
    public void call(Request request, boolean resp3) {
        throw new AssertionError("the scripts call no command");
    }

    @Override
    public boolean permits(Request request) {
        return false;
    }

    @Override
    public void setReplicated(boolean replicated) {}

    @Override
    public String interruption() {
        return null;
    }

    @Override
    public long memoryLimitBytes() {
        return MEMORY_LIMIT_BYTES;
    }
}
