package io.redisha.engine.persistence;

import io.redisha.engine.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves a node's data files to {@code set-aside/NAME} before they are loaded, so that it starts empty. A name works
 * once: a setting that is left in place cannot take the data that the node gets next.
 */
public final class SetAside {
    private static final Logger LOG = LoggerFactory.getLogger(SetAside.class);
    private static final String FOLDER = "set-aside";
    private static final String UNFINISHED = ".moving";

    private SetAside() {}

    public static void beforeLoad(Settings settings) throws IOException {
        Path data = Path.of(settings.directory.get());
        Path aside = data.resolve(FOLDER);
        // Part of a log can load, and would then pass for the voter that had all of it. So a move is always finished.
        if (Files.isDirectory(aside)) {
            for (String name : new LocalDisk(aside).list()) {
                if (name.endsWith(UNFINISHED)) {
                    move(settings, data, name.substring(0, name.length() - UNFINISHED.length()));
                }
            }
        }
        String name = settings.log.setAside.get();
        if (!name.isEmpty() && !Files.exists(aside.resolve(name))) {
            move(settings, data, name);
        }
    }

    private static void move(Settings settings, Path data, String name) throws IOException {
        Path aside = data.resolve(FOLDER);
        Path unfinished = Files.createDirectories(aside.resolve(name + UNFINISHED));
        sync(aside, data);
        for (String file : new LocalDisk(data).list()) {
            if (Stream.of(settings.snapshotName, settings.log.fileName, settings.log.redisFolderName)
                    .anyMatch(stem -> file.equals(stem.get()) || file.startsWith(stem.get() + "."))) {
                Files.move(data.resolve(file), unfinished.resolve(file));
            }
        }
        sync(unfinished, data);
        Files.move(unfinished, aside.resolve(name));
        sync(aside);
        LOG.warn("Starting empty, with the data files set aside in {}", aside.resolve(name));
    }

    private static void sync(Path... folders) throws IOException {
        for (Path folder : folders) {
            new LocalDisk(folder).syncFolder();
        }
    }
}
