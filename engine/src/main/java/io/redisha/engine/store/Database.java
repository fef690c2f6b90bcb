package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;

/**
 * One numbered database. Lookups apply the keyspace's {@link ExpiryRule}, and every change first lets a running
 * snapshot save the old value. A record stays valid until its own key is changed, or until {@link Compaction}
 * runs between commands.
 */
public final class Database {
    private static final int TTL_SAMPLES = 256;

    private final int id;
    private final Keyspace keyspace;
    private final HashIndex index;
    private final Records records;
    private final Usage usage;
    private final Span view = new Span();
    private KeyTable table;

    Database(int id, Keyspace keyspace, HashIndex index, Records records) {
        this.id = id;
        this.keyspace = keyspace;
        this.index = index;
        this.records = records;
        usage = keyspace.usage();
        table = new KeyTable(index);
    }

    public int id() {
        return id;
    }

    /** Counts keys that have expired and are not deleted yet. */
    public long size() {
        return HashIndex.size(table.keys);
    }

    public long expiringSize() {
        return HashIndex.size(table.expiring);
    }

    /** The mean time that a sample of the expiring keys has left, or 0 if there are none. */
    public long averageTtlMillis() {
        Handles sample = new Handles();
        long cursor = 0;
        do {
            cursor = HashIndex.scan(table.expiring, cursor, TTL_SAMPLES, sample);
        } while (cursor != 0 && sample.size() < TTL_SAMPLES);
        sample.removeIf(record -> Records.expiry(record) < keyspace.nowMillis());
        double sum = 0;
        for (int i = 0; i < sample.size(); i++) {
            sum += (double) (Records.expiry(sample.get(i)) - keyspace.nowMillis());
        }
        return Math.round(sum / Math.max(1, sample.size()));
    }

    /** What the hash table of all keys takes, without the records. */
    public long tableBytes() {
        return HashIndex.bytes(table.keys);
    }

    public long expiringTableBytes() {
        return HashIndex.bytes(table.expiring);
    }

    /** The key's record, which must not be changed, or {@link Records#NONE}. Counts as a read and as a use. */
    public long find(Slice key) {
        long record = peek(key);
        if (record != Records.NONE) {
            use(record);
        }
        return record;
    }

    /** As {@link #find}, and counts as a use even for a client whose lookups do not. */
    public long touch(Slice key) {
        long record = peek(key);
        if (record != Records.NONE) {
            usage.touch(record);
        }
        return record;
    }

    /** As {@link #find}, but does not count as a use. */
    public long peek(Slice key) {
        long record = peekQuietly(key);
        keyspace.reportRead(this, key, record != Records.NONE);
        return record;
    }

    /** As {@link #find}, but counts neither as a read nor as a use. */
    public long peekQuietly(Slice key) {
        return findLive(key, hash(key));
    }

    /** Whether the key is stored, expired or not. Unlike a lookup, this never deletes. */
    public boolean contains(Slice key) {
        return stored(key) != Records.NONE;
    }

    long stored(Slice key) {
        return index.get(table.keys, key);
    }

    /** The key's record, whose collection may then be changed, or {@link Records#NONE}. Counts as a use. */
    public long findForWrite(Slice key) {
        long hash = hash(key);
        long record = findLive(key, hash);
        if (record != Records.NONE) {
            preserve(hash, record);
            use(record);
        }
        return record;
    }

    /** As {@link #findForWrite}, and counts as a read too. */
    public long findForReadAndWrite(Slice key) {
        long record = findForWrite(key);
        keyspace.reportRead(this, key, record != Records.NONE);
        return record;
    }

    /** Stores a string in place of whatever the key held. */
    public void putString(Slice key, Bytes value, long expiry) {
        long hash = hash(key);
        long slot = findToOverwrite(key, hash);
        if (slot != HashIndex.NO_SLOT && Records.overwrite(HashIndex.record(slot), value, expiry)) {
            use(HashIndex.record(slot));
        } else {
            install(key, hash, slot, records.create(key, value, expiry));
        }
    }

