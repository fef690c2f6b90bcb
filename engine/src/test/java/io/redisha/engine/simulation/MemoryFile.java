package io.redisha.engine.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A file's bytes as the kernel has them and as the disk has them. */
final class MemoryFile {
    private static final int SECTOR_BYTES = 512;

    private final Content cached = new Content();
    private final Content stored = new Content();
    private final List<Change> unsynced = new ArrayList<>();

    /** With no bytes, a truncation. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Change(int position, byte[] bytes) {}

    private static final class Content {
        byte[] bytes = {};
        int length;

        void write(int position, byte[] source, int offset, int count) {
            resize(Math.max(length, position + count));
            System.arraycopy(source, offset, bytes, position, count);
        }

        void resize(int newLength) {
            if (newLength > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(newLength, 2 * bytes.length));
            } else if (newLength < length) {
                Arrays.fill(bytes, newLength, length, (byte) 0);
            }
            length = newLength;
        }
    }

    static MemoryFile holding(byte[] bytes) {
        MemoryFile file = new MemoryFile();
        file.write(0, bytes, 0, bytes.length);
        file.sync();
        return file;
    }

    int length() {
        return cached.length;
    }

    byte[] bytes() {
        return Arrays.copyOf(cached.bytes, cached.length);
    }

    int read(int position, byte[] target) {
        int count = Math.min(target.length, cached.length - position);
        if (count <= 0) {
            return -1;
        }
        System.arraycopy(cached.bytes, position, target, 0, count);
        return count;
    }

    void write(int position, byte[] bytes, int offset, int length) {
        if (length > 0) {
            cached.write(position, bytes, offset, length);
            unsynced.add(new Change(position, Arrays.copyOfRange(bytes, offset, offset + length)));
        }
    }

    void truncate(int length) {
        if (length < cached.length) {
            cached.resize(length);
            unsynced.add(new Change(length, null));
        }
    }

    void sync() {
        for (Change change : unsynced) {
            if (change.bytes() == null) {
                stored.resize(Math.min(stored.length, change.position()));
            } else {
                stored.write(change.position(), change.bytes(), 0, change.bytes().length);
            }
        }
        unsynced.clear();
    }

    /** As Linux does after a failed sync, it goes on showing the changes and never writes them. */
    void giveUpSync() {
        unsynced.clear();
    }

    /** Each sector is left as it was at some moment since the last sync, and the length may have grown by any part. */
    void cutPower(Dice dice) {
        if (!unsynced.isEmpty()) {
            int syncedLength = stored.length;
            storeSome(dice, dice.pick(List.of(0.0, 0.0, 0.5, 0.9, 1.0)));
            if (cached.length > syncedLength && dice.chance(0.4)) {
                stored.resize(dice.between(syncedLength, cached.length));
            }
            unsynced.clear();
        }
        cached.resize(0);
        cached.write(0, stored.bytes, 0, stored.length);
    }

    private void storeSome(Dice dice, double share) {
        BitSet stale = new BitSet();
        for (Change change : unsynced) {
            if (change.bytes() == null) {
                stored.resize(dice.chance(share) ? Math.min(stored.length, change.position()) : stored.length);
                continue;
            }
            int end = change.position() + change.bytes().length;
            for (int sector = change.position() / SECTOR_BYTES; sector * SECTOR_BYTES < end; sector++) {
                int from = Math.max(change.position(), sector * SECTOR_BYTES);
                int to = Math.min(end, (sector + 1) * SECTOR_BYTES);
                if (stale.get(sector) || !dice.chance(share)) {
                    stale.set(sector);
                } else {
                    stored.write(from, change.bytes(), from - change.position(), to - from);
                }
            }
        }
    }
}
