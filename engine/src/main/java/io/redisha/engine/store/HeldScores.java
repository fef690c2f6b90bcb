package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/**
 * A sorted set. Members are marked as in a {@link HashWalk}, but the walk goes by score, since a set loads several
 * times faster in that order.
 */
final class HeldScores extends HeldValue {
    private final Span view = new Span();

    // The member that the walk passed last. No score is NaN.
    private double score = Double.NaN;
    private Slice member = new Slice();

    HeldScores(Export export, int database, long record) {
        super(export, database, record);
    }

    void beforeChange(long entry) {
        if (isAhead(entry) && !Records.isInSnapshot(entry)) {
            Records.setInSnapshot(entry, true);
            write(entry, aside.encoder());
            onKept(aside.appendTo(ready));
        }
    }

    /** For a member that is new, or has a new score. */
    void afterChange(long entry) {
        Records.setInSnapshot(entry, isAhead(entry));
    }

    @Override
    boolean writeSome(Encoder out, long until) {
        SortedSets sets = keyspace.sortedSets();
        long rank = hasBegun() ? SortedSets.countBelow(record, score, member, true) : 0;
        if (rank == sets.size(record)) {
            return false;
        }
        Handles slice = slice();
        sets.listLeaves(record, rank, slice);
        slice.prefetchRecords();
        int count = 0;
        do {
            long entry = slice.get(count++);
            if (Records.isInSnapshot(entry)) {
                Records.setInSnapshot(entry, false);
            } else {
                write(entry, out);
            }
        } while (count < slice.size() && out.writtenBytes() < until);
        score = IndexedScores.score(slice.get(count - 1));
        member = Slice.of(Records.key(slice.get(count - 1), view).toArray());
        return true;
    }

    private boolean hasBegun() {
        return !Double.isNaN(score);
    }

    private boolean isAhead(long entry) {
        double own = IndexedScores.score(entry);
        return !hasBegun() || own > score || (own == score && Records.compareKey(entry, member) > 0);
    }

    private void write(long entry, Encoder out) {
        out.writeScored(Records.key(entry, view), IndexedScores.score(entry));
    }
}
