package io.redisha.engine.sentinel;

import io.redisha.engine.config.ConfigRewrite;
import io.redisha.engine.config.PendingRewrite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A sentinel's configuration file, in which it keeps its state and its settings. */
record StateFile(Path path) {
    /**
     * Touches only the {@code sentinel} lines, so that no vote depends on the rest of the file.
     *
     * @throws NoSuchFileException if the file is lost, since a new one must have the port and the passwords too
     */
    void write(List<List<String>> lines) throws IOException {
        if (Files.notExists(path)) {
            throw new NoSuchFileException(path.toString());
        }
        ConfigRewrite.write(path, lines, StateFile::keyOf);
    }

    void writeWhole(List<List<String>> lines, PendingRewrite serverSettings) throws IOException {
        serverSettings.write(lines, StateFile::keyOf);
    }

    private static @Nullable String keyOf(List<String> words) {
        if (!words.getFirst().equalsIgnoreCase("sentinel") || words.size() < 2) {
            return null;
        }
        // A line with a single value is about the whole sentinel, and any other names its master first.
        return "sentinel " + words.get(1).toLowerCase(Locale.ROOT) + (words.size() > 3 ? " " + words.get(2) : "");
    }
}
