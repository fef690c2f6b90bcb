package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Fields with values. A small hash keeps its fields in the order in which they came. */
public final class Hashes extends NamedEntries {
    private final Span valueView = new Span();

    Hashes(Allocator allocator, Records records, HashIndex index, Holds holds, RandomGenerator random) {
        super(allocator, records, index, holds, random, true);
    }

    /** Returns whether the field is new. The value must not be a view of this hash. */
    public boolean put(long record, Slice field, Bytes value) {
        return putEntry(record, field, value);
    }

    /** As {@link #put}, given what {@link #find} returned for the field, which mostly saves a second search. */
    public void putAt(long record, long entry, Slice field, Slice value) {
        if (entry == Records.NONE || isHeld(record) || !overwrite(record, entry, value, valueView)) {
            putEntry(record, field, value);
        }
    }

    /** A field's value, in a view that the next call reuses. */
    public @Nullable Bytes get(long record, Slice field) {
        long entry = find(record, field);
        return entry == Records.NONE ? null : value(record, entry);
    }

    /** An entry's value, in a view that the next call reuses. */
    public Bytes value(long record, long entry) {
        return valueOf(record, entry, valueView);
    }

    public void forEach(long record, BiConsumer<Bytes, Bytes> action) {
        forEachEntry(record, action);
    }
}
