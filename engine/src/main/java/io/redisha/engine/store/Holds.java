package io.redisha.engine.store;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The large values that the running {@link Export} has yet to write, by their keys' records. */
final class Holds {
    private final SequencedMap<Long, HeldValue> byRecord = new LinkedHashMap<>();
    private final Keyspace keyspace;
    private long orphanBytes;

    Holds(Keyspace keyspace) {
        this.keyspace = keyspace;
    }

    /** Whoever changes a value must ask first, and tell a held one what is about to change. */
    @Nullable
    HeldValue of(long record) {
        return byRecord.isEmpty() ? null : byRecord.get(record);
    }

    boolean isEmpty() {
        return byRecord.isEmpty();
    }

    HeldValue oldest() {
        return byRecord.firstEntry().getValue();
    }

    /** About what the held values take whose keys are gone. */
    long orphanBytes() {
        return orphanBytes;
    }

    void add(HeldValue value) {
        byRecord.put(value.record, value);
    }

    void onMoved(long oldRecord, long newRecord) {
        HeldValue value = of(oldRecord);
        if (value != null && newRecord != oldRecord) {
            byRecord.remove(oldRecord);
            value.record = newRecord;
            add(value);
        }
    }

    /** Takes over a record that has left its database, if it is held. Returns whether it was. */
    boolean adopt(long record) {
        HeldValue value = of(record);
        if (value != null) {
            value.orphanBytes = keyspace.bytesOf(record, HeldValue.SAMPLES);
            orphanBytes += value.orphanBytes;
            value.hurry();
        }
        return value != null;
    }

    void release(HeldValue value) {
        byRecord.remove(value.record);
        if (value.orphanBytes > 0) {
            orphanBytes -= value.orphanBytes;
            keyspace.garbage().add(value.record);
        }
    }
}
