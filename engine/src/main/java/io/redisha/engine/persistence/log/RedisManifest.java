package io.redisha.engine.persistence.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.config.ConfigException;
import io.redisha.engine.config.ConfigFile;
import io.redisha.engine.persistence.DamagedFile;
import io.redisha.engine.persistence.Disk;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the files of an append-only log that Redis or Valkey wrote. */
public final class RedisManifest {
    private static final int MAX_BYTES = 1024 * 1024;

    private RedisManifest() {}

    /**
     * The files to load, in order: a folder's since Redis 7, or the single one before that. None if there is no log.
     */
    public static List<String> files(Disk disk, String folder, String fileName) throws IOException {
        String manifest = folder + "/" + fileName + ".manifest";
        byte[] bytes = new byte[MAX_BYTES];
        int length;
        try (Disk.File file = disk.open(manifest)) {
            length = Math.max(0, file.read(0, bytes));
        } catch (NoSuchFileException e) {
            return disk.list().contains(fileName) ? List.of(fileName) : List.of();
        }
        if (length == MAX_BYTES) {
            throw new DamagedFile(disk.describe(manifest) + " is not shorter than " + MAX_BYTES + " bytes");
        }
        List<String> names = new ArrayList<>();
        String text = new String(bytes, 0, length, UTF_8);
        for (String line : text.lines().map(String::strip).toList()) {
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            List<String> words = wordsOf(line);
            String name = field(words, "file");
            String type = isFileName(name) ? field(words, "type") : "";
            switch (type) {
                case "b" -> names.addFirst(folder + "/" + name);
                case "i" -> names.add(folder + "/" + name);
                case "h" -> {}
                default -> throw new DamagedFile(disk.describe(manifest) + ": cannot read the line '" + line + "'");
            }
        }
        if (names.isEmpty()) {
            throw new DamagedFile(disk.describe(manifest) + " names no file");
        }
        return names;
    }

    /** None if the line is malformed. */
    private static List<String> wordsOf(String line) {
        try {
            return ConfigFile.split(line.getBytes(UTF_8), "");
        } catch (ConfigException malformed) {
            return List.of();
        }
    }

    private static boolean isFileName(String name) {
        try {
            return !Path.of(name).toString().matches("\\.{0,2}") && !name.contains("/");
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private static String field(List<String> words, String name) {
        for (int i = 0; i + 1 < words.size(); i += 2) {
            if (words.get(i).equalsIgnoreCase(name)) {
                return words.get(i + 1);
            }
        }
        return "";
    }
}
