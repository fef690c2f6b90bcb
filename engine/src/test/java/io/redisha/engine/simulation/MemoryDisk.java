package io.redisha.engine.simulation;

import io.redisha.engine.persistence.Disk;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A folder that forgets, at a power cut, every byte and every name that was not synced. */
final class MemoryDisk implements Disk {
    private static final String SNAPSHOT = "dump.rdb";

    private Map<String, Content> files = new HashMap<>();
    private Map<String, Content> durableFiles = new HashMap<>();
    private final List<Content> pastSnapshots = new ArrayList<>();

    private static final class Content implements File {
        byte[] bytes = {};
        int syncedLength;

        @Override
        public void append(byte[] more, int offset, int length) {
            bytes = Arrays.copyOf(bytes, bytes.length + length);
            System.arraycopy(more, offset, bytes, bytes.length - length, length);
        }

        @Override
        public int read(long position, byte[] target) {
            int count = (int) Math.min(target.length, bytes.length - position);
            if (count <= 0) {
                return -1;
            }
            System.arraycopy(bytes, (int) position, target, 0, count);
            return count;
        }

        @Override
        public void truncate(long length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(length, bytes.length));
            syncedLength = Math.min(syncedLength, bytes.length);
        }

        @Override
        public void sync() {
            syncedLength = bytes.length;
        }

        @Override
        public void close() {}
    }

    void cutPower() {
        files = new HashMap<>(durableFiles);
        files.values().forEach(file -> file.bytes = Arrays.copyOf(file.bytes, file.syncedLength));
    }

    void erase() {
        files.clear();
        syncFolder();
    }

    /** Puts back a snapshot that was once saved here, as from a backup. Other files stay. */
    void restoreOldSnapshot(Dice dice) {
        if (!pastSnapshots.isEmpty()) {
            files.put(SNAPSHOT, dice.pick(pastSnapshots));
            syncFolder();
        }
    }

    MemoryDisk copyOfSnapshot() {
        MemoryDisk copy = new MemoryDisk();
        if (files.containsKey(SNAPSHOT)) {
            copy.files.put(SNAPSHOT, files.get(SNAPSHOT));
            copy.syncFolder();
        }
        return copy;
    }

    @Override
    public File create(String name) {
        files.put(name, new Content());
        return files.get(name);
    }

    @Override
    public File open(String name) throws NoSuchFileException {
        if (!files.containsKey(name)) {
            throw new NoSuchFileException(name);
        }
        return files.get(name);
    }

    @Override
    public File edit(String name) throws NoSuchFileException {
        return open(name);
    }

    @Override
    public List<String> list() {
        return files.keySet().stream().sorted().toList();
    }

    @Override
    public void rename(String from, String to) throws NoSuchFileException {
        Content content = (Content) open(from);
        files.remove(from);
        files.put(to, content);
        if (to.equals(SNAPSHOT)) {
            pastSnapshots.add(content);
        }
    }

    @Override
    public void delete(String name) {
        files.remove(name);
    }

    @Override
    public void syncFolder() {
        durableFiles = new HashMap<>(files);
    }

    @Override
    public String describe(String name) {
        return name;
    }
}
