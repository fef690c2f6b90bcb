package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The grammar of a snapshot up to its checksum, in steps: the header, an opcode, a string key, or one item of a
 * collection. A step that runs out of input has changed nothing, and can be repeated.
 */
final class SnapshotDecoder {
    private static final int KEY_BYTES_SHOWN = 200;
    private static final int NOT_STATED = -1;

    private final Keyspace keyspace;
    private final RdbInput input;
    private final CollectionDecoder collection;
    private final StringRoom keyRoom = new StringRoom();
    private final StringRoom valueRoom = new StringRoom();
    private final Scratch collectionKey = new Scratch();
    private final Map<String, String> aux = new LinkedHashMap<>();
    private final List<Slice> libraries = new ArrayList<>();

    private @Nullable Dialect dialect;
    private Database database;
    private long expiry = Records.NO_EXPIRY;
    private long idleSeconds = NOT_STATED;
    private int frequency = NOT_STATED;
    private boolean ended;

    /** The key of the collection that is being built. */
    private @Nullable Slice openKey;

    SnapshotDecoder(Keyspace keyspace, RdbInput input) {
        this.keyspace = keyspace;
        this.input = input;
        collection = new CollectionDecoder(keyspace, input);
        database = keyspace.database(0);
    }

    boolean hasEnded() {
        return ended;
    }

    Map<String, String> aux() {
        return Collections.unmodifiableMap(aux);
    }

    void abandon() {
        collection.abandon();
    }

    void step() {
        if (openKey != null) {
            continueCollection(openKey);
        } else if (dialect == null) {
            dialect = Dialect.ofHeader(input.readRaw(Dialect.HEADER_BYTES, valueRoom));
        } else {
            readEntry(input.readByte(), dialect);
        }
    }

    private void readEntry(int code, Dialect dialect) {
        switch (code) {
            case Format.EXPIRY_MILLIS -> expiry = input.readSigned(Long.BYTES);
            case Format.EXPIRY_SECONDS -> expiry = 1000 * input.readSigned(Integer.BYTES);
            case Format.SELECT_DATABASE -> select(input.readLength());
            case Format.AUX -> readAux();
            case Format.FREQUENCY -> frequency = input.readByte();
            case Format.IDLE -> idleSeconds = Math.min(input.readLength(), Integer.MAX_VALUE);
            case Format.RESIZE_DATABASE -> skipLengths(2);
            case Format.SLOT_INFO -> skipLengths(3);
            case Format.LIBRARY -> libraries.add(input.readString(valueRoom).copy());
            case Format.END -> {
                keyspace.libraries().replaceAll(libraries);
                ended = true;
            }
            case 243 ->
                throw Refusal.unsupported(dialect == Dialect.REDIS ? "a module's key metadata" : "a slot import");
            case 246 -> throw Refusal.unsupported("a function from a release candidate of Redis 7.0");
            case 247 -> throw Refusal.unsupported("a module's data");
            default -> readKey(code, dialect);
        }
    }

    private void readKey(int type, Dialect dialect) {
        Slice key = input.readString(keyRoom);
        try {
            if (type == Format.STRING) {
                long sizeBefore = database.size();
                database.putString(key, input.readString(valueRoom), expiry);
                requireGrowth(sizeBefore);
                // A lookup could delete a key that has expired.
                boolean isLive = expiry == Records.NO_EXPIRY || expiry >= keyspace.nowMillis();
                boolean hasUsage = idleSeconds != NOT_STATED || frequency != NOT_STATED;
                restoreUsage(hasUsage && isLive ? database.peekQuietly(key) : Records.NONE);
            } else {
                collection.begin(Encoding.of(type, dialect), key, expiry);
                openKey = collectionKey.copyOf(key);
            }
        } catch (Refusal refusal) {
            throw naming(key, refusal);
        }
        expiry = Records.NO_EXPIRY;
    }

    private void continueCollection(Slice key) {
        try {
            if (collection.needsItem()) {
                collection.readItem();
                return;
            }
            openKey = null;
            long record = collection.take();
            if (record != Records.NONE) {
                long sizeBefore = database.size();
                database.attach(key, record);
                requireGrowth(sizeBefore);
            }
            restoreUsage(record);
        } catch (Refusal refusal) {
            throw naming(key, refusal);
        }
    }

    private void restoreUsage(long record) {
        if (record != Records.NONE && idleSeconds != NOT_STATED) {
            keyspace.usage().setIdleMillis(record, 1000 * idleSeconds);
        }
        if (record != Records.NONE && frequency != NOT_STATED) {
            keyspace.usage().setFrequency(record, frequency);
        }
        idleSeconds = NOT_STATED;
        frequency = NOT_STATED;
    }

    /** Finds a duplicate with no second lookup, and even when the first has expired. */
    private void requireGrowth(long sizeBefore) {
        if (database.size() == sizeBefore) {
            throw new Refusal("the key appears twice");
        }
    }

    private void select(long id) {
        int count = keyspace.databases().size();
        if (id >= count) {
            throw new Refusal("it uses database " + id + ", but 'databases' is " + count);
        }
        database = keyspace.database((int) id);
    }

    private void readAux() {
        Slice name = input.readString(keyRoom);
        Slice value = input.readString(valueRoom);
        aux.put(name.toString(), value.toString());
    }

    private void skipLengths(int count) {
        for (int i = 0; i < count; i++) {
            input.readLength();
        }
    }

    private Refusal naming(Slice key, Refusal refusal) {
        Slice shown = new Slice().set(key.array(), key.offset(), Math.min(key.length(), KEY_BYTES_SHOWN));
        String name = Words.quote(shown.toString()) + (shown.length() < key.length() ? "..." : "");
        return new Refusal("key " + name + " in database " + database.id() + ": " + refusal.getMessage());
    }
}
