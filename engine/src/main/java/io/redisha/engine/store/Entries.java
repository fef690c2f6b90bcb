package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import java.util.function.LongPredicate;

/**
 * Collections whose entries have unique names: hashes, sets and sorted sets. An entry is an opaque handle, valid until
 * its collection changes.
 */
public interface Entries {
    long size(long record);

    /**
     * Adds the entries of the next few slots to a list. A small collection gives all of them, whatever the cursor.
     *
     * @param cursor 0 to start
     * @return the cursor to go on with, or 0 at the end
     */
    long scan(long record, long cursor, int slots, Handles entries);

    /** Any entry of a collection that is not empty. */
    long randomEntry(long record);

    /** A field or a member, in a view that the next call reuses. */
    Bytes name(long record, long entry);

    /** Passes each entry to the visitor until it returns false. */
    default void visit(long record, LongPredicate visitor) {
        Handles entries = new Handles();
        long cursor = 0;
        do {
            entries.clear();
            cursor = scan(record, cursor, 64, entries);
            for (int i = 0; i < entries.size(); i++) {
                if (!visitor.test(entries.get(i))) {
                    return;
                }
            }
        } while (cursor != 0);
    }
}
