package io.redisha.engine.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;

/** The settings of cjson. They last for one script, so that none can change how another's data is encoded. */
final class JsonOptions {
    enum Switch {
        OFF,
        ON,
        NULL
    }

    private static final int DEFAULT_DEPTH = 1000;
    private static final int MAX_PRECISION = 14;
    private static final int UNBOUNDED = Integer.MAX_VALUE;
    private static final List<String> SWITCHES = List.of("off", "on", "null");

    private final Lua lua;
    boolean convertSparse;
    int sparseRatio;
    int sparseSafe;
    int encodeDepth;
    int decodeDepth;
    int precision;
    Switch encodeInvalid = Switch.OFF;
    boolean decodeInvalid;
    private boolean keepBuffer;

    JsonOptions(Lua lua) {
        this.lua = lua;
        reset();
    }

    void reset() {
        convertSparse = false;
        sparseRatio = 2;
        sparseSafe = 10;
        encodeDepth = DEFAULT_DEPTH;
        decodeDepth = DEFAULT_DEPTH;
        precision = MAX_PRECISION;
        encodeInvalid = Switch.OFF;
        decodeInvalid = true;
        keepBuffer = true;
    }

    private interface Option {
        void exchange(Arguments given);
    }

    /** Each sets what it is given, and returns what is set. */
    Map<String, Lua.Function> functions() {
        return Map.ofEntries(
                option("encode_sparse_array", 3, given -> {
                    convertSparse = exchange(given, convertSparse);
                    sparseRatio = exchange(given, 2, sparseRatio, 0, UNBOUNDED);
                    sparseSafe = exchange(given, 3, sparseSafe, 0, UNBOUNDED);
                }),
                option("encode_max_depth", 1, given -> encodeDepth = exchange(given, encodeDepth, UNBOUNDED)),
                option("decode_max_depth", 1, given -> decodeDepth = exchange(given, decodeDepth, UNBOUNDED)),
                option("encode_number_precision", 1, given -> precision = exchange(given, precision, MAX_PRECISION)),
                option("encode_keep_buffer", 1, given -> keepBuffer = exchange(given, keepBuffer)),
                option("encode_invalid_numbers", 1, given -> encodeInvalid = exchange(given, encodeInvalid, true)),
                option("decode_invalid_numbers", 1, given -> decodeInvalid = exchange(given, decodeInvalid)));
    }

    private Map.Entry<String, Lua.Function> option(String name, int count, Option option) {
        Arguments given = new Arguments(lua, name);
        return Map.entry(name, () -> {
            given.check(lua.top() <= count, count + 1, "found too many arguments");
            while (lua.top() < count) {
                lua.pushNil();
            }
            option.exchange(given);
            return count;
        });
    }

    /** For an option whose only argument is positive. */
    private int exchange(Arguments given, int current, int most) {
        return exchange(given, 1, current, 1, most);
    }

    private int exchange(Arguments given, int index, int current, int least, int most) {
        int value = given.integer(index, current);
        given.check(value >= least && value <= most, 1, "expected integer between " + least + " and " + most);
        lua.push(value);
        return value;
    }

    private boolean exchange(Arguments given, boolean current) {
        return exchange(given, current ? Switch.ON : Switch.OFF, false) == Switch.ON;
    }

    private Switch exchange(Arguments given, Switch current, boolean nullable) {
        Switch value = current;
        if (lua.type(1) == Lua.BOOLEAN) {
            value = lua.toBoolean(1) ? Switch.ON : Switch.OFF;
        } else if (!given.isAbsent(1)) {
            String word = new String(given.bytes(1), UTF_8);
            given.check(
                    SWITCHES.contains(word) && (nullable || !word.equals("null")), 1, "invalid option '" + word + "'");
            value = Switch.values()[SWITCHES.indexOf(word)];
        }
        if (value == Switch.NULL) {
            lua.push("null");
        } else {
            lua.push(value == Switch.ON);
        }
        return value;
    }
}
