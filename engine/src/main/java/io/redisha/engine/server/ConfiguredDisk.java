package io.redisha.engine.server;

import io.redisha.engine.config.Settings;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.persistence.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The folder that {@code dir} names now. A file that is being written when that changes stays where it was begun. */
final class ConfiguredDisk implements Disk {
    private final Map<String, Disk> unfinished = new ConcurrentHashMap<>();
    private volatile Disk current;

    ConfiguredDisk(Settings settings) {
        current = new LocalDisk(Path.of(settings.directory.get()));
        settings.onChange(() -> current = new LocalDisk(Path.of(settings.directory.get())));
    }

    @Override
    public File create(String name) throws IOException {
        Disk home = current;
        unfinished.put(name, home);
        return home.create(name);
    }

    @Override
    public File open(String name) throws IOException {
        return homeOf(name).open(name);
    }

    @Override
    public File edit(String name) throws IOException {
        return homeOf(name).edit(name);
    }

    @Override
    public List<String> list() throws IOException {
        return current.list();
    }

    @Override
    public void rename(String from, String to) throws IOException {
        homeOf(from).rename(from, to);
        unfinished.remove(from);
    }

    @Override
    public void delete(String name) throws IOException {
        homeOf(name).delete(name);
        unfinished.remove(name);
    }

    @Override
    public void syncFolder() throws IOException {
        current.syncFolder();
    }

    @Override
    public @Nullable Closeable tryLock(String name) throws IOException {
        return current.tryLock(name);
    }

    @Override
    public String describe(String name) {
        return homeOf(name).describe(name);
    }

    private Disk homeOf(String name) {
        return unfinished.getOrDefault(name, current);
    }
}
