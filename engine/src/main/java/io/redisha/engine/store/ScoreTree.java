package io.redisha.engine.store;

import static io.redisha.engine.store.ScoreNode.capacity;
import static io.redisha.engine.store.ScoreNode.child;
import static io.redisha.engine.store.ScoreNode.count;
import static io.redisha.engine.store.ScoreNode.isLeaf;
import static io.redisha.engine.store.ScoreNode.record;
import static io.redisha.engine.store.ScoreNode.score;
import static io.redisha.engine.store.ScoreNode.weight;

import io.redisha.engine.bytes.Slice;
import java.util.function.LongUnaryOperator;

/**
 * B+trees of member records in order of score, each named by its root {@link ScoreNode}. Branches count the members
 * below each child, so one descent finds the rank of a member or the member at a rank. Changes return the new root.
 */
final class ScoreTree {
    /** Every branch below the root has three children or more, so no tree that fits in memory is this deep. */
    private static final int MAX_DEPTH = 32;

    private final Allocator allocator;
    private final Position target = new Position();

    // The branches of the last descent, from the root down, and the entry that was followed in each.
    private final long[] branches = new long[MAX_DEPTH];
    private final int[] turns = new int[MAX_DEPTH];
    private int depth;

    /** A place in a node. It is valid until the tree changes. */
    static final class Position {
        long node;
        int index;
    }

    ScoreTree(Allocator allocator) {
        this.allocator = allocator;
    }

    long create() {
        return ScoreNode.allocate(allocator, true);
    }

    /** Frees the nodes and the records in them. */
    void free(long node, Records records) {
        for (int i = 0; i < count(node); i++) {
            if (isLeaf(node)) {
                records.free(record(node, i));
            } else {
                free(child(node, i), records);
            }
        }
        ScoreNode.free(allocator, node);
    }

    /** Frees the last few leaves but not their records. Returns whether nothing is left of the node. */
    boolean freeLastNodes(long node) {
        if (!isLeaf(node)) {
            boolean overLeaves = isLeaf(child(node, 0));
            do {
                if (freeLastNodes(child(node, count(node) - 1))) {
                    ScoreNode.close(node, count(node) - 1, 1);
                }
            } while (overLeaves && count(node) > 0);
            if (count(node) > 0) {
                return false;
            }
        }
        ScoreNode.free(allocator, node);
        return true;
    }

    /** Relocates the leaf at a rank, its members, and the branches below the root. Returns the next leaf's rank. */
    long relocateLeaf(long root, long rank, LongUnaryOperator relocateMember) {
        seek(root, rank, target);
        long leaf = root;
        for (int level = 0; level < depth; level++) {
            branches[level] = leaf;
            leaf = ScoreNode.relocateChild(allocator, leaf, turns[level]);
        }
        for (int i = 0; i < count(leaf); i++) {
            ScoreNode.setMember(leaf, i, score(leaf, i), relocateMember.applyAsLong(record(leaf, i)));
        }
        for (int level = depth - 1; level >= 0; level--) {
            reweigh(branches[level], turns[level], child(branches[level], turns[level]), 0);
        }
        return rank - target.index + count(leaf);
    }

    /** What the nodes take that hold this many members, judged by those that hold the first few. */
    static long bytes(long node, long members, long samples) {
        if (isLeaf(node)) {
            return ScoreNode.BYTES;
        }
        long bytes = 0;
        long seen = 0;
        for (int i = 0; i < count(node) && seen < samples; i++) {
            bytes += bytes(child(node, i), weight(node, i), samples - seen);
            seen += weight(node, i);
        }
        return ScoreNode.BYTES + Math.round((double) bytes * members / seen);
    }

    /** The number of members that sort before a score and member, or that do not sort after them if inclusive. */
    static long countBelow(long root, double score, Slice member, boolean inclusive) {
        long rank = 0;
        long node = root;
        while (!isLeaf(node)) {
            int turn = turn(node, score, member, inclusive);
            rank += ScoreNode.weightBefore(node, turn);
            node = child(node, turn);
        }
        return rank + ScoreNode.countBelow(node, score, member, inclusive);
    }

    /** Finds the member at a rank below the tree's size. */
    void seek(long root, long rank, Position found) {
        depth = 0;
        long node = root;
        long rest = rank;
        while (!isLeaf(node)) {
            int turn = 0;
            while (rest >= weight(node, turn)) {
                rest -= weight(node, turn++);
            }
            node = follow(node, turn);
        }
        found.node = node;
        found.index = (int) rest;
    }

