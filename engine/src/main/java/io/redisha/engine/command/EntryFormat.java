package io.redisha.engine.command;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.store.Entries;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.ValueType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How {@link Scans} and {@link RandomPicks} read one type of collection.
 *
 * @param values null if entries have only names
 */
record EntryFormat(
        ValueType type,
        Function<Keyspace, Entries> entries,
        @Nullable Values values) {
    /**
     * @param option the word that asks for them, such as {@code withvalues}
     * @param areReal whether RESP3 shows them as floating-point numbers, outside of scans
     */
    record Values(String option, boolean areReal, Reader reader) {}

    interface Reader {
        /** The text of an entry's value or score. */
        Bytes read(Call call, long record, long entry);
    }
}
