package io.redisha.engine.server;

import static io.redisha.engine.store.Records.NONE;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Hashes;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ValueType;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;

/**
 * Which clients may have cached each key, in any database. It can hold a million keys, so it is a hash off the heap,
 * from a key to the sorted IDs of its readers.
 */
final class TrackingTable {
    private final Keyspace keyspace;
    private final Hashes hashes;
    private final Slice value = new Slice();
    private ByteBuffer ids = ByteBuffer.allocate(16 * Long.BYTES);
    private long table = NONE;
    private long idCount;

    TrackingTable(Keyspace keyspace) {
        this.keyspace = keyspace;
        hashes = keyspace.hashes();
    }

    long keyCount() {
        return table == NONE ? 0 : hashes.size(table);
    }

    long idCount() {
        return idCount;
    }

    void add(Slice key, long id) {
        if (table == NONE) {
            table = keyspace.createDetached(new Slice(), ValueType.HASH, Records.NO_EXPIRY);
        }
        long entry = hashes.find(table, key);
        int place = entry == NONE ? 0 : placeOf(id, hashes.value(table, entry));
        if (place < 0) {
            return;
        }
        int length = entry == NONE ? 0 : load(hashes.value(table, entry));
        System.arraycopy(ids.array(), place, ids.array(), place + Long.BYTES, length - place);
        ids.putLong(place, id);
        hashes.putAt(table, entry, key, value.set(ids.array(), 0, length + Long.BYTES));
        idCount++;
    }

    /** Forgets a key, and passes on the IDs of its readers. */
    void remove(Slice key, LongConsumer readers) {
        long entry = idCount == 0 ? NONE : hashes.find(table, key);
        if (entry == NONE) {
            return;
        }
        int length = load(hashes.value(table, entry));
        hashes.remove(table, key);
        idCount -= length / Long.BYTES;
        for (int at = 0; at < length; at += Long.BYTES) {
            readers.accept(ids.getLong(at));
        }
    }

    /** Any key of a table that is not empty. */
    Slice randomKey() {
        return Slice.of(hashes.name(table, hashes.randomEntry(table)).toArray());
    }

    void clear() {
        if (table != NONE) {
            keyspace.garbage().add(table);
            table = NONE;
            idCount = 0;
        }
    }

    /** The byte offset at which the ID belongs, or -1 if it is there. */
    private int placeOf(long id, Bytes sorted) {
        int low = 0;
        int high = sorted.length() / Long.BYTES;
        while (low < high) {
            int middle = (low + high) >>> 1;
            sorted.copyTo(middle * Long.BYTES, ids.array(), 0, Long.BYTES);
            long other = ids.getLong(0);
            if (other == id) {
                return -1;
            } else if (other < id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low * Long.BYTES;
    }

    /** Copies IDs to the heap, with room for one more, and returns their length. */
    private int load(Bytes stored) {
        int length = stored.length();
        if (ids.capacity() < length + Long.BYTES) {
            ids = ByteBuffer.allocate(2 * length);
        }
        stored.copyTo(0, ids.array(), 0, length);
        return length;
    }
}
