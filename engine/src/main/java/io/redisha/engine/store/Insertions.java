package io.redisha.engine.store;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/** New records on their way into a {@link HashIndex}. A batch waits for all of its cache misses at the same time. */
final class Insertions {
    static final int BATCH_SIZE = 64;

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

    int count() {
        return count;
    }

    boolean isFull() {
        return count == BATCH_SIZE;
    }

    void add(long table, Slice key, long record) {
        add(index.hash(table, key), record);
    }

    void add(long hash, long record) {
        hashes[count] = hash;
        records[count++] = record;
    }

    /**
     * Returns a key that the table had already, whose new record is then freed, or null if all were new.
     *
     * @param expectedCount about how many records the table will have in the end, or fewer
     */
    @Nullable
    Slice flush(long table, long expectedCount, @Nullable Listener listener) {
        prefetch(table);
        Slice duplicate = null;
        int at = 0;
        while ((at = HashIndex.insertRun(table, hashes, records, at, count)) < count) {
            if (!index.makeRoom(table, hashes[at], expectedCount)) {
                duplicate = keyOf(records[at]).copy();
                keyspace.free(records[at]);
                records[at++] = Records.NONE;
            }
        }
        for (int i = 0; listener != null && i < count; i++) {
            if (records[i] != Records.NONE) {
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

    private void prefetch(long table) {
        slots.clear();
        for (int i = 0; i < count; i++) {
            slots.add(Segment.homeSlot(HashDirectory.segment(table, hashes[i]), hashes[i]));
        }
        slots.prefetch();
    }
}
