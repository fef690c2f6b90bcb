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

    /** Whether freeing it at once would keep other clients waiting. */
    boolean isLarge(long record);

    /**
     * Frees a few hundred blocks of a collection that nothing reads any more.
     *
     * @param cursor 0 to start
     * @return the cursor to go on with, or 0 once all is freed
     */
    long freeSome(long record, long cursor);

    /**
     * Passes a few hundred blocks through {@link Allocator#relocate}. The collection may change between calls.
     *
     * @param cursor 0 to start
     * @return the cursor to go on with, or 0 at the end
     */
    long relocate(long record, long cursor);

    /** What the collection takes from the allocator, judged by at least this many elements if it has them. */
    long bytes(long record, long samples);

    /** The name that {@code OBJECT ENCODING} gives. */
    String encoding(long record);
}
