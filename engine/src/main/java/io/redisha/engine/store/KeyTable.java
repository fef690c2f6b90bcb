package io.redisha.engine.store;

import org.jspecify.annotations.Nullable;

/**
 * The keys of one database. It is an object apart from {@link Database} so that a flush or a swap only moves a
 * reference, and a running snapshot keeps the tables that it started with.
 */
final class KeyTable {
    long keys;

    /** The same records again, but only those with an expiry. Freed first after a flush, and then 0. */
    long expiring;

    /** Set while a snapshot has yet to finish this table. */
    Snapshot.@Nullable Walk walk;

    /** How far active expiry has got or, once the table is flushed, how far it has been freed. */
    long cursor;

    KeyTable(HashIndex index) {
        keys = index.create();
        expiring = index.createTwin(keys);
    }
}
