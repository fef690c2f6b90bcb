package io.redisha.engine.config;

import io.redisha.engine.net.Address;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How a setting's value is written. Parsing throws {@link IllegalArgumentException} with the reason. */
record Format<T>(Parser<T> parser, Function<T, String> printer) {
    private static final Pattern MEMORY = Pattern.compile("(\\d{1,19})(?:b|([kmg])(b)?)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern SPACES = Pattern.compile("\\s+");

    static final Format<String> TEXT = oneWord(text -> text, text -> text);
    static final Format<String> PATH = oneWord(Format::path, text -> text);
    static final Format<Boolean> YES_NO = oneWord(
            text -> choose(text, List.of("yes", "no"), "argument must be 'yes' or 'no'")
                    .equals("yes"),
            on -> on ? "yes" : "no");
    static final Format<Integer> COUNT = integer(0, Integer.MAX_VALUE);
    static final Format<Integer> PORT = integer(0, Address.MAX_PORT);
    static final Format<Long> BYTES = memory(0, Long.MAX_VALUE);
    static final Format<List<String>> WORDS = new Format<>((arguments, _) -> words(arguments), Format::join);
    static final Format<List<Address>> ADDRESSES = new Format<>(
            (arguments, _) ->
                    words(arguments).stream().map(Address::parse).distinct().toList(),
            Format::join);

    interface Parser<T> {
        T parse(List<String> arguments, T oldValue);
    }

    static <T> Format<T> oneWord(Function<String, T> parser, Function<T, String> printer) {
        Parser<T> single = (arguments, _) -> {
            if (arguments.size() != 1) {
                throw new IllegalArgumentException("wrong number of arguments");
            }
            return parser.apply(arguments.getFirst());
        };
        return new Format<>(single, printer);
    }

    static Format<String> fileName(String setting) {
        Function<String, String> parser = text -> {
            if (text.isEmpty() || text.contains("/") || text.contains("\\")) {
                throw new IllegalArgumentException(setting + " can't be a path, just a filename");
            }
            return path(text);
        };
        return oneWord(parser, text -> text);
    }

    /** The system takes no zero byte in a name, and no letter that the locale lacks. */
    static String path(String text) {
        try {
            Path _ = Path.of(text);
            return text;
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("no file can have this name: " + e.getReason(), e);
        }
    }

    static Format<Integer> integer(int least, int most) {
        return oneWord(text -> (int) within(parseLong(text), least, most), String::valueOf);
    }

    static Format<Long> atLeast(long least) {
        return oneWord(text -> within(parseLong(text), least, Long.MAX_VALUE), String::valueOf);
    }

    static Format<Long> memory(long least, long most) {
        return oneWord(text -> within(parseMemory(text), least, most), String::valueOf);
    }

    static Format<String> oneOf(String... choices) {
        String refusal = "argument(s) must be one of the following: " + String.join(", ", choices);
        return oneWord(text -> choose(text, List.of(choices), refusal), text -> text);
    }

    /** A setting of Redis whose other values ask for something that this server does not do. */
    static Format<String> only(String value) {
        return oneWord(text -> choose(text, List.of(value), "only '" + value + "' is supported"), text -> text);
    }

    /** A list comes as several arguments from a file, and as one from {@code CONFIG SET}. */
    static List<String> words(List<String> arguments) {
        return SPACES.splitAsStream(String.join(" ", arguments))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    static String join(Collection<?> values) {
        return values.stream().map(Object::toString).collect(Collectors.joining(" "));
    }

    static long parseLong(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("argument couldn't be parsed into an integer", e);
        }
    }

    /** {@code 1k} is 1000 bytes and {@code 1kb} is 1024. */
    static long parseMemory(String text) {
        Matcher memory = MEMORY.matcher(text);
        try {
            if (memory.matches()) {
                int power = memory.group(2) == null
                        ? 0
                        : "kmg".indexOf(memory.group(2).toLowerCase(Locale.ROOT)) + 1;
                long unit = Math.powExact(memory.group(3) == null ? 1000L : 1024L, power);
                return Math.multiplyExact(Long.parseLong(memory.group(1)), unit);
            }
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException("argument is too large", e);
        }
        throw new IllegalArgumentException("argument must be a memory value");
    }

    static long within(long value, long least, long most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException("argument must be between " + least + " and " + most + " inclusive");
        }
        return value;
    }

    private static String choose(String text, List<String> choices, String refusal) {
        String choice = text.toLowerCase(Locale.ROOT);
        if (!choices.contains(choice)) {
            throw new IllegalArgumentException(refusal);
        }
        return choice;
    }
}
