package io.redisha.engine.script;

import static io.redisha.engine.script.JsonEncoder.ESCAPED;
import static io.redisha.engine.script.JsonEncoder.ESCAPES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.Ascii;
import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Slice;
import java.util.HexFormat;

/**
 * One call of {@code cjson.decode}. Unless told otherwise it takes any number that C does, and any byte in a string.
 */
final class JsonDecoder {
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    /** Named as in cjson's errors. */
    private enum Token {
        T_OBJ_BEGIN,
        T_OBJ_END,
        T_ARR_BEGIN,
        T_ARR_END,
        T_STRING,
        T_NUMBER,
        T_BOOLEAN,
        T_NULL,
        T_COLON,
        T_COMMA,
        T_END,
        T_ERROR
    }

    private final Lua lua;
    private final JsonOptions options;
    private final Buffer string;
    private final byte[] text;
    private final Slice digits = new Slice();
    private int at;
    private Token token = Token.T_END;
    private int tokenStart;
    private String problem = "";
    private double number;

    JsonDecoder(Lua lua, JsonOptions options, Buffer scratch) {
        this.lua = lua;
        this.options = options;
        string = scratch;
        Arguments arguments = new Arguments(lua, "decode");
        arguments.check(lua.top() == 1, 1, "expected 1 argument");
        text = arguments.bytes(1);
    }

    int decode() {
        if (text.length >= 2 && (text[0] == 0 || text[1] == 0)) {
            throw new LuaError("JSON parser does not support UTF-16 or UTF-32");
        }
        advance();
        pushValue(1);
        expect(Token.T_END, "the end");
        return 1;
    }

    /** Starts at the value's first token, and ends at the one after its last. */
    private void pushValue(int depth) {
        switch (token) {
            case T_STRING -> lua.push(string);
            case T_NUMBER -> lua.push(number);
            case T_BOOLEAN -> lua.push(text[tokenStart] == 't');
            case T_NULL -> lua.pushNull();
            case T_OBJ_BEGIN -> pushTable(Token.T_OBJ_END, depth);
            case T_ARR_BEGIN -> pushTable(Token.T_ARR_END, depth);
            default -> throw unexpected("value");
        }
        advance();
    }

    private void pushTable(Token end, int depth) {
        if (depth > options.decodeDepth || !lua.hasRoom()) {
            throw new LuaError("Found too many nested data structures (" + depth + ") at character " + at);
        }
        lua.pushTable(0, 0);
        advance();
        for (int position = 1; token != end; position++) {
            if (position > 1) {
                expect(Token.T_COMMA, end == Token.T_OBJ_END ? "comma or object end" : "comma or array end");
                advance();
            }
            if (end == Token.T_OBJ_END) {
                expect(Token.T_STRING, "object key string");
                pushValue(depth);
                expect(Token.T_COLON, "colon");
                advance();
                pushValue(depth + 1);
                lua.rawSet(-3);
            } else {
                pushValue(depth + 1);
                lua.rawSet(-2, position);
            }
        }
    }

    private void expect(Token wanted, String description) {
        if (token != wanted) {
            throw unexpected(description);
        }
    }

    private LuaError unexpected(String description) {
        String found = token == Token.T_ERROR ? problem : token.name();
        return new LuaError("Expected " + description + " but found " + found + " at character " + (tokenStart + 1));
    }

    private void advance() {
        while (peek(at) == ' ' || peek(at) == '\t' || peek(at) == '\n' || peek(at) == '\r') {
            at++;
        }
        tokenStart = at;
        token = switch (peek(at)) {
            case 0 -> Token.T_END;
            case '{' -> skip(Token.T_OBJ_BEGIN);
            case '}' -> skip(Token.T_OBJ_END);
            case '[' -> skip(Token.T_ARR_BEGIN);
            case ']' -> skip(Token.T_ARR_END);
            case ':' -> skip(Token.T_COLON);
            case ',' -> skip(Token.T_COMMA);
            case '"' -> readString();
            default -> readWord();
        };
    }

    private Token skip(Token symbol) {
        at++;
        return symbol;
    }

    private Token fail(String problem) {
        this.problem = problem;
        tokenStart = at;
        return Token.T_ERROR;
    }

