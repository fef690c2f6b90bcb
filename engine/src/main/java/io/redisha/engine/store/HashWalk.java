package io.redisha.engine.store;

import java.util.function.LongPredicate;

/**
 * A snapshot's way through a {@link HashIndex} that changes meanwhile, and must not merge segments. A record ahead of
 * the walk is marked once the snapshot has it, or if it is new. The walk passes over marked records and clears them.
 */
final class HashWalk {
    private static final int SLOTS_IN_SLICE = 256;

    private long cursor;

    /** Whether the caller must deliver a record now, before it changes. */
    boolean claim(long hash, long record) {
        boolean owed = HashIndex.isAhead(hash, cursor) && !Records.isInSnapshot(record);
        if (owed) {
            Records.setInSnapshot(record, true);
        }
        return owed;
    }

    void exclude(long hash, long newRecord) {
        Records.setInSnapshot(newRecord, HashIndex.isAhead(hash, cursor));
    }

    /**
     * Delivers up to about two hundred records, and returns false at the end of the table.
     *
     * @param deliver returns false when it has had enough for now
     */
    boolean advance(long table, Handles slice, LongPredicate deliver) {
        slice.clear();
        long next = HashIndex.scan(table, cursor, SLOTS_IN_SLICE, slice);
        slice.prefetchRecords();
        boolean metMarks = false;
        for (int i = 0; i < slice.size(); i++) {
            if (Records.isInSnapshot(slice.get(i))) {
                metMarks = true;
            } else if (!deliver.test(slice.get(i))) {
                // A slice is in no order, so the cursor cannot stop inside it.
                mark(slice, i + 1, true);
                return true;
            }
        }
        if (metMarks) {
            mark(slice, slice.size(), false);
        }
        cursor = next;
        return next != 0;
    }

    private static void mark(Handles slice, int count, boolean marked) {
        for (int i = 0; i < count; i++) {
            Records.setInSnapshot(slice.get(i), marked);
        }
    }
}
