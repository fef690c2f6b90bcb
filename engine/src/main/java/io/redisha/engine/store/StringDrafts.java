package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/**
 * The records of short strings, spelt on the heap until they become {@link Insertions}. A load begins on a cold JVM,
 * which compiles each access to off-heap memory anew for every caller above it. This keeps them all in short loops.
 */
final class StringDrafts {
    private static final int MOST_BYTES_IN_DRAFT = Records.HEADER_BYTES + Records.MAX_DRAFTED_BYTES + Long.BYTES;

    private final Records records;
    private final HashIndex index;
    private final byte[] drafts = new byte[Insertions.BATCH_SIZE * MOST_BYTES_IN_DRAFT];
    private final int[] starts = new int[Insertions.BATCH_SIZE + 1];
    private final int[] keyLengths = new int[Insertions.BATCH_SIZE];
    private final Slice key = new Slice();
    private int count;

    StringDrafts(Keyspace keyspace) {
        records = keyspace.records();
        index = keyspace.index();
    }

    static boolean suits(Slice key, Slice value) {
        return key.length() + value.length() <= Records.MAX_DRAFTED_BYTES;
    }

    int count() {
        return count;
    }

    void add(Slice key, Slice value, long expiry, int usage) {
        keyLengths[count] = key.length();
        starts[count + 1] = Records.draft(key, value, expiry, usage, drafts, starts[count]);
        count++;
    }

    void moveTo(Insertions insertions, long table) {
        for (int i = 0; i < count; i++) {
            long hash = index.hash(table, key.set(drafts, starts[i] + Records.HEADER_BYTES, keyLengths[i]));
            insertions.add(hash, records.createFromDraft(drafts, starts[i], starts[i + 1]));
        }
        clear();
    }

    void clear() {
        count = 0;
    }
}