    /** @param member the key of the record, which is not in the tree */
    long insert(long root, double score, Slice member, long record) {
        long leaf = descend(root, score, member);
        int index = ScoreNode.countBelow(leaf, score, member, false);
        long sibling = makeRoom(leaf, index);
        ScoreNode.setMember(target.node, target.index, score, record);
        long node = leaf;
        for (int level = depth - 1; level >= 0; level--) {
            long branch = branches[level];
            if (sibling == 0) {
                reweigh(branch, turns[level], node, 1);
            } else {
                long newChild = sibling;
                ScoreNode.setChild(branch, turns[level], node);
                sibling = makeRoom(branch, turns[level] + 1);
                ScoreNode.setChild(target.node, target.index, newChild);
            }
            node = branch;
        }
        return sibling == 0 ? root : branchOver(root, sibling);
    }

    long remove(long root, double score, Slice member, long record) {
        long leaf = descend(root, score, member);
        return cut(leaf, ScoreNode.indexOf(leaf, score, record), 1);
    }

    long rescore(long root, double oldScore, Slice member, long record, double score) {
        long leaf = descend(root, oldScore, member);
        int index = ScoreNode.indexOf(leaf, oldScore, record);
        if (index > 0 && index < count(leaf) - 1 && score(leaf, index - 1) < score && score < score(leaf, index + 1)) {
            ScoreNode.setMember(leaf, index, score, record);
            return root;
        }
        return insert(cut(leaf, index, 1), score, member, record);
    }

    /** Removes the members from a rank on, as many as are wanted and share a leaf, and lists their records. */
    long removeRun(long root, long rank, long wanted, Handles removed) {
        seek(root, rank, target);
        int entries = (int) Math.min(wanted, count(target.node) - target.index);
        for (int i = 0; i < entries; i++) {
            removed.add(record(target.node, target.index + i));
        }
        return cut(target.node, target.index, entries);
    }

    private long descend(long root, double score, Slice member) {
        depth = 0;
        long node = root;
        while (!isLeaf(node)) {
            node = follow(node, turn(node, score, member, true));
        }
        return node;
    }

    private static int turn(long branch, double score, Slice member, boolean inclusive) {
        return Math.max(0, ScoreNode.countBelow(branch, score, member, inclusive) - 1);
    }

    private long follow(long branch, int turn) {
        branches[depth] = branch;
        turns[depth++] = turn;
        return child(branch, turn);
    }

    /** Opens an entry and points the target at it. Returns the node's new right sibling if it had to split, or 0. */
    private long makeRoom(long node, int index) {
        int count = count(node);
        long sibling = 0;
        target.node = node;
        target.index = index;
        if (count == capacity(node)) {
            int kept = keptInSplit(count, index);
            sibling = ScoreNode.allocate(allocator, isLeaf(node));
            ScoreNode.transfer(node, kept, sibling, 0, count - kept);
            if (index > kept) {
                target.node = sibling;
                target.index = index - kept;
            }
        }
        ScoreNode.open(target.node, target.index, 1);
        return sibling;
    }

    /** Members often arrive in order, and an even split would then leave every node half empty. */
    private static int keptInSplit(int count, int insertionIndex) {
        if (insertionIndex == count) {
            return count - count / 8;
        }
        return insertionIndex <= 1 ? count / 8 : count / 2;
    }

    private long branchOver(long left, long right) {
        long root = ScoreNode.allocate(allocator, false);
        ScoreNode.open(root, 0, 2);
        ScoreNode.setChild(root, 0, left);
        ScoreNode.setChild(root, 1, right);
        return root;
    }

    /** Removes entries from the leaf of the last descent, and mends the branches above it. */
    private long cut(long leaf, int index, int entries) {
        ScoreNode.close(leaf, index, entries);
        long node = leaf;
        for (int level = depth - 1; level >= 0; level--) {
            long branch = branches[level];
            if (count(node) < capacity(node) / 3) {
                rebalance(branch, Math.max(0, turns[level] - 1));
            } else {
                reweigh(branch, turns[level], node, -entries);
            }
            node = branch;
        }
        if (isLeaf(node) || count(node) > 1) {
            return node;
        }
        long onlyChild = child(node, 0);
        ScoreNode.free(allocator, node);
        return onlyChild;
    }

    private static void reweigh(long branch, int index, long child, long change) {
        ScoreNode.addWeight(branch, index, change);
        ScoreNode.setMember(branch, index, score(child, 0), record(child, 0));
    }

    /** Merges a child with the next one, or evens them out if the merged node would soon split again. */
    private void rebalance(long branch, int index) {
        long left = child(branch, index);
        long right = child(branch, index + 1);
        int total = count(left) + count(right);
        if (total <= capacity(left) * 3 / 4) {
            ScoreNode.transfer(right, 0, left, count(left), count(right));
            ScoreNode.free(allocator, right);
            ScoreNode.close(branch, index + 1, 1);
        } else {
            int half = total / 2;
            if (count(left) < half) {
                ScoreNode.transfer(right, 0, left, count(left), half - count(left));
            } else {
                ScoreNode.transfer(left, half, right, 0, count(left) - half);
            }
            ScoreNode.setChild(branch, index + 1, right);
        }
        ScoreNode.setChild(branch, index, left);
    }
}
