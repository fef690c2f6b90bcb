package io.redisha.engine.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The settings and users of one instant, which another thread can then write. It loads the file as a restart would, and
 * touches only the settings that would come out differently, so a line such as {@code maxmemory 1gb} stays as typed.
 */
public final class PendingRewrite {
    private static final Logger LOG = LoggerFactory.getLogger(PendingRewrite.class);
    private static final String USER = "user";

    private final Path file;
    private final boolean sentinel;
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Map<String, String> secretFiles;
    private final List<List<String>> users;

    /** @param users the words of the line that declares each */
    public PendingRewrite(Path file, Configuration configuration, List<List<String>> users) {
        this.file = file;
        this.users = List.copyOf(users);
        sentinel = configuration.sentinel();
        configuration.settings().all().values().forEach(setting -> values.put(setting.name(), setting.print()));
        secretFiles = new HashMap<>(configuration.settings().secretFiles);
    }

    /** For a setting whose present value is kept elsewhere. */
    public void replace(Setting<?> setting, String printed) {
        values.put(setting.name(), printed);
    }

    public void write() throws IOException {
        write(List.of(), _ -> null);
    }

    /** Writes further lines too, as {@link ConfigRewrite#write} does. */
    public void write(List<List<String>> further, Function<List<String>, @Nullable String> keyOfFurther)
            throws IOException {
        Settings saved = Configuration.defaults(sentinel);
        List<Directive> directives = load(saved);
        boolean includes = directives.stream().anyMatch(directive -> !directive.isIn(file));
        secretFiles.putAll(saved.secretFiles);

        List<List<String>> lines = new ArrayList<>();
        Set<String> changed = new HashSet<>();
        values.forEach((name, value) -> {
            Setting<?> setting = saved.find(name);
            if (setting != null && !setting.print().equals(value)) {
                changed.add(name);
                lines.addAll(linesFor(saved, setting, value, includes));
            }
        });
        users.stream().filter(user -> !isIncluded(user.get(1), directives)).forEach(lines::add);
        lines.addAll(further);
        ConfigRewrite.write(file, lines, words -> {
            String name = words.getFirst().toLowerCase(Locale.ROOT);
            if (name.equals(USER) && words.size() > 1) {
                return USER + " " + words.get(1);
            }
            Setting<?> setting = saved.findIncludingFiles(name);
            if (setting == null) {
                return keyOfFurther.apply(words);
            }
            return changed.contains(setting.name()) ? setting.name() : null;
        });
    }

    private List<Directive> load(Settings saved) throws IOException {
        try {
            List<Directive> directives = Files.exists(file) ? ConfigFile.read(file) : List.of();
            directives.stream()
                    .filter(directive -> !Set.of(USER, "sentinel").contains(directive.name()))
                    .forEach(saved::apply);
            return directives;
        } catch (ConfigException e) {
            throw new IOException("it no longer loads: " + e.getMessage(), e);
        }
    }

    private List<List<String>> linesFor(Settings saved, Setting<?> setting, String value, boolean includes) {
        String name = setting.name();
        String secretFile = secretFiles.get(value);
        if (secretFile != null && setting.equals(saved.findIncludingFiles(name + "-file"))) {
            return List.of(List.of(name + "-file", secretFile));
        }
        if (setting.equals(saved.replicaOf) && value.isEmpty()) {
            return includes ? List.of(List.of(name, "no", "one")) : List.of();
        }
        List<String> line = new ArrayList<>(List.of(name));
        line.addAll(setting.argumentsFor(value));
        // Lines of save add up, also with those of other files.
        boolean clears = setting.equals(saved.savePoints) && includes && !value.isEmpty();
        return clears ? List.of(List.of(name, ""), line) : List.of(line);
    }

    /** A user may be declared only once. */
    private boolean isIncluded(String user, List<Directive> directives) {
        for (Directive directive : directives) {
            if (directive.name().equals(USER) && directive.arguments().indexOf(user) == 0 && !directive.isIn(file)) {
                LOG.info("The rewrite leaves a user as declared in {}", directive.origin());
                return true;
            }
        }
        return false;
    }
}
