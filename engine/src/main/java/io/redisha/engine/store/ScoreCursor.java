package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;

/** A reusable walk over consecutive members of a sorted set, which must not change meanwhile. */
public final class ScoreCursor {
    private final IndexedScores indexed;
    private final ScoreTree.Position position = new ScoreTree.Position();
    private final Span view = new Span();

    /** The entries of a packed set by rank, since it can only be read forwards. */
    private final short[] packedEntries = new short[Packed.MAX_ENTRIES];

    private long pointer;
    private long rank;
    private long left;
    private int step;
    private double score;

    ScoreCursor(IndexedScores indexed) {
        this.indexed = indexed;
    }

    /** Stands before the members from rank {@code first} on, or after them if reversed. All must exist. */
    public ScoreCursor open(long record, long first, long count, boolean reversed) {
        pointer = Records.pointer(record);
        left = count;
        step = reversed ? -1 : 1;
        rank = reversed ? first + count : first - 1;
        position.node = 0;
        if (count > 0 && !SortedSets.isIndexed(pointer)) {
            int entry = PackedScores.entryAt(pointer, first);
            for (int i = 0; i < count; i++) {
                packedEntries[(int) first + i] = (short) entry;
                entry = PackedScores.next(pointer, entry);
            }
        }
        return this;
    }

    /** Moves to the next member, or returns false. */
    public boolean next() {
        if (left == 0) {
            return false;
        }
        left--;
        rank += step;
        if (SortedSets.isIndexed(pointer)) {
            nextInTree();
        } else {
            int entry = packedEntries[(int) rank];
            score = PackedScores.score(pointer, entry);
            Packed.view(pointer, entry, view);
        }
        return true;
    }

    public Bytes member() {
        return view;
    }

    public double score() {
        return score;
    }

    /** Orders the member and a string as unsigned bytes. */
    int compareMember(Slice other) {
        return Memory.compare(view.address(), view.length(), other);
    }

    private void nextInTree() {
        position.index += step;
        // One descent for each leaf costs less than keeping links between leaves would.
        if (position.node == 0 || position.index < 0 || position.index == ScoreNode.count(position.node)) {
            indexed.seek(SortedSets.indexedSet(pointer), rank, position);
        }
        score = ScoreNode.score(position.node, position.index);
        Records.key(ScoreNode.record(position.node, position.index), view);
    }
}
