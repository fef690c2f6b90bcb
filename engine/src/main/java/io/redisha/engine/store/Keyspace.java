package io.redisha.engine.store;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** All the data of one server: its databases, the types of their values, and the memory that they take. */
public final class Keyspace implements AutoCloseable {
    private static final int SLOTS_IN_STEP = 128;

    private final Allocator allocator = new Allocator();
    private final Records records = new Records(allocator);
    private final RandomGenerator random;
    private final HashIndex index;
    private final Lists lists;
    private final Sets sets;
    private final SortedSets sortedSets;
    private final Hashes hashes;
    private final Streams streams;
    private final Libraries libraries = new Libraries();
    private final List<Database> databases = new ArrayList<>();
    private final Holds holds = new Holds(this);
    private final Usage usage;
    private final Garbage garbage;
    private final Compaction compaction;
    private final Handles step = new Handles();
    private final Span storedKey = new Span();
    private final Scratch scratch = new Scratch();

    private ExpiryListener expiryListener = (database, key) -> {};
    private KeyListener keyListener = new KeyListener() {};
    private boolean activeExpiry = true;
    private boolean touching = true;
    private long hitCount;
    private long missCount;
    private long writeAccessCount;
    private ExpiryRule expiryRule = ExpiryRule.DELETE;
    private long nowMillis;
    private int maxStringBytes = Records.MAX_STRING_BYTES;
    private @Nullable Snapshot snapshot;
    private @Nullable Export export;

    public interface ExpiryListener {
        void onExpired(Database database, Slice key);
    }

    /** It is called in the middle of commands, so it must not look up or change any key. */
    public interface KeyListener {
        default void onMissed(Database database, Slice key) {}

        default void onCreated(Database database, Slice key) {}
    }

    /** @param random picks members and keys the hash, so clients must not be able to guess its seed */
    public Keyspace(int databaseCount, RandomGenerator random) {
        this.random = random;
        index = new HashIndex(allocator, random);
        usage = new Usage(random);
        garbage = new Garbage(this, allocator, index, records);
        compaction = new Compaction(this, allocator, index, records);
        lists = new Lists(allocator, holds);
        sets = new Sets(allocator, records, index, holds, random);
        sortedSets = new SortedSets(allocator, records, index, holds, random);
        hashes = new Hashes(allocator, records, index, holds, random);
        streams = new Streams(allocator);
        for (int id = 0; id < databaseCount; id++) {
            databases.add(new Database(id, this, index, records));
        }
    }

    public Database database(int id) {
        return databases.get(id);
    }

    public int databaseCount() {
        return databases.size();
    }

    public List<Database> databases() {
        return Collections.unmodifiableList(databases);
    }

    public boolean isEmpty() {
        return databases.stream().allMatch(database -> database.size() == 0);
    }

    /** In all databases, with those that have expired and are not deleted yet. */
    public long keyCount() {
        return databases.stream().mapToLong(Database::size).sum();
    }

    public Lists lists() {
        return lists;
    }

    public Sets sets() {
        return sets;
    }

    public SortedSets sortedSets() {
        return sortedSets;
    }

    public Hashes hashes() {
        return hashes;
    }

    public Streams streams() {
        return streams;
    }

    public Libraries libraries() {
        return libraries;
    }

    public Usage usage() {
        return usage;
    }

    public Garbage garbage() {
        return garbage;
    }

    public Compaction compaction() {
        return compaction;
    }

    public RandomGenerator random() {
        return random;
    }

    /**
     * What {@code maxmemory} is compared with: every byte allocated for keys, values and their tables. A deleted value
     * that an {@link Export} still holds is left out, or else evicting it would gain nothing and more keys would go.
     */
    public long usedBytes() {
        return Math.max(0, allocator.usedBytes() - holds.orphanBytes());
    }

    public long peakBytes() {
        return allocator.peakBytes();
    }

    /** As {@link #usedBytes}, with the free room in pages that are in use. */
    public long activeBytes() {
        return allocator.activeBytes();
    }

    public long reservedBytes() {
        return allocator.reservedBytes();
    }

    /** How long clients may make a string by adding to it. */
    public int maxStringBytes() {
        return maxStringBytes;
    }

    /** Takes {@code proto-max-bulk-len}, as far as a record can hold it. */
    public void setMaxStringBytes(long bytes) {
        maxStringBytes = (int) Math.min(bytes, Records.MAX_STRING_BYTES);
    }

    /** The time by which keys expire. It stands still during a command or a transaction. */
    public long nowMillis() {
        return nowMillis;
    }

    public void setTime(long nowMillis, ExpiryRule rule) {
        this.nowMillis = nowMillis;
        expiryRule = rule;
        usage.setTime(nowMillis);
    }

    public ExpiryRule expiryRule() {
        return expiryRule;
    }

    public void setExpiryListener(ExpiryListener listener) {
        expiryListener = listener;
    }

    /** Whether {@link #expireSome} does anything. Lookups delete expired keys in any case. */
    public void setActiveExpiry(boolean activeExpiry) {
        this.activeExpiry = activeExpiry;
    }

    public void setKeyListener(KeyListener listener) {
        keyListener = listener;
    }

    /** Whether lookups count as a use of their keys, which {@code CLIENT NO-TOUCH} turns off. */
    public void setTouching(boolean touching) {
        this.touching = touching;
    }

    public long hitCount() {
        return hitCount;
    }

