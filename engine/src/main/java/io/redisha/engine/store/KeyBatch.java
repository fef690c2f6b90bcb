package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Fills a database from a snapshot, a few dozen keys at a time. No listener hears of them, and none expires. The
 * database must not be used between {@link #add} and {@link #flush}.
 */
public final class KeyBatch {
    /** For all databases together, so that a few damaged bytes cannot have large tables made in each. */
    private static final long MOST_EXPECTED_KEYS = 100_000_000;

    private final Records records;
    private final HashIndex index;
    private final Insertions insertions;
    private final StringDrafts drafts;
    private final Insertions expiring;
    private Expectation expected = new Expectation(0, 0, 0);
    private long expectableKeys = MOST_EXPECTED_KEYS;
    private boolean awaitsReserving;
    private boolean hasExpiries;

    private record Expectation(int database, long keys, long expiringKeys) {}

    public KeyBatch(Keyspace keyspace) {
        records = keyspace.records();
        index = keyspace.index();
        insertions = new Insertions(keyspace);
        drafts = new StringDrafts(keyspace);
        expiring = new Insertions(keyspace);
    }

    /** Says about how many keys are to come for a database, if the next key is for it and it is empty. */
    public void expect(Database database, long keys, long expiringKeys) {
        long believed = Math.min(keys, expectableKeys);
        expectableKeys -= believed;
        expected = new Expectation(database.id(), believed, Math.min(expiringKeys, believed));
        awaitsReserving = true;
    }

    /** A record that is in no database, to be filled through a {@link Bitmap}. */
    public long createString(Slice key, int length, long expiry) {
        return records.createString(key, length, expiry);
    }

    public boolean isFull() {
        return drafts.count() + insertions.count() == Insertions.BATCH_SIZE;
    }

    /**
     * Takes a record that is in no database. All that wait must be for the same one.
     *
     * @param usage from {@link Usage#restored}
     */
    public void add(Database database, Slice key, long record, int usage) {
        Records.setUsage(record, usage);
        hasExpiries |= Records.expiry(record) != Records.NO_EXPIRY;
        insertions.add(database.table().keys, key, record);
    }

    /** As {@link #add}, for a string that has no record yet. */
    public void addString(Database database, Slice key, Slice value, long expiry, int usage) {
        if (StringDrafts.suits(key, value)) {
            hasExpiries |= expiry != Records.NO_EXPIRY;
            drafts.add(key, value, expiry, usage);
        } else {
            add(database, key, records.create(key, value, expiry), usage);
        }
    }

    /** Returns a key that the database had already, and has kept as it was, or null if all were new. */
    public @Nullable Slice flush(Database database) {
        KeyTable table = database.table();
        drafts.moveTo(insertions, table.keys);
        if (insertions.count() == 0) {
            return null;
        }
        boolean isExpected = expected.database() == database.id();
        if (awaitsReserving && isExpected && table.walk == null) {
            index.reserve(table.keys, expected.keys());
            index.reserve(table.expiring, expected.expiringKeys());
        }
        awaitsReserving = false;
        Insertions.Listener listener =
                hasExpiries || table.walk != null ? (hash, record) -> onInserted(table, hash, record) : null;
        Slice duplicate = insertions.flush(table.keys, isExpected ? expected.keys() : 0, listener);
        if (hasExpiries) {
            hasExpiries = false;
            expiring.flush(table.expiring, isExpected ? expected.expiringKeys() : 0, null);
        }
        return duplicate;
    }

    /** Frees the records that wait. */
    public void abandon() {
        drafts.clear();
        insertions.abandon();
    }

    private void onInserted(KeyTable table, long hash, long record) {
        if (table.walk != null) {
            table.walk.exclude(hash, record);
        }
        if (Records.expiry(record) != Records.NO_EXPIRY) {
            expiring.add(hash, record);
        }
    }
}