    /** As {@link #putString} with the key's own expiry, given what {@link #findForWrite} returned for it. */
    public void replaceString(Slice key, long record, Bytes value) {
        long expiry = record == Records.NONE ? Records.NO_EXPIRY : Records.expiry(record);
        if (record == Records.NONE || !Records.overwrite(record, value, expiry)) {
            putString(key, value, expiry);
        }
    }

    /** Stores an empty collection in place of whatever the key held. The caller must fill or delete it. */
    public long putCollection(Slice key, ValueType type, long expiry) {
        long record = keyspace.createDetached(key, type, expiry);
        attach(key, record);
        return record;
    }

    /** Stores a record from {@link Keyspace#createDetached} in place of whatever its key held. */
    public void attach(Slice key, long record) {
        long hash = hash(key);
        install(key, hash, findToOverwrite(key, hash), record);
    }

    /** Overwrites part of an existing string, first padding it with zeros up to the offset. Returns its length. */
    public int writeString(Slice key, int offset, Slice bytes) {
        long hash = hash(key);
        long slot = findToReplace(key, hash);
        long record = HashIndex.record(slot);
        int oldLength = Records.value(record, view).length();
        if (keyspace.holds().of(record) instanceof HeldString held) {
            held.keep(offset, (long) offset + bytes.length());
        }
        int length = Math.max(oldLength, offset + bytes.length());
        if (length > oldLength) {
            long expiringSlot = expiringSlot(key, hash, record);
            record = records.lengthened(record, key, length);
            HashIndex.replace(slot, record);
            indexExpiry(hash, expiringSlot, record);
        }
        long start = Records.value(record, view).address();
        if (offset > oldLength) {
            Memory.clear(start + oldLength, offset - oldLength);
        }
        Memory.write(start + offset, bytes);
        return length;
    }

    /** Changes the expiry of an existing key, which may move its record. */
    public void setExpiry(Slice key, long expiry) {
        long hash = hash(key);
        long slot = findToReplace(key, hash);
        if (expiry != Records.NO_EXPIRY && Records.expiry(HashIndex.record(slot)) != Records.NO_EXPIRY) {
            // The record keeps its size, so it stays where both tables have it.
            records.withExpiry(HashIndex.record(slot), expiry);
            return;
        }
        long expiringSlot = expiringSlot(key, hash, HashIndex.record(slot));
        long record = records.withExpiry(HashIndex.record(slot), expiry);
        keyspace.holds().onMoved(HashIndex.record(slot), record);
        HashIndex.replace(slot, record);
        indexExpiry(hash, expiringSlot, record);
    }

    /** Returns whether the key was there and had not expired. */
    public boolean delete(Slice key) {
        long hash = hash(key);
        if (findLive(key, hash) == Records.NONE) {
            return false;
        }
        keyspace.garbage().add(detach(key, hash));
        return true;
    }

    /** Moves an existing key's value and expiry, in place of whatever the new key held. */
    public void move(Slice key, Database target, Slice newKey) {
        long record = detach(key, hash(key));
        long moved = records.withKey(record, newKey);
        keyspace.holds().onMoved(record, moved);
        int earned = Records.usage(moved);
        target.attach(newKey, moved);
        Records.setUsage(moved, earned);
    }

    /** Stores a copy of another key's value and expiry in place of whatever this key held. */
    public void putCopy(Slice key, long source) {
        if (Records.hasType(source, ValueType.STRING)) {
            putString(key, Records.value(source, view), Records.expiry(source));
        } else {
            keyspace.typeOf(source).copy(source, putCollection(key, Records.type(source), Records.expiry(source)));
        }
    }

    /**
     * Adds the records of the next few slots to a list, expired ones included.
     *
     * @param cursor 0 to start
     * @return the cursor to go on with, or 0 at the end
     */
    public long scan(long cursor, int slots, Handles found) {
        return HashIndex.scan(table.keys, cursor, slots, found);
    }

    /** Any record, which may have expired, of a database that is not empty. */
    public long randomRecord() {
        return index.randomRecord(table.keys);
    }

    /** Empties the database at once. {@link Keyspace#reclaim} frees the memory. */
    public void flush() {
        if (size() > 0) {
            keyspace.garbage().add(table);
            table = new KeyTable(index);
        }
    }

    public void swapWith(Database other) {
        KeyTable mine = table;
        table = other.table;
        other.table = mine;
    }

