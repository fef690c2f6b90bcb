package io.redisha.engine.simulation;

import io.redisha.engine.persistence.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A folder that promises no more than POSIX does. A power cut keeps any of the creations, renames and deletions since
 * the folder was synced, whatever their order, and any of the sectors written since each file was.
 */
public final class MemoryDisk implements Disk {
    private static final String SNAPSHOT = "dump.rdb";

    private final Map<String, MemoryFile> files = new TreeMap<>();
    private final Map<String, MemoryFile> storedFiles = new TreeMap<>();
    private final List<Consumer<Map<String, MemoryFile>>> unsyncedChanges = new ArrayList<>();
    private final List<MemoryFile> pastSnapshots = new ArrayList<>();
    private long capacityBytes = Long.MAX_VALUE;
    private Runnable beforeChange = () -> {};

    BooleanSupplier obeysSync = () -> true;
    boolean failsSyncs;

    /** Work that is asked for before this time waits until then. */
    long stalledUntilMicros;

    /** Unwinds a piece of disk work, so that a crash can come in the middle of it. */
    static final class Interruption extends Error {
        final Runnable crash;

        private Interruption(Runnable crash) {
            super(null, null, false, false);
            this.crash = crash;
        }
    }

    /** Lets so many writes, syncs and changes of names pass, and has the crash come before the next. */
    void interruptAfter(int changes, BooleanSupplier allowed, Runnable crash) {
        beforeChange = () -> {
            beforeChange = () -> {};
            if (changes > 0) {
                interruptAfter(changes - 1, allowed, crash);
            } else if (allowed.getAsBoolean()) {
                throw new Interruption(crash);
            }
        };
    }

    void leaveRoomFor(long bytes) {
        capacityBytes = usedBytes() + bytes;
    }

    void repair() {
        capacityBytes = Long.MAX_VALUE;
        failsSyncs = false;
        beforeChange = () -> {};
    }

    void cutPower(Dice dice) {
        double share = dice.pick(List.of(0.0, 0.5, 0.5, 1.0));
        unsyncedChanges.removeIf(change -> !dice.chance(share));
        storeNames();
        files.clear();
        files.putAll(storedFiles);
        files.values().forEach(file -> file.cutPower(dice));
    }

    void erase() {
        replaceWith(Map.of());
    }

    public Map<String, byte[]> contents() {
        Map<String, byte[]> contents = new TreeMap<>();
        files.forEach((name, file) -> contents.put(name, file.bytes()));
        return contents;
    }

    public void replaceWith(Map<String, byte[]> contents) {
        change(Map::clear);
        contents.forEach((name, bytes) -> bind(name, MemoryFile.holding(bytes)));
        storeNames();
    }

    /** Puts back a snapshot that was once saved here, as from a backup, and takes the log away. Other files stay. */
    void restoreOldSnapshot(Dice dice) {
        if (!pastSnapshots.isEmpty()) {
            change(names -> names.keySet().removeIf(name -> name.startsWith("appendonly.aof.")));
            bind(SNAPSHOT, dice.pick(pastSnapshots));
            storeNames();
        }
    }

    MemoryDisk copyOfSnapshot() {
        MemoryDisk copy = new MemoryDisk();
        if (files.containsKey(SNAPSHOT)) {
            copy.replaceWith(Map.of(SNAPSHOT, files.get(SNAPSHOT).bytes()));
        }
        return copy;
    }

    @Override
    public File create(String name) {
        beforeChange.run();
        bind(name, new MemoryFile());
        return new Handle(files.get(name));
    }

    @Override
    public File open(String name) throws NoSuchFileException {
        return new Handle(find(name));
    }

    @Override
    public File edit(String name) throws NoSuchFileException {
        return open(name);
    }

    @Override
    public List<String> list() {
        return List.copyOf(files.keySet());
    }

    @Override
    public void rename(String from, String to) throws NoSuchFileException {
        beforeChange.run();
        MemoryFile file = find(from);
        change(names -> {
            names.remove(from, file);
            names.put(to, file);
        });
        if (to.equals(SNAPSHOT)) {
            pastSnapshots.add(file);
        }
    }

    @Override
    public void delete(String name) {
        beforeChange.run();
        MemoryFile file = files.get(name);
        change(names -> names.remove(name, file));
    }

    @Override
    public void syncFolder() throws IOException {
        beforeChange.run();
        if (failsSyncs) {
            throw new IOException("Input/output error");
        }
        if (obeysSync.getAsBoolean()) {
            storeNames();
        }
    }

    /** No two simulated processes share a disk. */
    @Override
    public Closeable tryLock(String name) {
        return () -> {};
    }

    @Override
    public String describe(String name) {
        return name;
    }

    private MemoryFile find(String name) throws NoSuchFileException {
        if (!files.containsKey(name)) {
            throw new NoSuchFileException(name);
        }
        return files.get(name);
    }

    private void bind(String name, MemoryFile file) {
        change(names -> names.put(name, file));
    }

    private void change(Consumer<Map<String, MemoryFile>> change) {
        change.accept(files);
        unsyncedChanges.add(change);
    }

    private void storeNames() {
        unsyncedChanges.forEach(change -> change.accept(storedFiles));
        unsyncedChanges.clear();
    }

    private long usedBytes() {
        return files.values().stream().mapToLong(MemoryFile::length).sum();
    }

    private final class Handle implements File {
        private final MemoryFile file;

        Handle(MemoryFile file) {
            this.file = file;
        }

        @Override
        public void append(byte[] bytes, int offset, int length) throws IOException {
            write(file.length(), bytes, offset, length);
        }

        @Override
        public void write(long position, byte[] bytes, int offset, int length) throws IOException {
            beforeChange.run();
            long free = capacityBytes == Long.MAX_VALUE ? length : Math.max(0, capacityBytes - usedBytes());
            int fitting = Math.clamp(file.length() - position + free, 0, length);
            file.write((int) position, bytes, offset, fitting);
            if (fitting < length) {
                throw new IOException("No space left on device");
            }
        }

        @Override
        public int read(long position, byte[] target) {
            return file.read((int) position, target);
        }

        @Override
        public void truncate(long length) {
            beforeChange.run();
            file.truncate((int) length);
        }

        @Override
        public void sync() throws IOException {
            beforeChange.run();
            if (failsSyncs) {
                file.giveUpSync();
                throw new IOException("Input/output error");
            }
            if (obeysSync.getAsBoolean()) {
                file.sync();
            }
        }

        @Override
        public void close() {}
    }
}
