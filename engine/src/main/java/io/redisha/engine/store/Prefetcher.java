package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/**
 * Brings the slots and records of a batch of keys into the CPU's cache before their commands run. One lookup waits for
 * two cache misses in a row; a batch waits for all of its misses at the same time. A second round does the same
 * for the fields and members that the commands name.
 */
public final class Prefetcher {
    private static final int MAX_KEYS = 512;
    private static final int USUAL_PROBES = 5;

    /** A smaller table stays in the cache by itself. */
    private static final int SMALLEST_USEFUL_SIZE = 4096;

    private final long[] hashes = new long[MAX_KEYS];
    private final long[] segments = new long[MAX_KEYS];
    private final Handles addresses = new Handles();
    private int count;

    /** The table that {@link #addEntry} adds to. */
    private long entryTable;

    /** Keeps the compiler from dropping the loads. */
    @SuppressWarnings("UnusedVariable")
    private int loaded;

    public static boolean helps(Database database) {
        return database.size() >= SMALLEST_USEFUL_SIZE;
    }

    /** Returns false once the batch is full. */
    public boolean add(Database database, Slice key) {
        if (count == MAX_KEYS) {
            return false;
        }
        long hash = database.hash(key);
        // Pipelines often stay with one key, such as a queue.
        if (count == 0 || hash != hashes[count - 1]) {
            hashes[count++] = hash;
        }
        return true;
    }

    /** Loads what the keys added since the last call will need. */
    public void run(Database database) {
        long table = database.table().keys;
        for (int i = 0; i < count; i++) {
            segments[i] = HashDirectory.segment(table, hashes[i]);
        }
        load();
    }

    /** Turns to a key's collection, and returns whether its entries are worth adding. A packed one is loaded here. */
    public boolean enter(Database database, Slice key) {
        long record = database.stored(key);
        if (record == Records.NONE) {
            return false;
        }
        if (Records.hasType(record, ValueType.SORTED_SET)) {
            entryTable = SortedSets.tableOrZero(record);
        } else if (Records.hasType(record, ValueType.HASH) || Records.hasType(record, ValueType.SET)) {
            entryTable = NamedEntries.tableOrZero(record);
        } else {
            return false;
        }
        if (entryTable == 0) {
            loaded += Memory.getByte(Records.pointer(record));
            return false;
        }
        return HashIndex.size(entryTable) >= SMALLEST_USEFUL_SIZE || helps(database);
    }

    /** Adds a field or member of the collection last entered. Returns false once the batch is full. */
    public boolean addEntry(Database database, Slice name) {
        if (count == MAX_KEYS) {
            return false;
        }
        long hash = database.index().hash(entryTable, name);
        hashes[count] = hash;
        segments[count++] = HashDirectory.segment(entryTable, hash);
        return true;
    }

    /** Loads what the entries added since the last call will need. Nothing may have changed in between. */
    public void runEntries() {
        load();
    }

    private void load() {
        if (count > 1) {
            loadSlots();
            loadRecords();
        }
        count = 0;
    }

    private void loadSlots() {
        addresses.clear();
        for (int i = 0; i < count; i++) {
            addresses.add(Segment.homeSlot(segments[i], hashes[i]));
            // A search often runs on into the next cache line.
            addresses.add(Segment.slotAfterHome(segments[i], hashes[i], USUAL_PROBES));
        }
        addresses.prefetch();
    }

    private void loadRecords() {
        addresses.clear();
        for (int i = 0; i < count; i++) {
            long record = Segment.likelyRecord(segments[i], hashes[i]);
            if (record != Records.NONE) {
                addresses.add(record);
            }
        }
        addresses.prefetchRecords();
    }
}
