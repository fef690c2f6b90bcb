package io.redisha.engine.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads files in the format of {@code redis.conf}. */
public final class ConfigFile {
    private static final int MAX_INCLUDE_DEPTH = 16;
    static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

    private ConfigFile() {}

    /** The file's directives in order, with those of included files in place. */
    public static List<Directive> read(Path file) {
        return read(file, 0);
    }

    /** A password kept in a file of its own, without the line ending that an editor adds. */
    public static String readSecret(Path file) {
        try {
            String secret = Files.readString(file).replaceFirst("\r?\n\\z", "");
            if (secret.isEmpty()) {
                throw new IllegalArgumentException(file + " is empty");
            }
            return secret;
        } catch (IOException e) {
            throw new IllegalArgumentException(cannotRead(file, e), e);
        }
    }

    static boolean isInclude(String name) {
        return name.equalsIgnoreCase("include") || name.equalsIgnoreCase(LiveFile.DIRECTIVE);
    }

    static List<Directive> expand(Directive directive, int depth) {
        if (!isInclude(directive.name())) {
            return List.of(directive);
        }
        if (directive.arguments().size() != 1) {
            throw directive.refuse("wrong number of arguments");
        }
        if (depth == MAX_INCLUDE_DEPTH) {
            throw directive.refuse("files include each other more than " + MAX_INCLUDE_DEPTH + " deep");
        }
        Path included;
        try {
            included = Path.of(Format.path(directive.arguments().getFirst()));
        } catch (IllegalArgumentException e) {
            throw directive.refuse(String.valueOf(e.getMessage()));
        }
        if (directive.name().equals(LiveFile.DIRECTIVE)) {
            return Stream.concat(read(included, depth + 1).stream(), Stream.of(directive))
                    .toList();
        }
        String name = String.valueOf(included.getFileName());
        if (name.chars().anyMatch(c -> "*?[".indexOf(c) >= 0)) {
            return matching(directive, included.resolveSibling(""), name).stream()
                    .flatMap(file -> read(file, depth + 1).stream())
                    .toList();
        }
        if (!Files.isReadable(included)) {
            throw directive.refuse("cannot read " + included);
        }
        return read(included, depth + 1);
    }

    /** In alphabetical order. As in Redis, it is no fault if there is none. */
    private static List<Path> matching(Directive directive, Path folder, String pattern) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> {
                        String name = String.valueOf(file.getFileName());
                        return !name.startsWith(".") && Glob.matches(Slice.of(pattern), Slice.of(name));
                    })
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw directive.refuse("cannot list " + folder);
        }
    }

    private static List<Directive> read(Path file, int depth) {
        return parse(file, content(file), depth);
    }

    static String content(Path file) {
        try {
            // One char for each byte: escapes stand for bytes, and comments may be in any encoding.
            return Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            throw new ConfigException(cannotRead(file, e));
        }
    }

    private static String cannotRead(Path file, IOException cause) {
        return "cannot read " + file + " (" + cause.getClass().getSimpleName() + ")";
    }

    static List<Directive> parse(Path file, String content, int depth) {
        List<String> lines =
                content.replaceFirst("^" + BYTE_ORDER_MARK, "").lines().toList();
        List<Directive> directives = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).trim();
            if (!line.isEmpty() && !line.startsWith("#")) {
                String origin = file + ", line " + (i + 1);
                List<String> words = split(line.getBytes(ISO_8859_1), origin);
                directives.addAll(
                        expand(new Directive(words.getFirst(), words.subList(1, words.size()), origin), depth));
            }
        }
        return directives;
    }

    public static List<String> split(byte[] line, String origin) {
        List<String> words = new ArrayList<>();
        Words.Sink decode = (array, offset, length) -> {
            try {
                words.add(UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(array, offset, length))
                        .toString());
            } catch (CharacterCodingException e) {
                throw new ConfigException(origin + ": the text is not UTF-8");
            }
        };
        if (!Words.split(line, 0, line.length, new byte[line.length], decode)) {
            throw new ConfigException(origin + ": unbalanced quotes");
        }
        return words;
    }
}
