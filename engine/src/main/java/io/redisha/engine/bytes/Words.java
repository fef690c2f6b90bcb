package io.redisha.engine.bytes;

import static io.redisha.engine.bytes.Ascii.isSpace;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** The quoting that inline commands and configuration files share. */
public final class Words {
    private static final int UNBALANCED = -1;

    private Words() {}

    public interface Sink {
        void add(byte[] array, int offset, int length);
    }

    /**
     * Splits a line at white space and undoes its quoting.
     *
     * @param room holds the words afterwards, and must be as long as the line
     * @return false if a quote is not closed, or is not followed by white space
     */
    public static boolean split(byte[] line, int from, int to, byte[] room, Sink words) {
        int at = from;
        int written = 0;
        while (true) {
            while (at < to && isSpace(line[at])) {
                at++;
            }
            if (at == to) {
                return true;
            }
            int start = written;
            while (at < to && !isSpace(line[at]) && line[at] != '"' && line[at] != '\'') {
                room[written++] = line[at++];
            }
            if (at < to && !isSpace(line[at])) {
                int close = closingQuote(line, at, to);
                if (close == UNBALANCED || (close + 1 < to && !isSpace(line[close + 1]))) {
                    return false;
                }
                written = unquote(line, at, close, room, written);
                at = close + 1;
            }
            words.add(room, start, written - start);
        }
    }

    /** Writes text so that {@link #split} reads it back as one word. */
    public static String quote(String text) {
        if (text.matches("[\\w.:/@*+,=-]+")) {
            return text;
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (byte b : text.getBytes(UTF_8)) {
            if (b < ' ' || b > '~' || b == '"' || b == '\\') {
                quoted.append("\\x").append(HexFormat.of().toHexDigits(b));
            } else {
                quoted.append((char) b);
            }
        }
        return quoted.append('"').toString();
    }

    private static int closingQuote(byte[] line, int open, int to) {
        int at = open + 1;
        while (at < to && line[at] != line[open]) {
            at += isEscape(line, open, at, to) ? 2 : 1;
        }
        return at < to ? at : UNBALANCED;
    }

    private static boolean isEscape(byte[] line, int open, int at, int to) {
        return line[at] == '\\' && at + 1 < to && (line[open] == '"' || line[at + 1] == '\'');
    }

    private static int unquote(byte[] line, int open, int close, byte[] room, int position) {
        int written = position;
        int at = open + 1;
        while (at < close) {
            if (!isEscape(line, open, at, close)) {
                room[written++] = line[at++];
            } else if (line[at + 1] == 'x'
                    && at + 3 < close
                    && HexFormat.isHexDigit(line[at + 2])
                    && HexFormat.isHexDigit(line[at + 3])) {
                room[written++] =
                        (byte) (16 * HexFormat.fromHexDigit(line[at + 2]) + HexFormat.fromHexDigit(line[at + 3]));
                at += 4;
            } else {
                int control = "nrtba".indexOf(line[at + 1]);
                room[written++] = control < 0 ? line[at + 1] : (byte) "\n\r\t\b\007".charAt(control);
                at += 2;
            }
        }
        return written;
    }
}
