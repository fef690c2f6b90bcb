package io.redisha.engine.persistence.rdb;

import static io.redisha.engine.store.Usage.NOT_STATED;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import io.redisha.engine.store.Bitmap;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.KeyBatch;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The grammar of a snapshot up to its checksum, in steps: the header, an opcode, a short string key, a piece of a long
 * one, or one item of a collection. A step that runs out of input has changed nothing, and can be repeated.
 */
final class SnapshotDecoder {
    private static final int KEY_BYTES_SHOWN = 200;

    private final Keyspace keyspace;
    private final RdbInput input;
    private final KeyBatch batch;
    private final CollectionDecoder collection;
    private final StringRoom keyRoom = new StringRoom();
    private final StringRoom valueRoom = new StringRoom();
    private final Scratch openKeyRoom = new Scratch();
    private final Bitmap stringBytes = new Bitmap();
    private final Map<String, String> aux = new LinkedHashMap<>();
    private final List<Slice> libraries = new ArrayList<>();

    private @Nullable Dialect dialect;
    private boolean endsWithChecksum;
    private Database database;
    private long expiry = Records.NO_EXPIRY;
    private long idleMillis = NOT_STATED;
    private int frequency = NOT_STATED;
    private boolean hasModuleMetadata;
    private boolean ended;

    /** The key of the collection or the long string that is being built. */
    private @Nullable Slice openKey;

    private long longString = Records.NONE;
    private int filledBytes;
    private @Nullable List<Slice> replacedLibraries;

    SnapshotDecoder(Keyspace keyspace, RdbInput input) {
        this.keyspace = keyspace;
        this.input = input;
        batch = new KeyBatch(keyspace);
        collection = new CollectionDecoder(keyspace, input);
        database = keyspace.database(0);
    }

    boolean endsWithChecksum() {
        return endsWithChecksum;
    }

    Map<String, String> aux() {
        return Collections.unmodifiableMap(aux);
    }

    void abandon() {
        collection.abandon();
        batch.abandon();
        if (replacedLibraries != null) {
            keyspace.libraries().replaceAll(replacedLibraries);
            replacedLibraries = null;
        }
        if (longString != Records.NONE) {
            keyspace.free(longString);
            longString = Records.NONE;
        }
    }

    /** Call it once the snapshot has been read to its last byte. */
    void installLibraries() {
        replacedLibraries = keyspace.libraries().all();
        keyspace.libraries().replaceAll(libraries);
    }

    /** Stores the keys that have been read. Call it before anything else uses the keyspace. */
    void flush() {
        Slice duplicate = batch.flush(database);
        if (duplicate != null) {
            throw naming(duplicate, new Refusal("the key appears twice"));
        }
    }

    /** @throws RdbInput.Incomplete after which it can go on from {@link RdbInput#stepStart} */
    void readToEnd() {
        if (dialect == null) {
            Dialect.Header header = Dialect.readHeader(input.readRaw(Dialect.HEADER_BYTES, valueRoom));
            dialect = header.dialect();
            endsWithChecksum = header.promisesChecksum();
            input.endStep();
        }
        while (!ended) {
            readBatch(dialect);
            flush();
        }
    }

    /** It returns often, so that the JVM compiles it once, and not also in the middle of its loop. */
    private void readBatch(Dialect dialect) {
        while (!ended && !batch.isFull()) {
            if (openKey != null) {
                continueValue(openKey);
            } else {
                int code = input.readByte();
                if (code < Format.FIRST_OPCODE) {
                    readKey(code, dialect);
                } else {
                    readOpcode(code, dialect);
                }
            }
            input.endStep();
        }
    }

    private void readOpcode(int code, Dialect dialect) {
        switch (code) {
            case Format.EXPIRY_MILLIS -> expiry = input.readSigned(Long.BYTES);
            case Format.EXPIRY_SECONDS -> expiry = 1000 * input.readSigned(Integer.BYTES);
            case Format.SELECT_DATABASE -> select(input.readLength());
            case Format.AUX -> readAux();
            case Format.FREQUENCY -> frequency = input.readByte();
            case Format.IDLE -> idleMillis = 1000 * Math.min(input.readLength(), Integer.MAX_VALUE);
            case Format.RESIZE_DATABASE -> batch.expect(database, input.readLength(), input.readLength());
            case Format.SLOT_INFO -> skipLengths(3);
            case Format.LIBRARY -> libraries.add(input.readString(valueRoom).copy());
            case Format.END -> {
                flush();
                ended = true;
            }
            case Format.KEY_METADATA -> {
                if (dialect == Dialect.VALKEY) {
                    throw Refusal.unsupported("a slot import");
                }
                Modules.skipKeyMetadata(input, valueRoom);
                hasModuleMetadata = true;
            }
            case Format.MODULE_DATA ->
                throw Refusal.unsupported("the data of the module type " + Modules.readTypeName(input));
            default -> throw Refusal.unsupported("a function from a release candidate of Redis 7.0");
        }
    }

    private void readKey(int type, Dialect dialect) {
        Slice key = input.readString(keyRoom);
        try {
            if (hasModuleMetadata) {
                throw Refusal.unsupported("a module's key metadata");
            } else if (type == Format.OLD_MODULE_VALUE || type == Format.MODULE_VALUE) {
                throw Refusal.unsupported("the module type " + Modules.readTypeName(input));
            } else if (type != Format.STRING) {
                collection.begin(Encoding.of(type, dialect), key, expiry, Long.MAX_VALUE);
                openKey = openKeyRoom.copyOf(key);
            } else if (input.isAtLongString()) {
                longString = batch.createString(key, input.readStringLength(), expiry);
                filledBytes = 0;
                openKey = openKeyRoom.copyOf(key);
            } else {
                batch.addString(database, key, input.readString(valueRoom), expiry, usage());
                endKey();
            }
        } catch (Refusal refusal) {
            throw naming(key, refusal);
        }
        expiry = Records.NO_EXPIRY;
    }

    private void continueValue(Slice key) {
        try {
            if (longString != Records.NONE) {
                continueString(key);
            } else {
                collection.readItems();
                add(key, collection.take());
            }
        } catch (Refusal refusal) {
            throw naming(key, refusal);
        }
    }

    /** Takes whatever has arrived, so that the string is never on the heap as a whole. */
    private void continueString(Slice key) {
        int missing = stringBytes.edit(keyspace, longString).length() - filledBytes;
        Slice part = input.readRaw(Math.min(missing, Math.max(1, input.remaining())), valueRoom);
        stringBytes.write(filledBytes, part);
        filledBytes += part.length();
        if (part.length() == missing) {
            add(key, longString);
            longString = Records.NONE;
        }
    }

    /** @param record {@link Records#NONE} for a key that is left out */
    private void add(Slice key, long record) {
        if (record != Records.NONE) {
            batch.add(database, key, record, usage());
        }
        endKey();
    }

    private int usage() {
        return keyspace.usage().restored(idleMillis, frequency);
    }

    private void endKey() {
        openKey = null;
        idleMillis = NOT_STATED;
        frequency = NOT_STATED;
    }

    private void select(long id) {
        int count = keyspace.databaseCount();
        if (id >= count) {
            throw new Refusal("it uses database " + id + ", but 'databases' is " + count);
        }
        if (id != database.id()) {
            flush();
            database = keyspace.database((int) id);
        }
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
        Slice shown = key.part(0, Math.min(key.length(), KEY_BYTES_SHOWN));
        String name = Words.quote(shown.toString()) + (shown.length() < key.length() ? "..." : "");
        return new Refusal("key " + name + " in database " + database.id() + ": " + refusal.getMessage());
    }
}
