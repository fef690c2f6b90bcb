package io.redisha.engine.store;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;

/** Deleted values and flushed tables that are too large to free at once. They are freed a short step at a time. */
public final class Garbage {
    private static final int STEPS_AT_ONCE = 64;
    private static final long BYTES_AT_ONCE = 4 * 1024 * 1024;
    private static final long QUICK_TRIM_BYTES = 16 * 1024 * 1024;

    private final Keyspace keyspace;
    private final Allocator allocator;
    private final HashIndex index;
    private final Records records;
    private final Queue<Long> collections = new ArrayDeque<>();
    private final Queue<KeyTable> tables = new ArrayDeque<>();
    private final Handles step = new Handles();
    private final Queue<Runnable> awaiting = new ArrayDeque<>();
    private long collectionCursor;
    private long usedBytesAtLastStep;
    private long pendingCount;
    private long acceptedCount;

    Garbage(Keyspace keyspace, Allocator allocator, HashIndex index, Records records) {
        this.keyspace = keyspace;
        this.allocator = allocator;
        this.index = index;
        this.records = records;
    }

    /** The values, and large blocks of values, that are not quite freed yet. */
    public long pendingCount() {
        return pendingCount + allocator.large().dyingCount();
    }

    /** The values that have ever been freed in steps. */
    public long freedCount() {
        return acceptedCount - pendingCount + allocator.large().diedCount();
    }

    /** Frees what takes no noticeable time, and returns whether that was all. */
    public boolean freeBriefly() {
        long floor = allocator.usedBytes() - BYTES_AT_ONCE;
        for (int i = 0; i < STEPS_AT_ONCE && allocator.usedBytes() > floor; i++) {
            if (!freeSome()) {
                return true;
            }
        }
        return false;
    }

    /** The listener is run by {@link #notifyIfEmpty}, between commands. */
    public void await(Runnable listener) {
        awaiting.add(listener);
    }

    public boolean isAwaited() {
        return !awaiting.isEmpty();
    }

    public void notifyIfEmpty() {
        while (isAwaited() && isEmpty()) {
            awaiting.remove().run();
        }
    }

    /** Whether {@link #freeSome} has nothing to do. A snapshot may still hold flushed tables. */
    private boolean isEmpty() {
        return collections.isEmpty()
                && allocator.large().dyingCount() == 0
                && tables.stream().allMatch(table -> table.walk != null);
    }

    /** Returns true once for each time that enough large blocks have been freed to be worth a {@link #trimHeap}. */
    public boolean claimTrim() {
        return allocator.large().claimTrim();
    }

    /** Whether there are too few large blocks for the gaps between them to make a {@link #trimHeap} slow. */
    public boolean isQuickToTrim() {
        return allocator.large().bytes() < QUICK_TRIM_BYTES;
    }

    /** Makes the C library return free memory to the system. It can take long, and any thread may call it. */
    public static void trimHeap() {
        SystemMemory.trim();
    }

    /** Takes a record that is in no database. */
    public void add(long record) {
        if (keyspace.holds().adopt(record)) {
            return;
        }
        if (isLarge(record)) {
            keepUp();
            enqueue(record);
            acceptedCount++;
        } else {
            keyspace.free(record);
        }
    }

    void add(KeyTable table) {
        keepUp();
        table.cursor = 0;
        tables.add(table);
        pendingCount += HashIndex.size(table.keys);
        acceptedCount += HashIndex.size(table.keys);
    }

    /** Returns false if there was nothing that it could free. */
    boolean freeSome() {
        boolean freed = allocator.large().freeSome() || freeSomeOfCollection() || freeSomeOfTable();
        usedBytesAtLastStep = allocator.usedBytes();
        return freed;
    }

    /** Frees as much as was allocated since the last step, so that no client makes garbage faster than it goes. */
    private void keepUp() {
        long limit = usedBytesAtLastStep;
        boolean more = true;
        while (more && allocator.usedBytes() > limit) {
            more = freeSome();
        }
        usedBytesAtLastStep = allocator.usedBytes();
    }

    private boolean isLarge(long record) {
        return !Records.hasType(record, ValueType.STRING)
                && keyspace.typeOf(record).isLarge(record);
    }

    private void enqueue(long record) {
        collections.add(record);
        pendingCount++;
    }

    private boolean freeSomeOfCollection() {
        Long record = collections.peek();
        if (record == null) {
            return false;
        }
        collectionCursor = keyspace.typeOf(record).freeSome(record, collectionCursor);
        if (collectionCursor == 0) {
            records.free(collections.remove());
            pendingCount--;
        }
        return true;
    }

    private boolean freeSomeOfTable() {
        for (Iterator<KeyTable> each = tables.iterator(); each.hasNext(); ) {
            KeyTable table = each.next();
            if (table.walk == null) {
                if (freeSomeOf(table)) {
                    each.remove();
                }
                return true;
            }
        }
        return false;
    }

    /** Returns whether all of it is gone. */
    private boolean freeSomeOf(KeyTable table) {
        step.clear();
        if (table.expiring != 0) {
            table.cursor = index.dismantle(table.expiring, table.cursor, step);
            if (table.cursor == 0) {
                table.expiring = 0;
            }
            return false;
        }
        table.cursor = index.dismantle(table.keys, table.cursor, step);
        step.prefetch();
        pendingCount -= step.size();
        for (int i = 0; i < step.size(); i++) {
            long record = step.get(i);
            if (keyspace.holds().adopt(record)) {
                continue;
            }
            if (isLarge(record)) {
                enqueue(record);
            } else {
                keyspace.free(record);
            }
        }
        return table.cursor == 0;
    }
}
