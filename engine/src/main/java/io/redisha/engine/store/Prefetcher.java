package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/**
 * Brings the slots and records of a batch of keys into the CPU's cache before their commands run. One lookup waits for
 * two cache misses in a row; a batch waits for all of its misses at the same time.
 */
public final class Prefetcher {
    private static final int MAX_KEYS = 512;

    /** A smaller table stays in the cache by itself. */
    private static final int SMALLEST_USEFUL_SIZE = 4096;

    private final long[] hashes = new long[MAX_KEYS];
    private final long[] segments = new long[MAX_KEYS];
    private final Handles addresses = new Handles();
    private final Handles records = new Handles();
    private int count;

    public static boolean helps(Database database) {
        return database.size() >= SMALLEST_USEFUL_SIZE;
    }

    /** Returns false once the batch is full. */
    public boolean add(Database database, Slice key) {
        if (count == MAX_KEYS) {
            return false;
        }
        long hash = database.hash(key);
        long segment = HashIndex.segment(database.table().keys, hash);
        hashes[count] = hash;
        segments[count++] = segment;
        addresses.add(Segment.homeSlot(segment, hash));
        return true;
    }

    /** Loads what the keys added since the last call will need. No key may have changed in between. */
    public void run() {
        if (count > 1) {
            addresses.prefetch();
            records.clear();
            for (int i = 0; i < count; i++) {
                long record = Segment.likelyRecord(segments[i], hashes[i]);
                if (record != Records.NONE) {
                    records.add(record);
                }
            }
            records.prefetch();
            // Most records straddle two cache lines.
            addresses.clear();
            for (int i = 0; i < records.size(); i++) {
                addresses.add(Records.lastWord(records.get(i)));
            }
            addresses.prefetch();
        }
        addresses.clear();
        count = 0;
    }
}
