package io.redisha.engine.store;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.LongPredicate;

/**
 * Every key as it was at one instant, delivered a slice at a time while writes go on, with no fork and no copy. A
 * {@link HashWalk} goes through each table, and a key ahead of it is delivered early, just before its first change.
 */
public final class Snapshot {
    private final Queue<Walk> walks = new ArrayDeque<>();
    private final Handles slice = new Handles();
    private Sink sink;
    private boolean abandoned;

    public interface Sink {
        /** Gets each key once, in no useful order. It must read the record now, and must change no key. */
        void accept(int database, long record);

        /** Whether {@link Snapshot#advance} should return before its slice is finished. */
        default boolean hasHadEnough() {
            return false;
        }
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

    /** Delivers up to about two hundred more keys. */
    public void advance() {
        Walk walk = walks.peek();
        if (walk != null && !walk.position.advance(walk.table.keys, slice, walk)) {
            walk.table.walk = null;
            walks.remove();
        }
    }

    /** Delivers nothing more. {@link Keyspace#reclaim} finishes the walk, which has marks to clear. */
    void abandon() {
        abandoned = true;
        sink = (database, record) -> {};
    }

    boolean isAbandoned() {
        return abandoned;
    }

    final class Walk implements LongPredicate {
        private final int database;
        private final KeyTable table;
        private final HashWalk position = new HashWalk();

        private Walk(int database, KeyTable table) {
            this.database = database;
            this.table = table;
        }

        @Override
        public boolean test(long record) {
            sink.accept(database, record);
            return !sink.hasHadEnough();
        }

        void preserve(long hash, long record) {
            if (position.claim(hash, record)) {
                sink.accept(database, record);
            }
        }

        void exclude(long hash, long newRecord) {
            position.exclude(hash, newRecord);
        }
    }
}