    public long missCount() {
        return missCount;
    }

    /**
     * Rises before any record is added, removed or handed out for a change. While it stands still, none has changed.
     */
    public long writeAccessCount() {
        return writeAccessCount;
    }

    public boolean hasExpired(long record) {
        long expiry = Records.expiry(record);
        return expiry != Records.NO_EXPIRY && expiry < nowMillis && expiryRule != ExpiryRule.IGNORE;
    }

    /** The number of elements in a collection. */
    public long sizeOf(long record) {
        return typeOf(record).size(record);
    }

    public String encodingOf(long record) {
        return typeOf(record).encoding(record);
    }

    /** What a key and its value take, with a large collection judged by at least this many elements. */
    public long bytesOf(long record, long samples) {
        if (Records.hasType(record, ValueType.STRING)) {
            return Records.bytes(record);
        }
        return Records.bytes(record) + typeOf(record).bytes(record, samples);
    }

    /** An empty collection that is in no database. Attach it or {@link #free} it. */
    public long createDetached(Slice key, ValueType type, long expiry) {
        long record = records.createWithPointer(type, key, 0, expiry);
        typeOf(record).create(record);
        return record;
    }

    /** As {@link #createDetached}, with no expiry, and filled. If the filler throws, the collection is freed. */
    public long buildDetached(Slice key, ValueType type, LongConsumer filler) {
        long record = createDetached(key, type, Records.NO_EXPIRY);
        try {
            filler.accept(record);
            return record;
        } catch (RuntimeException | Error e) {
            free(record);
            throw e;
        }
    }

    /** Frees a record that is in no database. */
    public void free(long record) {
        if (!Records.hasType(record, ValueType.STRING)) {
            typeOf(record).free(record);
        }
        records.free(record);
    }

    /** Only one snapshot runs at a time: the last one must be complete or abandoned. */
    public Snapshot beginSnapshot(Snapshot.Sink sink) {
        boolean more = true;
        while (more) {
            more = windDownSnapshot();
        }
        if ((snapshot != null && !snapshot.isComplete()) || (export != null && !export.isComplete())) {
            throw new IllegalStateException("a snapshot is running");
        }
        snapshot = new Snapshot(databases, sink);
        return snapshot;
    }

    /**
     * As {@link #beginSnapshot}.
     *
     * @param out must write to the outlet
     * @param encoders makes the encoders for bytes that cannot go there yet
     */
    public Export beginExport(Encoder out, Export.Outlet outlet, Function<ByteSink, Encoder> encoders) {
        export = new Export(this, out, outlet, encoders);
        return export;
    }

    /** Clears up a little after an abandoned snapshot. Returns false if there was nothing to do. */
    public boolean windDownSnapshot() {
        if (export != null && export.isAbandoned() && !export.isComplete()) {
            export.advance();
        } else if (snapshot != null && snapshot.isAbandoned() && !snapshot.isComplete()) {
            snapshot.advance();
        } else {
            return false;
        }
        return true;
    }

    /** Clears up a little after deletions and abandoned snapshots. Returns false if there was nothing to do. */
    public boolean reclaim() {
        return windDownSnapshot() || garbage.freeSome();
    }

    /** Frees all that deletions have left and no snapshot still needs. */
    public void reclaimAll() {
        boolean more = true;
        while (more) {
            more = reclaim();
        }
    }

    /**
     * Looks at the next hundred or so keys that have an expiry, and applies the expiry rule to them.
     *
     * @return whether so many had expired that another step is worth taking now
     */
    public boolean expireSome(Database database) {
        if (!activeExpiry) {
            return false;
        }
        KeyTable table = database.table();
        step.clear();
        do {
            table.cursor = HashIndex.scan(table.expiring, table.cursor, SLOTS_IN_STEP, step);
        } while (table.cursor != 0 && step.size() < SLOTS_IN_STEP / 2);
        step.prefetch();
        long before = database.size();
        for (int i = 0; i < step.size(); i++) {
            if (hasExpired(step.get(i))) {
                database.delete(scratch.copyOf(Records.key(step.get(i), storedKey)));
            }
        }
        return 10 * (before - database.size()) > step.size();
    }

    @Override
    public void close() {
        if (export != null) {
            export.abandon();
        }
        if (snapshot != null) {
            snapshot.abandon();
        }
        databases.forEach(Database::flush);
        reclaimAll();
        allocator.close();
    }

    CollectionType typeOf(long record) {
        return switch (Records.type(record)) {
            case LIST -> lists;
            case SET -> sets;
            case SORTED_SET -> sortedSets;
            case HASH -> hashes;
            case STREAM -> streams;
            case STRING -> throw new IllegalArgumentException("a string is not a collection");
        };
    }

    Records records() {
        return records;
    }

    Allocator allocator() {
        return allocator;
    }

    Holds holds() {
        return holds;
    }

    HashIndex index() {
        return index;
    }

    boolean isTouching() {
        return touching;
    }

    void reportRead(Database database, Slice key, boolean found) {
        if (found) {
            hitCount++;
        } else {
            missCount++;
            keyListener.onMissed(database, key);
        }
    }

    void reportWriteAccess() {
        writeAccessCount++;
    }

    void reportCreated(Database database, Slice key) {
        keyListener.onCreated(database, key);
    }

    void reportExpired(Database database, Slice key) {
        expiryListener.onExpired(database, key);
    }
}
