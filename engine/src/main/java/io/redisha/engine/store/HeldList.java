package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/**
 * A list. The elements that have been neither written nor set aside are all the same distance from where they were at
 * first. To keep it so, a change of length in the middle sets aside everything between there and the nearer end.
 */
final class HeldList extends HeldSequence {
    /** The elements may be much longer than the sample by which pieces are sized. */
    private static final int MOST_ELEMENTS_IN_PIECE = 16;

    private final ListCursor cursor = new ListCursor();
    private long shift;

    HeldList(Export export, int database, long record) {
        super(export, database, record, export.keyspace().sizeOf(record), MOST_ELEMENTS_IN_PIECE);
    }

    /** The elements between two present indexes are about to be replaced by so many more, or fewer. */
    void beforeChange(long from, long to, long growth) {
        long size = keyspace.sizeOf(record);
        if (growth == 0) {
            keep(from - shift, to - shift);
        } else if (to <= size - from) {
            keep(-shift, to - shift);
            shift += growth;
        } else {
            keep(from - shift, size - shift);
        }
    }

    /** As above, for the elements between two distances from one end. */
    void beforeChange(ListEnd end, long near, long far, long growth) {
        long size = keyspace.sizeOf(record);
        beforeChange(end == ListEnd.LEFT ? near : size - far, end == ListEnd.LEFT ? far : size - near, growth);
    }

    /** Searches as {@link Lists#remove} will, since the list cannot be read in the middle of that. */
    void beforeRemoval(ListEnd end, Slice element, long limit) {
        long size = keyspace.sizeOf(record);
        long near = 0;
        long far = 0;
        long found = 0;
        cursor.seek(Records.pointer(record), end, 0);
        for (long distance = 0; distance < size && found < limit; distance++) {
            if (cursor.next().contentEquals(element)) {
                if (found == 0) {
                    near = distance;
                }
                found++;
                far = distance + 1;
            }
        }
        beforeChange(end, near, far, -found);
    }

    @Override
    void write(long from, long to, boolean continuing, Encoder out) {
        if (!continuing) {
            cursor.seek(Records.pointer(record), ListEnd.LEFT, from + shift);
        }
        for (long i = from; i < to; i++) {
            out.writeElement(cursor.next());
        }
    }
}
