package io.redisha.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Writes redis.conf syntax, in which any text stays one argument on one line. */
public final class ConfigFile {
    private final StringBuilder text = new StringBuilder();

    public void line(String directive, Object... arguments) {
        line(directive, Stream.of(arguments).map(String::valueOf).toList());
    }

    /** @param directive is written as it is, so any text of a user's in it must have been through {@link #quote} */
    public void line(String directive, List<String> arguments) {
        text.append(directive);
        arguments.forEach(argument -> text.append(' ').append(quote(argument)));
        text.append('\n');
    }

    public String text() {
        return text.toString();
    }

    static String quote(String argument) {
        if (argument.matches("[-A-Za-z0-9._:/]+")) {
            return argument;
        }
        var quoted = new StringBuilder("\"");
        for (byte b : argument.getBytes(UTF_8)) {
            if (b >= ' ' && b <= '~' && b != '"' && b != '\\') {
                quoted.append((char) b);
            } else {
                quoted.append("\\x").append(HexFormat.of().toHexDigits(b));
            }
        }
        return quoted.append('"').toString();
    }
}
