package io.redisha.engine.script;

import static io.redisha.engine.command.CommandException.error;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import io.redisha.engine.command.CommandException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The first line of a script, {@code #!lua flags=no-writes}, or of a library, {@code #!lua name=mine}. */
public final class Shebang {
    private static final Pattern NAME = Pattern.compile("\\w+");
    private static final String FLAGS = "flags=";
    private static final String LIBRARY = "name=";

    private Shebang() {}

    /** Null if the script has no shebang. */
    public static @Nullable Set<ScriptFlag> flagsOf(Slice script) {
        if (!isPresent(script)) {
            return null;
        }
        List<String> words = words(script, "Invalid script shebang", "Invalid engine in script shebang");
        if (!words.getFirst().equals("#!lua")) {
            throw error("Unexpected engine in script shebang: " + words.getFirst());
        }
        Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
        for (String option : words.subList(1, words.size())) {
            if (!option.startsWith(FLAGS)) {
                throw error("Unknown lua shebang option: " + option);
            }
            if (!option.equals(FLAGS)) {
                for (String word : option.substring(FLAGS.length()).split(",", -1)) {
                    flags.add(ScriptFlag.named(word)
                            .orElseThrow(() -> error("Unexpected flag in script shebang: " + word)));
                }
            }
        }
        return flags;
    }

    public static String libraryNameOf(Slice source) {
        if (!isPresent(source)) {
            throw error("Missing library metadata");
        }
        List<String> words = words(source, "Invalid library metadata", "Invalid library metadata");
        String name = null;
        for (String option : words.subList(1, words.size())) {
            if (!option.regionMatches(true, 0, LIBRARY, 0, LIBRARY.length())) {
                throw error("Invalid metadata value given: " + option);
            }
            if (name != null) {
                throw error("Invalid metadata value, name argument was given multiple times");
            }
            name = option.substring(LIBRARY.length());
        }
        if (name == null) {
            throw error("Library name was not given");
        }
        requireName(name);
        if (!words.getFirst().equalsIgnoreCase("#!lua")) {
            throw error("Engine '" + words.getFirst().substring(2) + "' not found");
        }
        return name;
    }

    static void requireName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw error("Library names can only contain letters, numbers, or underscores(_) and must be at least one"
                    + " character long");
        }
    }

    /** Begins with the shebang's line end, so that lines keep their numbers. */
    static Slice codeOf(Slice source) {
        int skipped = isPresent(source) ? lineLength(source) : 0;
        return source.part(skipped, source.length() - skipped);
    }

    private static boolean isPresent(Slice source) {
        return source.length() >= 2 && source.byteAt(0) == '#' && source.byteAt(1) == '!';
    }

    private static int lineLength(Slice source) {
        int length = 0;
        while (length < source.length() && source.byteAt(length) != '\n') {
            length++;
        }
        return length;
    }

    private static List<String> words(Slice source, String ifUnended, String ifUnbalanced) {
        int length = lineLength(source);
        if (length == source.length()) {
            throw CommandException.error(ifUnended);
        }
        List<String> words = new ArrayList<>();
        Words.Sink sink = (array, offset, count) ->
                words.add(new Slice().set(array, offset, count).toString());
        if (!Words.split(source.array(), source.offset(), source.offset() + length, new byte[length], sink)) {
            throw error(ifUnbalanced);
        }
        return words;
    }
}