    private Token readWord() {
        if (take("true", false) || take("false", false)) {
            return Token.T_BOOLEAN;
        }
        if (take("null", false)) {
            return Token.T_NULL;
        }
        int first = peek(at);
        boolean plain = first == '-' || isDigit(first, false);
        boolean lenient = options.decodeInvalid;
        if (!plain && !(lenient && (first == '+' || spells(at, "inf", true) || spells(at, "nan", true)))) {
            return fail("invalid token");
        }
        int body = first == '-' || first == '+' ? at + 1 : at;
        boolean hex = spells(body, "0x", true);
        if (!lenient && (hex || (peek(body) == '0' && isDigit(peek(body + 1), false)))) {
            return fail("invalid number");
        }
        return readNumber(body, hex);
    }

    private Token readNumber(int body, boolean hex) {
        int end = hex ? endOfDigits(body + 2, true) : body;
        if (end <= body + 2) {
            end = endOfDigits(body, false);
        }
        if (end > body) {
            number = Doubles.parseLeniently(digits.set(text, at, end - at), 0);
            at = end;
            return Token.T_NUMBER;
        }
        at = body;
        if (options.decodeInvalid && take("nan", true)) {
            number = Double.NaN;
        } else if (options.decodeInvalid && (take("infinity", true) || take("inf", true))) {
            number = text[tokenStart] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        } else {
            at = tokenStart;
            return fail("invalid number");
        }
        return Token.T_NUMBER;
    }

    /** Passes digits, a fraction and an exponent. Stays at the start if there is no digit. */
    private int endOfDigits(int start, boolean hex) {
        int end = skipDigits(start, hex);
        if (peek(end) == '.' && (end > start || isDigit(peek(end + 1), hex))) {
            end = skipDigits(end + 1, hex);
        }
        if (end > start && spells(end, hex ? "p" : "e", true)) {
            int exponent = peek(end + 1) == '-' || peek(end + 1) == '+' ? end + 2 : end + 1;
            return isDigit(peek(exponent), false) ? skipDigits(exponent, false) : end;
        }
        return end;
    }

    private int skipDigits(int start, boolean hex) {
        int end = start;
        while (isDigit(peek(end), hex)) {
            end++;
        }
        return end;
    }

    private static boolean isDigit(int ascii, boolean hex) {
        return hex ? HexFormat.isHexDigit(ascii) : Ascii.isDigit(ascii);
    }

    private Token readString() {
        string.truncate(0);
        at++;
        while (true) {
            int plain = at;
            while (peek(at) != '"' && peek(at) != '\\' && peek(at) != 0) {
                at++;
            }
            string.add(text, plain, at - plain);
            if (peek(at) != '\\') {
                return peek(at) == 0 ? fail("unexpected end of string") : skip(Token.T_STRING);
            }
            int named = ESCAPES.indexOf(peek(at + 1));
            if (named >= 0) {
                string.add(ESCAPED.charAt(named));
                at += 2;
            } else if (peek(at + 1) != 'u') {
                return fail("invalid escape code");
            } else if (!readUnicodeEscape()) {
                return fail("invalid unicode escape code");
            }
        }
    }

    private boolean readUnicodeEscape() {
        int point = unitAt(at);
        if (point >= 0 && Character.isSurrogate((char) point)) {
            int low = unitAt(at + UNICODE_ESCAPE_LENGTH);
            boolean paired = Character.isSurrogatePair((char) point, (char) low);
            point = paired ? Character.toCodePoint((char) point, (char) low) : -1;
        }
        if (point < 0) {
            return false;
        }
        byte[] encoded = Character.toString(point).getBytes(UTF_8);
        string.add(encoded, 0, encoded.length);
        at += Character.charCount(point) * UNICODE_ESCAPE_LENGTH;
        return true;
    }

    private int unitAt(int escape) {
        int unit = peek(escape) == '\\' && peek(escape + 1) == 'u' ? 0 : -1;
        for (int i = escape + 2; unit >= 0 && i < escape + UNICODE_ESCAPE_LENGTH; i++) {
            unit = isDigit(peek(i), true) ? unit << 4 | HexFormat.fromHexDigit(peek(i)) : -1;
        }
        return unit;
    }

    private boolean take(String word, boolean anyCase) {
        boolean found = spells(at, word, anyCase);
        at += found ? word.length() : 0;
        return found;
    }

    private boolean spells(int start, String word, boolean anyCase) {
        for (int i = 0; i < word.length(); i++) {
            int next = peek(start + i);
            if ((anyCase ? Character.toLowerCase(next) : next) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private int peek(int index) {
        return index < text.length ? text[index] & 0xff : 0;
    }
}
