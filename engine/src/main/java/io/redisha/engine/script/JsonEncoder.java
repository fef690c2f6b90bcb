package io.redisha.engine.script;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HexFormat;

/** {@code cjson.encode}. Strings are bytes, which pass unchecked. */
final class JsonEncoder {
    // The characters that have an escape of their own, and in the same order what follows the backslash.
    static final String ESCAPED = "\"\\/\b\f\n\r\t";
    static final String ESCAPES = "\"\\/bfnrt";

    private static final int DELETE = 0x7f;
    private static final int SMALLEST_PLAIN_EXPONENT = -4;

    private final Lua lua;
    private final JsonOptions options;
    private final Buffer out;

    JsonEncoder(Lua lua, JsonOptions options, Buffer out) {
        this.lua = lua;
        this.options = options;
        this.out = out;
    }

    int encode() {
        if (lua.top() != 1) {
            throw LuaError.badArgument(1, "encode", "expected 1 argument");
        }
        out.truncate(0);
        add(1);
        lua.push(out);
        return 1;
    }

    private void add(int depth) {
        switch (lua.type(-1)) {
            case Lua.STRING -> addString(-1);
            case Lua.NUMBER -> addNumber(-1);
            case Lua.BOOLEAN -> out.addAscii(lua.toBoolean(-1) ? "true" : "false");
            case Lua.NIL, Lua.POINTER -> out.addAscii("null");
            case Lua.TABLE -> addTable(depth);
            default -> throw refusal(-1, "type not supported");
        }
    }

    private void addTable(int depth) {
        if (depth > options.encodeDepth || !lua.hasRoom()) {
            throw new LuaError("Cannot serialise, excessive nesting (" + depth + ")");
        }
        int length = arrayLength();
        if (length == 0) {
            addObject(depth);
            return;
        }
        for (int i = 0; i < length; i++) {
            out.add(i == 0 ? '[' : ',');
            lua.rawGet(-1, i + 1);
            add(depth + 1);
            lua.pop(1);
        }
        out.add(']');
    }

    /** Zero if the table is to be an object. */
    private int arrayLength() {
        int greatest = 0;
        long count = 0;
        for (lua.pushNil(); lua.next(-2); lua.pop(1)) {
            double key = lua.type(-2) == Lua.NUMBER ? lua.toNumber(-2) : 0;
            if (key < 1 || key != Math.floor(key)) {
                lua.pop(2);
                return 0;
            }
            greatest = Math.max(greatest, (int) key);
            count++;
        }
        if (options.sparseRatio > 0 && greatest > count * options.sparseRatio && greatest > options.sparseSafe) {
            if (!options.convertSparse) {
                throw refusal(-1, "excessively sparse array");
            }
            return 0;
        }
        return greatest;
    }

    private void addObject(int depth) {
        int start = out.add('{').size();
        PairOrder order = new PairOrder(lua, out);
        for (lua.pushNil(); lua.next(-2); lua.pop(1)) {
            order.beforePair();
            switch (lua.type(-2)) {
                case Lua.STRING -> addString(-2);
                case Lua.NUMBER -> {
                    out.add('"');
                    addNumber(-2);
                    out.add('"');
                }
                default -> throw refusal(-2, "table key must be a number or string");
            }
            out.add(':');
            add(depth + 1);
            out.add(',');
        }
        order.sort();
        out.truncate(Math.max(start, out.size() - 1));
        out.add('}');
    }

    private void addString(int index) {
        byte[] text = lua.toBytes(index);
        out.add('"');
        int plain = 0;
        for (int i = 0; i < text.length; i++) {
            byte next = text[i];
            if ((next >= 0 && next < ' ') || next == '"' || next == '\\' || next == '/' || next == DELETE) {
                out.add(text, plain, i - plain).add('\\');
                int named = ESCAPED.indexOf(next);
                if (named >= 0) {
                    out.add(ESCAPES.charAt(named));
                } else {
                    out.addAscii("u00").addAscii(HexFormat.of().toHexDigits(next));
                }
                plain = i + 1;
            }
        }
        out.add(text, plain, text.length - plain).add('"');
    }

    private void addNumber(int index) {
        double value = lua.toNumber(index);
        if (Double.isFinite(value)) {
            addFinite(value);
        } else {
            out.addAscii(
                    switch (options.encodeInvalid) {
                        case OFF -> throw refusal(index, "must not be NaN or Inf");
                        case ON -> Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
                        case NULL -> "null";
                    });
        }
    }

    /** As C's {@code %g}. */
    private void addFinite(double value) {
        if (value == Math.rint(value) && Math.abs(value) < Math.pow(10, options.precision)) {
            out.addReal(value);
            return;
        }
        BigDecimal rounded = new BigDecimal(value)
                .round(new MathContext(options.precision, RoundingMode.HALF_EVEN))
                .stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (exponent >= SMALLEST_PLAIN_EXPONENT && exponent < options.precision) {
            out.addAscii(rounded.toPlainString());
        } else {
            out.addAscii(rounded.scaleByPowerOfTen(-exponent).toPlainString())
                    .addAscii(exponent < 0 ? "e-" : "e+")
                    .addAscii(Math.abs(exponent) < 10 ? "0" : "")
                    .addDecimal(Math.abs(exponent));
        }
    }

    private LuaError refusal(int index, String reason) {
        return new LuaError("Cannot serialise " + lua.typeName(index) + ": " + reason);
    }
}
