package io.redisha.engine.store;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/** New records on their way into a {@link HashIndex}. A batch waits for all of its cache misses at the same time. */
final class Insertions {
    private static final int BATCH_SIZE = 64;

    interface Listener {
        void onInserted(long hash, long record);
    }

    private final Keyspace keyspace;
    private final HashIndex index;
    private final long[] hashes = new long[BATCH_SIZE];
    private final long[] records = new long[BATCH_SIZE];
    private final Handles slots = new Handles();
    private final Span storedKey = new Span();
    private final Scratch scratch = new Scratch();
    private int count;

    Insertions(Keyspace keyspace) {
        this.keyspace = keyspace;
        index = keyspace.index();
    }

    boolean isFull() {
        return count == BATCH_SIZE;
    }

    void add(long table, Slice key, long record) {
        hashes[count] = index.hash(table, key);
        records[count++] = record;
    }

    /** Loads the slots that the records would take in the table, or in a twin of it. */
    void prefetch(long table) {
        slots.clear();
        for (int i = 0; i < count; i++) {
            slots.add(Segment.homeSlot(HashIndex.segment(table, hashes[i]), hashes[i]));
        }
        slots.prefetch();
    }

    /** Returns a key that the table had already, whose new record is then freed, or null if all were new. */
    @Nullable
    Slice flush(long table, Listener listener) {
        prefetch(table);
        Slice duplicate = null;
        for (int i = 0; i < count; i++) {
            if (isIn(table, hashes[i], records[i])) {
                duplicate = keyOf(records[i]).copy();
                keyspace.free(records[i]);
            } else {
                index.insert(table, hashes[i], records[i]);
                listener.onInserted(hashes[i], records[i]);
            }
        }
        count = 0;
        return duplicate;
    }

    void abandon() {
        while (count > 0) {
            keyspace.free(records[--count]);
        }
    }

    /** In a view that the next call reuses. */
    Slice keyOf(long record) {
        return scratch.copyOf(Records.key(record, storedKey));
    }

    private boolean isIn(long table, long hash, long record) {
        return Segment.likelyRecord(HashIndex.segment(table, hash), hash) != Records.NONE
                && HashIndex.find(table, hash, keyOf(record)) != HashIndex.NO_SLOT;
    }
}