    HashIndex index() {
        return index;
    }

    KeyTable table() {
        return table;
    }

    /** Stays the same until the database is flushed or swapped. */
    public long hash(Slice key) {
        return index.hash(table.keys, key);
    }

    private long findLive(Slice key, long hash) {
        long slot = HashIndex.find(table.keys, hash, key);
        if (slot == HashIndex.NO_SLOT) {
            return Records.NONE;
        }
        long record = HashIndex.record(slot);
        if (!keyspace.hasExpired(record)) {
            return record;
        }
        if (keyspace.expiryRule() == ExpiryRule.DELETE) {
            expire(key, hash);
        }
        return Records.NONE;
    }

    private void expire(Slice key, long hash) {
        keyspace.garbage().add(detach(key, hash));
        keyspace.reportExpired(this, key);
    }

    private void use(long record) {
        if (keyspace.isTouching()) {
            usage.touch(record);
        }
    }

    /** A key whose time has passed expires first, so that subscribers hear of its end. */
    private long findToOverwrite(Slice key, long hash) {
        long slot = findToReplace(key, hash);
        if (slot != HashIndex.NO_SLOT
                && keyspace.hasExpired(HashIndex.record(slot))
                && keyspace.expiryRule() == ExpiryRule.DELETE) {
            expire(key, hash);
            return HashIndex.NO_SLOT;
        }
        return slot;
    }

    private long findToReplace(Slice key, long hash) {
        long slot = HashIndex.find(table.keys, hash, key);
        if (slot != HashIndex.NO_SLOT) {
            preserve(hash, HashIndex.record(slot));
        }
        return slot;
    }

    private void preserve(long hash, long record) {
        keyspace.reportWriteAccess();
        Snapshot.Walk walk = table.walk;
        if (walk != null) {
            preserveFor(walk, hash, record);
        }
    }

    // The JVM's options keep these two out of line, so that a first snapshot does not undo the compiled commands.
    private static void preserveFor(Snapshot.Walk walk, long hash, long record) {
        walk.preserve(hash, record);
    }

    private static void excludeFrom(Snapshot.Walk walk, long hash, long record) {
        walk.exclude(hash, record);
    }

    private void install(Slice key, long hash, long slot, long record) {
        keyspace.reportWriteAccess();
        Snapshot.Walk walk = table.walk;
        if (walk != null) {
            excludeFrom(walk, hash, record);
        }
        if (slot == HashIndex.NO_SLOT) {
            index.insert(table.keys, hash, record);
            indexExpiry(hash, HashIndex.NO_SLOT, record);
            usage.begin(record);
            keyspace.reportCreated(this, key);
        } else {
            long old = HashIndex.record(slot);
            indexExpiry(hash, expiringSlot(key, hash, old), record);
            HashIndex.replace(slot, record);
            Records.setUsage(record, Records.usage(old));
            use(record);
            keyspace.garbage().add(old);
        }
    }

    private long detach(Slice key, long hash) {
        long slot = findToReplace(key, hash);
        long record = HashIndex.record(slot);
        long expiringSlot = expiringSlot(key, hash, record);
        if (expiringSlot != HashIndex.NO_SLOT) {
            index.remove(table.expiring, hash, expiringSlot);
        }
        if (table.walk == null) {
            index.remove(table.keys, hash, slot);
        } else {
            index.removeWithoutMerging(table.keys, hash, slot);
        }
        return record;
    }

    private long expiringSlot(Slice key, long hash, long record) {
        return Records.expiry(record) == Records.NO_EXPIRY
                ? HashIndex.NO_SLOT
                : HashIndex.find(table.expiring, hash, key);
    }

    /** Brings the table of expiring keys in line with a key's new record, given the slot of its old one. */
    private void indexExpiry(long hash, long expiringSlot, long record) {
        boolean expires = Records.expiry(record) != Records.NO_EXPIRY;
        if (expiringSlot == HashIndex.NO_SLOT) {
            if (expires) {
                index.insert(table.expiring, hash, record);
            }
        } else if (expires) {
            HashIndex.replace(expiringSlot, record);
        } else {
            index.remove(table.expiring, hash, expiringSlot);
        }
    }
}
