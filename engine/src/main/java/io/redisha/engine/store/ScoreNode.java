package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/**
 * A node of a {@link ScoreTree}: a header, then entries in order of score and member.
 *
 * <pre>
 * leaf entry:    score | member's record
 * branch entry:  score | member's record | child | number of members below
 * </pre>
 *
 * A branch entry starts with a copy of the first member below it, so both kinds are searched and moved alike. Scores
 * are inline, so a search reads a member only to break a tie.
 */
final class ScoreNode {
    static final int BYTES = 1024;

    private static final int COUNT = 0;
    private static final int ENTRY_SHIFT = 4;
    private static final int HEADER_BYTES = 16;

    private static final int RECORD = 8;
    private static final int CHILD = 16;
    private static final int WEIGHT = 24;
    private static final int LEAF_SHIFT = 4;
    private static final int BRANCH_SHIFT = 5;

    private static final int SEARCH_STRIDE = 8;

    private ScoreNode() {}

    static long allocate(Allocator allocator, boolean leaf) {
        long node = allocator.allocate(BYTES);
        Memory.putInt(node + COUNT, 0);
        Memory.putInt(node + ENTRY_SHIFT, leaf ? LEAF_SHIFT : BRANCH_SHIFT);
        return node;
    }

    static void free(Allocator allocator, long node) {
        allocator.free(node, BYTES);
    }

    static long relocate(Allocator allocator, long node) {
        return allocator.relocate(node, BYTES);
    }

    static long relocateChild(Allocator allocator, long branch, int index) {
        allocator.relocateAt(branchEntry(branch, index) + CHILD, BYTES);
        return child(branch, index);
    }

    static boolean isLeaf(long node) {
        return shift(node) == LEAF_SHIFT;
    }

    static int count(long node) {
        return Memory.getInt(node + COUNT);
    }

    static int capacity(long node) {
        return (BYTES - HEADER_BYTES) >> shift(node);
    }

    static double score(long node, int index) {
        return scoreAt(entry(node, index));
    }

    static long record(long node, int index) {
        return Memory.getLong(entry(node, index) + RECORD);
    }

    static void setMember(long node, int index, double score, long record) {
        long entry = entry(node, index);
        Memory.putLong(entry, Double.doubleToRawLongBits(score));
        Memory.putLong(entry + RECORD, record);
    }

    static long child(long branch, int index) {
        return Memory.getLong(branchEntry(branch, index) + CHILD);
    }

    static long weight(long branch, int index) {
        return Memory.getLong(branchEntry(branch, index) + WEIGHT);
    }

    static void addWeight(long branch, int index, long change) {
        Memory.putLong(branchEntry(branch, index) + WEIGHT, weight(branch, index) + change);
    }

    /** The number of members below the entries before an index. */
    static long weightBefore(long node, int index) {
        if (isLeaf(node)) {
            return index;
        }
        long sum = 0;
        for (int i = 0; i < index; i++) {
            sum += weight(node, i);
        }
        return sum;
    }

    /** Fills a whole branch entry from a child that is not empty. */
    static void setChild(long branch, int index, long child) {
        long entry = branchEntry(branch, index);
        Memory.putLong(entry + CHILD, child);
        Memory.putLong(entry + WEIGHT, weightBefore(child, count(child)));
        setMember(branch, index, score(child, 0), record(child, 0));
    }

    /** Makes room for entries at an index, leaving them undefined. */
    static void open(long node, int index, int entries) {
        slide(node, index, entries);
    }

    static void close(long node, int index, int entries) {
        slide(node, index + entries, -entries);
    }

    /** Moves entries to another node of the same kind. */
    static void transfer(long from, int fromIndex, long to, int toIndex, int entries) {
        open(to, toIndex, entries);
        Memory.copy(entry(from, fromIndex), entry(to, toIndex), (long) entries << shift(from));
        close(from, fromIndex, entries);
    }

    /** The number of entries that sort before a score and member, or that do not sort after them if inclusive. */
    static int countBelow(long node, double score, Slice member, boolean inclusive) {
        int low = countScoresBelow(node, score);
        int high = count(node);
        if (low == high || score(node, low) != score || (member.length() == 0 && !inclusive)) {
            return low;
        }
        int limit = inclusive ? 1 : 0;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (score(node, middle) == score && Records.compareKey(record(node, middle), member) < limit) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Where a leaf holds a record that it is known to hold. */
    static int indexOf(long leaf, double score, long record) {
        int index = countScoresBelow(leaf, score);
        while (record(leaf, index) != record) {
            index++;
        }
        return index;
    }

    /** Long steps and then short ones, which unlike halving lets the processor overlap the cache misses. */
    private static int countScoresBelow(long node, double score) {
        int shift = shift(node);
        int count = count(node);
        long entries = node + HEADER_BYTES;
        // Scores often arrive in ascending order, as times do.
        if (count == 0 || scoreAt(entries + ((count - 1L) << shift)) < score) {
            return count;
        }
        int index = 0;
        while (index + SEARCH_STRIDE <= count && scoreAt(entries + ((index + SEARCH_STRIDE - 1L) << shift)) < score) {
            index += SEARCH_STRIDE;
        }
        while (scoreAt(entries + ((long) index << shift)) < score) {
            index++;
        }
        return index;
    }

    private static void slide(long node, int index, int distance) {
        int count = count(node);
        if (index < count) {
            Memory.copy(entry(node, index), entry(node, index + distance), (long) (count - index) << shift(node));
        }
        Memory.putInt(node + COUNT, count + distance);
    }

    private static double scoreAt(long entry) {
        return Double.longBitsToDouble(Memory.getLong(entry));
    }

    private static long entry(long node, int index) {
        return node + HEADER_BYTES + ((long) index << shift(node));
    }

    private static long branchEntry(long branch, int index) {
        return branch + HEADER_BYTES + ((long) index << BRANCH_SHIFT);
    }

    private static int shift(long node) {
        return Memory.getInt(node + ENTRY_SHIFT);
    }
}
