package io.redisha.engine.sentinel;

import io.redisha.engine.config.ConfigRewrite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A sentinel's configuration file, in which it keeps its state and its settings. */
record StateFile(Path path) {
    void write(List<List<String>> lines) throws IOException {
        ConfigRewrite.write(path, lines, StateFile::keyOf);
    }

    private static @Nullable String keyOf(List<String> words) {
        String name = words.getFirst().toLowerCase(Locale.ROOT);
        if (!name.equals("sentinel") || words.size() < 2) {
            return name.equals("loglevel") ? name : null;
        }
        String option = words.get(1).toLowerCase(Locale.ROOT);
        // A line with a single value is about the whole sentinel, and any other names its master first.
        return "sentinel " + option + (words.size() > 3 ? " " + words.get(2) : "");
    }
}
