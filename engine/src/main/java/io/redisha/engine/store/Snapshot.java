package io.redisha.engine.store;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * Every key as it was at one instant, delivered a slice at a time while writes go on, with no fork and no copy.
 *
 * <p>The walk goes through each table in hash order. A key ahead of the walk is delivered early, just before its first
 * change, and marked; a key created ahead of the walk is only marked. The walk passes over marked keys and clears them.
 */
public final class Snapshot {
    private static final int SLOTS_IN_SLICE = 128;

    private final Queue<Walk> walks = new ArrayDeque<>();
    private final Handles slice = new Handles();
    private Sink sink;
    private boolean abandoned;

    public interface Sink {
        /** Gets each key once, in no useful order. It must read the record now, and must change no key. */
        void accept(int database, long record);
    }

    Snapshot(List<Database> databases, Sink sink) {
        this.sink = sink;
        for (Database database : databases) {
            if (database.size() > 0) {
                Walk walk = new Walk(database.id(), database.table());
                database.table().walk = walk;
                walks.add(walk);
            }
        }
    }

    public boolean isComplete() {
        return walks.isEmpty();
    }

    /** Delivers about a hundred more keys. */
    public void advance() {
        Walk walk = walks.peek();
        if (walk == null) {
            return;
        }
        slice.clear();
        walk.cursor = HashIndex.scan(walk.table.keys, walk.cursor, SLOTS_IN_SLICE, slice);
        slice.prefetch();
        for (int i = 0; i < slice.size(); i++) {
            long record = slice.get(i);
            if (Records.isInSnapshot(record)) {
                Records.setInSnapshot(record, false);
            } else {
                sink.accept(walk.database, record);
            }
        }
        if (walk.cursor == 0) {
            walk.table.walk = null;
            walks.remove();
        }
    }

    /** Delivers nothing more. {@link Keyspace#reclaim} finishes the walk, which has marks to clear. */
    public void abandon() {
        abandoned = true;
        sink = (database, record) -> {};
    }

    boolean isAbandoned() {
        return abandoned;
    }

    final class Walk {
        private final int database;
        private final KeyTable table;
        private long cursor;

        private Walk(int database, KeyTable table) {
            this.database = database;
            this.table = table;
        }

        void preserve(long hash, long record) {
            if (HashIndex.isAhead(hash, cursor) && !Records.isInSnapshot(record)) {
                sink.accept(database, record);
                Records.setInSnapshot(record, true);
            }
        }

        void exclude(long hash, long newRecord) {
            Records.setInSnapshot(newRecord, HashIndex.isAhead(hash, cursor));
        }
    }
}
