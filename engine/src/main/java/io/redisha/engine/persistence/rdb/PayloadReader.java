package io.redisha.engine.persistence.rdb;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@code DUMP} gives, here or on Redis or Valkey. A value is checked to its last byte before it is stored.
 */
public final class PayloadReader {
    private static final PayloadException BAD_FORMAT = new PayloadException("Bad data format");

    /** The highest type of value that Redis 7.2 knows. */
    private static final int LAST_PORTABLE_TYPE = 21;

    private final Keyspace keyspace;
    private final RdbInput input = new RdbInput();
    private final StringRoom room = new StringRoom();
    private final CollectionDecoder collection;
    private boolean portable;

    public PayloadReader(Keyspace keyspace) {
        this.keyspace = keyspace;
        collection = new CollectionDecoder(keyspace, input);
    }

    /**
     * Stores a value in place of whatever the key held.
     *
     * @param database null only to check the payload
     * @throws PayloadException having changed nothing
     */
    public void restore(Slice payload, @Nullable Database database, Slice key, long expiry) {
        int version = PayloadFrame.open(payload, input);
        try {
            int type = input.readByte();
            portable = version <= Format.VERSION && type <= LAST_PORTABLE_TYPE;
            if (type == Format.STRING) {
                restoreString(database, key, expiry);
            } else {
                Dialect dialect = requireNonNull(Dialect.ofPayload(version));
                restoreCollection(Encoding.of(type, dialect), database, key, expiry);
            }
        } catch (Refusal | RdbInput.Incomplete e) {
            throw BAD_FORMAT;
        } finally {
            collection.abandon();
        }
    }

    /** Whether Redis 7.2 can read the payload that was restored last. */
    public boolean wasPortable() {
        return portable;
    }

    private void restoreString(@Nullable Database database, Slice key, long expiry) {
        Slice value = input.readString(room);
        requireEnd();
        if (database != null) {
            database.putString(key, value, expiry);
        }
    }

    private void restoreCollection(Encoding encoding, @Nullable Database database, Slice key, long expiry) {
        collection.begin(encoding, key, expiry, input.remaining());
        collection.readItems();
        requireEnd();
        long record = collection.take();
        if (record == Records.NONE) {
            throw BAD_FORMAT;
        }
        if (database == null) {
            keyspace.free(record);
        } else {
            database.attach(key, record);
        }
    }

    private void requireEnd() {
        if (input.remaining() > 0) {
            throw BAD_FORMAT;
        }
    }
}
