package io.redisha.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command line asks for: {@code [file] [--name value ...] [--sentinel]}.
 *
 * @param sentinelDirectives the {@code sentinel ...} lines, which the sentinel reads itself
 */
public record Configuration(
        Settings settings, @Nullable Path file, boolean sentinel, List<Directive> sentinelDirectives) {
    static final String COMMAND_LINE = "the command line";

    /** @throws ConfigException naming the first line or option that is wrong */
    public static Configuration parse(List<String> arguments) {
        // A launcher may put --sentinel ahead of the file.
        boolean sentinelFirst = arguments.size() > 1 && arguments.getFirst().equals("--sentinel");
        int fileAt = sentinelFirst && Files.isRegularFile(Path.of(arguments.get(1))) ? 1 : 0;
        List<String> options = new ArrayList<>(arguments);
        Path file = null;
        List<Directive> directives = new ArrayList<>();
        if (!options.isEmpty() && !options.get(fileAt).startsWith("--")) {
            file = Path.of(options.remove(fileAt)).toAbsolutePath();
            directives.addAll(ConfigFile.read(file));
        }
        directives.addAll(parseOptions(options));

        boolean sentinel = arguments.contains("--sentinel");
        Settings settings = defaults(sentinel);
        List<Directive> sentinelDirectives = new ArrayList<>();
        for (Directive directive : directives) {
            if (directive.name().equals("user")) {
                settings.access.addUser(directive);
            } else if (!directive.name().equals("sentinel")) {
                settings.apply(directive);
            } else if (!sentinel) {
                throw directive.refuse("this directive needs --sentinel");
            } else if (!directive.arguments().isEmpty()) {
                sentinelDirectives.add(directive);
            }
        }
        requireForeground(settings, directives);
        return new Configuration(settings, file, sentinel, List.copyOf(sentinelDirectives));
    }

    static Settings defaults(boolean sentinel) {
        Settings settings = new Settings();
        if (sentinel) {
            settings.apply(new Directive("port", List.of("26379"), COMMAND_LINE));
            settings.apply(new Directive("protected-mode", List.of("no"), COMMAND_LINE));
        }
        return settings;
    }

    /** Only the last word counts: Debian's files say {@code daemonize yes}, and its units override that. */
    private static void requireForeground(Settings settings, List<Directive> directives) {
        if (settings.daemonize.get() && !settings.supervised.get().equals("systemd")) {
            throw directives.stream()
                    .filter(directive -> directive.name().equals("daemonize"))
                    .toList()
                    .getLast()
                    .refuse("the server cannot put itself in the background; add --daemonize no");
        }
    }

    private static List<Directive> parseOptions(List<String> options) {
        List<Directive> directives = new ArrayList<>();
        int at = 0;
        while (at < options.size()) {
            if (!options.get(at).startsWith("--")) {
                throw new ConfigException(COMMAND_LINE + ": only options of the form --name value may follow the file");
            }
            // One argument may hold a whole line, as in '--port 6380'.
            List<String> words =
                    new ArrayList<>(ConfigFile.split(options.get(at++).getBytes(UTF_8), COMMAND_LINE));
            String name = words.removeFirst().substring(2);
            boolean needsValue = words.isEmpty() && !name.equals("sentinel") && !name.equals("save");
            while (at < options.size() && (needsValue || !options.get(at).startsWith("--"))) {
                words.add(options.get(at++));
                needsValue = false;
            }
            directives.addAll(ConfigFile.expand(new Directive(name, words, COMMAND_LINE), 0));
        }
        return directives;
    }
}
