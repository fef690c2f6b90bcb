package io.redisha.engine.store;

/**
 * What the keyspace needs of each type of collection. A collection hangs from the {@linkplain Records#pointer pointer}
 * in its key's record, which only its type reads, so the record stays where it is however the collection changes.
 */
interface CollectionType {
    /** Gives a new record an empty collection. */
    void create(long record);

    /** The number of elements. */
    long size(long record);

    /** Adds every element to an empty collection. */
    void copy(long fromRecord, long toRecord);

    void free(long record);

    /** The name that {@code OBJECT ENCODING} gives. */
    String encoding(long record);
}
