package io.redisha.engine.store;

/**
 * Leads from the top bits of a hash to the {@link Segment} of a {@link HashIndex} that covers it. There is an entry for
 * each value of {@code depth} bits. Several can share a segment, and the first of them has its count of records.
 *
 * <p>A directory is the first {@link #BYTES} of its table's header, so it is named by the table's address.
 */
final class HashDirectory {
    static final int BYTES = 16;

    private static final int ENTRIES = 0;
    private static final int DEPTH = 8;

    /** How many segments need the whole depth. With none, the directory is halved. */
    private static final int DEEPEST_SEGMENTS = 12;

    // An entry, after its segment.
    private static final int COUNT = 8;
    private static final long ENTRY_BYTES = 16;

    private HashDirectory() {}

    /** Gives a table an empty segment for each value of so many bits. */
    static void create(Allocator allocator, long table, int depth, int slotBits) {
        Memory.putLong(table + ENTRIES, allocator.allocate(ENTRY_BYTES << depth));
        Memory.putInt(table + DEPTH, depth);
        Memory.putInt(table + DEEPEST_SEGMENTS, 1 << depth);
        for (long i = 0; i < 1 << depth; i++) {
            install(table, i << (Long.SIZE - depth), Segment.allocate(allocator, depth, slotBits), 0);
        }
    }

    /** Frees the entries but not their segments. */
    static void free(Allocator allocator, long table) {
        allocator.free(entries(table), bytes(table));
    }

    static void relocate(Allocator allocator, long table) {
        allocator.relocateAt(table + ENTRIES, bytes(table));
    }

    /** What the entries take. */
    static long bytes(long table) {
        return ENTRY_BYTES << depth(table);
    }

    static int depth(long table) {
        return Memory.getInt(table + DEPTH);
    }

    static long entries(long table) {
        return Memory.getLong(table + ENTRIES);
    }

    static long segment(long table, long hash) {
        return Memory.getLong(entry(table, hash));
    }

    /** For a loop that reads the {@link #entries} and the {@link #depth} only once. */
    static long segment(long entries, int depth, long hash) {
        return Memory.getLong(entry(entries, depth, hash));
    }

    /** The number of records in the segment for a hash. */
    static long count(long table, long hash) {
        return Memory.getLong(countAddress(table, hash, segment(table, hash)));
    }

    static long countAddress(long table, long hash, long segment) {
        return entry(table, Segment.firstHash(segment, hash)) + COUNT;
    }

    static long countAddress(long entries, int depth, long hash, long segment) {
        return entry(entries, depth, Segment.firstHash(segment, hash)) + COUNT;
    }

    /** Points the entries at a segment, for all the hashes that it covers. */
    static void install(long table, long hash, long segment, long count) {
        long first = entry(table, Segment.firstHash(segment, hash));
        long end = first + (ENTRY_BYTES << (depth(table) - Segment.depth(segment)));
        for (long entry = first; entry < end; entry += ENTRY_BYTES) {
            Memory.putLong(entry, segment);
        }
        Memory.putLong(first + COUNT, count);
    }

    /** Call it before installing the two halves of a segment of this depth. */
    static void beforeSplit(Allocator allocator, long table, int segmentDepth) {
        if (segmentDepth == depth(table)) {
            doubleEntries(allocator, table);
        }
        if (segmentDepth + 1 == depth(table)) {
            addDeepestSegments(table, 2);
        }
    }

    /** Call it after installing one segment in place of two of this depth. */
    static void afterMerge(Allocator allocator, long table, int segmentDepth) {
        if (segmentDepth == depth(table) && addDeepestSegments(table, -2) == 0) {
            halveEntries(allocator, table);
        }
    }

    private static void doubleEntries(Allocator allocator, long table) {
        long bytes = bytes(table);
        long entries = entries(table);
        long doubled = allocator.allocate(2 * bytes);
        for (long at = 0; at < bytes; at += ENTRY_BYTES) {
            Memory.copy(entries + at, doubled + 2 * at, ENTRY_BYTES);
            Memory.copy(entries + at, doubled + 2 * at + ENTRY_BYTES, ENTRY_BYTES);
        }
        allocator.free(entries, bytes);
        Memory.putLong(table + ENTRIES, doubled);
        Memory.putInt(table + DEPTH, depth(table) + 1);
        Memory.putInt(table + DEEPEST_SEGMENTS, 0);
    }

    private static void halveEntries(Allocator allocator, long table) {
        long bytes = bytes(table) / 2;
        long entries = entries(table);
        long halved = allocator.allocate(bytes);
        Memory.putInt(table + DEPTH, depth(table) - 1);
        for (long at = 0; at < bytes; at += ENTRY_BYTES) {
            Memory.copy(entries + 2 * at, halved + at, ENTRY_BYTES);
            addDeepestSegments(table, Segment.depth(Memory.getLong(halved + at)) == depth(table) ? 1 : 0);
        }
        allocator.free(entries, 2 * bytes);
        Memory.putLong(table + ENTRIES, halved);
    }

    /** Returns their new number. */
    private static int addDeepestSegments(long table, int change) {
        int count = Memory.getInt(table + DEEPEST_SEGMENTS) + change;
        Memory.putInt(table + DEEPEST_SEGMENTS, count);
        return count;
    }

    private static long entry(long table, long hash) {
        return entry(Memory.getLong(table + ENTRIES), depth(table), hash);
    }

    private static long entry(long entries, int depth, long hash) {
        // Two shifts, since a single one by 64 would shift nothing.
        return entries + (hash >>> 1 >>> (63 - depth)) * ENTRY_BYTES;
    }
}
