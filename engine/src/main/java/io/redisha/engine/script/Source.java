package io.redisha.engine.script;

import io.redisha.engine.bytes.Ascii;
import io.redisha.engine.bytes.Slice;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites Lua 5.1 so that LuaJIT reads it as Redis' Lua would. Lines keep their numbers.
 *
 * <ul>
 *   <li>An unknown escape in a string stands for its own character.
 *   <li>{@code return redis.call(...)} is no tail call, which would lose the line for an error. That holds only
 *       for the sandbox's own functions: globals cannot change, so a name is theirs unless the script has declared it.
 *   <li>Numbers such as {@code 1LL}, which would load the foreign function interface, are malformed.
 * </ul>
 */
final class Source {
    private static final String ESCAPES = "abfnrtv\\\"'\r\n0123456789";

    /** None has several results, so brackets around the call change nothing else. */
    private static final Pattern SINGLE_CALL = Pattern.compile("\\s*+(?=(\\w++))"
            + "(?:redis\\.\\w++|error|math\\.random|cjson\\.(?:en|de)code|(?:cmsgpack|struct)\\.pack)\\s*+\\(");

    private static final Set<String> DECLARING_WORDS = Set.of("local", "for", "function");

    private final String text;
    private final Matcher singleCall;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Deque<Integer> closeAtDepth = new ArrayDeque<>();

    /** Every local name so far, in whichever scope, and perhaps a few others. */
    private final Set<String> declared = new HashSet<>();

    private boolean inDeclaration;
    private boolean nameFollows;
    private int at;
    private int depth;

    private Source(String text) {
        this.text = text;
        singleCall = SINGLE_CALL.matcher(text);
    }

    static Slice adapt(Slice source) {
        return new Source(new String(source.array(), source.offset(), source.length(), StandardCharsets.ISO_8859_1))
                .rewrite();
    }

    private Slice rewrite() {
        // After a space nothing counts as bytecode, or as a first line to skip.
        out.write(' ');
        while (at < text.length()) {
            char next = text.charAt(at);
            if (next == '"' || next == '\'') {
                copyString(next);
            } else if (text.startsWith("--", at)) {
                copyTo(at + 2);
                if (!copyLongBracket()) {
                    copyLine();
                }
            } else if (isWordPart(next)) {
                copyWord();
            } else if (!copyLongBracket()) {
                copySymbol(next);
            }
        }
        return Slice.of(out.toByteArray());
    }

    private void copySymbol(char symbol) {
        copyTo(at + 1);
        if (symbol > ' ') {
            inDeclaration &= symbol != '=' && symbol != ')';
            nameFollows = inDeclaration && (symbol == ',' || symbol == '(');
        }
        if (symbol == '(') {
            depth++;
        } else if (symbol == ')' && Integer.valueOf(--depth).equals(closeAtDepth.peek())) {
            closeAtDepth.pop();
            out.write(')');
        }
    }

    private void copyWord() {
        int start = at;
        int end = at;
        boolean number = Ascii.isDigit(text.charAt(start));
        while (isWordPart(charAt(end)) || (number && charAt(end) == '.')) {
            end++;
        }
        copyTo(end);
        String word = text.substring(start, end);
        noteDeclaration(word);
        if (number && word.chars().anyMatch(letter -> "iIlLuU".indexOf(letter) >= 0)) {
            out.write('_');
        } else if (word.equals("return")
                && singleCall.region(end, text.length()).lookingAt()
                && !declared.contains(singleCall.group(1))) {
            out.write('(');
            closeAtDepth.push(depth);
        }
    }

    private void noteDeclaration(String word) {
        if (nameFollows) {
            declared.add(word);
        }
        nameFollows = DECLARING_WORDS.contains(word);
        inDeclaration = nameFollows || (inDeclaration && !word.equals("in"));
    }

    private void copyString(char quote) {
        copyTo(at + 1);
        while (at < text.length() && text.charAt(at) != quote) {
            if (text.charAt(at) == '\\') {
                if (ESCAPES.indexOf(charAt(at + 1)) >= 0) {
                    out.write('\\');
                }
                at++;
            }
            copyTo(at + 1);
        }
        copyTo(at + 1);
    }

    private boolean copyLongBracket() {
        if (charAt(at) != '[') {
            return false;
        }
        int end = at + 1;
        while (charAt(end) == '=') {
            end++;
        }
        if (charAt(end) != '[') {
            return false;
        }
        String closing = "]" + text.substring(at + 1, end) + "]";
        int close = text.indexOf(closing, end);
        copyTo(close < 0 ? text.length() : close + closing.length());
        return true;
    }

    private void copyLine() {
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
            copyTo(at + 1);
        }
    }

    private void copyTo(int end) {
        while (at < Math.min(end, text.length())) {
            out.write(text.charAt(at++));
        }
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : 0;
    }

    private static boolean isWordPart(char letter) {
        return letter == '_' || letter > Byte.MAX_VALUE || Character.isLetterOrDigit(letter);
    }
}
