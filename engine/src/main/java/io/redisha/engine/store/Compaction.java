package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Empties sparse pages, so that they can serve other sizes or go back to the system.
 *
 * <p>A block does not know what points to it. So the allocator picks the pages to empty, and a pass then goes through
 * all data in short steps and moves what lies in them. Between steps it holds cursors and key names, never addresses,
 * as snapshots do, so the two do not disturb each other.
 */
public final class Compaction {
    private static final long TOLERATED_BYTES = 2 * 1024 * 1024;
    private static final int TOLERATED_FRACTION = 32;
    private static final int URGENT_FRACTION = 8;

    private final Keyspace keyspace;
    private final Allocator allocator;
    private final HashIndex index;
    private final Records records;
    private final Handles step = new Handles();
    private final Span storedKey = new Span();

    /** Collections that one step did not finish. */
    private final Queue<Unfinished> unfinished = new ArrayDeque<>();

    private boolean running;
    private boolean requested;
    private int database;

    /** Whether the pass has gone on to the database's table of expiring keys. */
    private boolean keysDone;

    private long cursor;

    /** Waste that the last pass could not get at, and that is no reason for another. */
    private long stuckBytes;

    private static final class Unfinished {
        final Database database;
        final Slice key;
        final ValueType type;
        long cursor;

        Unfinished(Database database, Slice key, ValueType type, long cursor) {
            this.database = database;
            this.key = key;
            this.type = type;
            this.cursor = cursor;
        }
    }

    Compaction(Keyspace keyspace, Allocator allocator, HashIndex index, Records records) {
        this.keyspace = keyspace;
        this.allocator = allocator;
        this.index = index;
        this.records = records;
    }

    public boolean isRunning() {
        return running;
    }

    /** Whether so much is wasted that the pass should get as much time as clients do. */
    public boolean isUrgent() {
        return running && allocator.reservedBytes() - allocator.usedBytes() > allocator.usedBytes() / URGENT_FRACTION;
    }

    /** The blocks that have ever been moved. */
    public long movedCount() {
        return allocator.relocatedCount();
    }

    /** Asks for a pass however little it would gain. */
    public void request() {
        requested = true;
    }

    /** Takes a step if a pass is running or worth starting, and returns whether it did. Call it between commands. */
    public boolean advance() {
        if (!running) {
            return isWorthwhile() && begin(allocator.spareChunks());
        }
        if (!unfinished.isEmpty()) {
            resume(unfinished.element());
        } else if (database < keyspace.databaseCount()) {
            advance(keyspace.database(database));
        } else {
            running = false;
            stuckBytes = allocator.endEvacuation() ? 0 : allocator.recoverableBytes();
        }
        return true;
    }

    /** Starts a pass that empties sparse pages, and this many whole chunks. Returns false if there is none. */
    boolean begin(int chunks) {
        requested = false;
        database = 0;
        running = allocator.beginEvacuation(chunks);
        if (!running) {
            stuckBytes = allocator.recoverableBytes();
        }
        return running;
    }

    private boolean isWorthwhile() {
        long waste = allocator.recoverableBytes();
        stuckBytes = Math.min(stuckBytes, waste);
        return requested || waste - stuckBytes > Math.max(TOLERATED_BYTES, allocator.usedBytes() / TOLERATED_FRACTION);
    }

    private void advance(Database current) {
        KeyTable table = current.table();
        step.clear();
        if (keysDone) {
            table.expiring = index.relocate(table.expiring);
            cursor = index.relocateAndScan(table.expiring, cursor, step);
        } else {
            table.keys = index.relocate(table.keys);
            cursor = index.relocateAndScan(table.keys, cursor, step);
            step.prefetch();
            for (int i = 0; i < step.size(); i++) {
                relocateValue(current, relocateKey(table, step.get(i)));
            }
        }
        if (cursor == 0) {
            if (keysDone) {
                database++;
            }
            keysDone = !keysDone;
        }
    }

    private long relocateKey(KeyTable table, long record) {
        if (!records.mustMove(record)) {
            return record;
        }
        long hash = index.hashOfRecord(table.keys, record);
        long moved = records.relocate(record);
        keyspace.holds().onMoved(record, moved);
        HashIndex.replace(HashIndex.slotOf(table.keys, hash, record), moved);
        if (Records.expiry(moved) != Records.NO_EXPIRY) {
            HashIndex.replace(HashIndex.slotOf(table.expiring, hash, record), moved);
        }
        return moved;
    }

    private void relocateValue(Database current, long record) {
        if (Records.hasType(record, ValueType.STRING)) {
            records.relocateString(record);
            return;
        }
        long next = relocateSome(record, 0);
        if (next != 0) {
            Slice key = Slice.of(Records.key(record, storedKey).toArray());
            unfinished.add(new Unfinished(current, key, Records.type(record), next));
        }
    }

    /** A held stream knows its indexes by their addresses. */
    private long relocateSome(long record, long from) {
        return keyspace.holds().of(record) instanceof HeldStream
                ? 0
                : keyspace.typeOf(record).relocate(record, from);
    }

    private void resume(Unfinished collection) {
        long record = index.get(collection.database.table().keys, collection.key);
        boolean remains = record != Records.NONE && Records.hasType(record, collection.type);
        collection.cursor = remains ? relocateSome(record, collection.cursor) : 0;
        if (collection.cursor == 0) {
            unfinished.remove();
        }
    }
}
