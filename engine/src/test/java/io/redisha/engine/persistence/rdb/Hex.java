package io.redisha.engine.persistence.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * A notation for bytes: pairs of hex digits, {@code 'text'}, and {@code (short string)}, which gets its length in
 * front.
 */
final class Hex {
    private static final Pattern TEXT = Pattern.compile("'([^']*)'");
    private static final Pattern STRING = Pattern.compile("\\(([^)]*)\\)");

    private Hex() {}

    /** A whole snapshot, with no checksum. */
    static byte[] snapshot(String header, String body) {
        return bytes("'" + header + "'" + body + "ff 0000000000000000");
    }

    static byte[] bytes(String notation) {
        HexFormat hex = HexFormat.of();
        String digits = TEXT.matcher(notation)
                .replaceAll(text -> hex.formatHex(text.group(1).getBytes(ISO_8859_1)))
                .replaceAll("\\s", "");
        return hex.parseHex(STRING.matcher(digits)
                .replaceAll(string -> "%04x".formatted(0x4000 + string.group(1).length() / 2) + string.group(1)));
    }
}
