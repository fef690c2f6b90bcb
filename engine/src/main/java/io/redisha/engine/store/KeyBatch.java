package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Fills a database from a snapshot, a few dozen keys at a time. No listener hears of them, and none expires. The
 * database must not be used between {@link #add} and {@link #flush}.
 */
public final class KeyBatch {
    private final Keyspace keyspace;
    private final Records records;
    private final HashIndex index;
    private final Insertions insertions;
    private @Nullable Expectation expectation;
    private boolean hasExpiries;

    private record Expectation(int database, long keys, long expiringKeys) {}

    public KeyBatch(Keyspace keyspace) {
        this.keyspace = keyspace;
        records = keyspace.records();
        index = keyspace.index();
        insertions = new Insertions(keyspace);
    }

    /** Says about how many keys are to come for a database, if the next key is for it and it is empty. */
    public void expect(Database database, long keys, long expiringKeys) {
        expectation = new Expectation(database.id(), keys, expiringKeys);
    }

    /** A record that is in no database. */
    public long createString(Slice key, Slice value, long expiry) {
        return records.create(key, value, expiry);
    }

    /** As above, to be filled through a {@link Bitmap}. */
    public long createString(Slice key, int length, long expiry) {
        return records.createString(key, length, expiry);
    }

    public boolean isFull() {
        return insertions.isFull();
    }

    /** Takes a record that is in no database. All that wait must be for the same one. */
    public void add(Database database, Slice key, long record) {
        if (expectation != null) {
            reserve(database, expectation);
            expectation = null;
        }
        keyspace.usage().begin(record);
        hasExpiries |= Records.expiry(record) != Records.NO_EXPIRY;
        insertions.add(database.table().keys, key, record);
    }

    /** Returns a key that the database had already, and has kept as it was, or null if all were new. */
    public @Nullable Slice flush(Database database) {
        KeyTable table = database.table();
        if (hasExpiries) {
            hasExpiries = false;
            insertions.prefetch(table.expiring);
        }
        return insertions.flush(table.keys, (hash, record) -> {
            if (table.walk != null) {
                table.walk.exclude(hash, record);
            }
            if (Records.expiry(record) != Records.NO_EXPIRY) {
                index.insert(table.expiring, hash, record);
            }
        });
    }

    /** Frees the records that wait. */
    public void abandon() {
        insertions.abandon();
    }

    private void reserve(Database database, Expectation expected) {
        KeyTable table = database.table();
        if (expected.database() == database.id() && table.walk == null) {
            index.reserve(table.keys, expected.keys());
            index.reserve(table.expiring, expected.expiringKeys());
        }
    }
}
