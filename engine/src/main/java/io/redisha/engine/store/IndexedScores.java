package io.redisha.engine.store;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The form of a large sorted set. Each member is one record, with its score for a payload. A {@link HashIndex} finds
 * it by name and a {@link ScoreTree} by score or rank. A set is named by the address of the header that holds both.
 */
final class IndexedScores {
    private static final int TABLE = 0;
    private static final int ROOT = 8;
    private static final int HEADER_BYTES = 16;

    private static final int MEMBERS_IN_STEP = 256;

    /** Work in steps goes through the table and then the tree, where a cursor is the complement of a rank. */
    private static final long START_OF_TREE = ~0L;

    private final Allocator allocator;
    private final Records records;
    private final HashIndex index;
    private final ScoreTree tree;
    private final ScoreTree.Position position = new ScoreTree.Position();
    private final Handles removed = new Handles();
    private final Handles step = new Handles();
    private final Span storedMember = new Span();
    private final Scratch scratch = new Scratch();

    IndexedScores(Allocator allocator, Records records, HashIndex index) {
        this.allocator = allocator;
        this.records = records;
        this.index = index;
        tree = new ScoreTree(allocator);
    }

    long create() {
        long table = index.create();
        long set = allocator.allocate(HEADER_BYTES);
        Memory.putLong(set + TABLE, table);
        setRoot(set, tree.create());
        return set;
    }

    void free(long set) {
        tree.free(root(set), records);
        index.free(table(set));
        allocator.free(set, HEADER_BYTES);
    }

    /** As {@link CollectionType#freeSome}. */
    long freeSome(long set, long cursor) {
        if (cursor != START_OF_TREE) {
            step.clear();
            long next = index.dismantle(table(set), cursor, step);
            records.freeAll(step);
            return next == 0 ? START_OF_TREE : next;
        }
        if (!tree.freeLastNodes(root(set))) {
            return START_OF_TREE;
        }
        allocator.free(set, HEADER_BYTES);
        return 0;
    }

    long relocateHeader(long set) {
        Memory.putLong(set + TABLE, index.relocate(table(set)));
        setRoot(set, ScoreNode.relocate(allocator, root(set)));
        return allocator.relocate(set, HEADER_BYTES);
    }

    /** As {@link CollectionType#relocate}. */
    long relocateSome(long set, long cursor) {
        long table = table(set);
        if (cursor >= 0) {
            step.clear();
            long next = index.relocateAndScan(table, cursor, step);
            return next == 0 ? START_OF_TREE : next;
        }
        if (~cursor >= HashIndex.size(table)) {
            return 0;
        }
        return ~tree.relocateLeaf(root(set), ~cursor, entry -> index.relocateRecord(table, entry, records));
    }

    static long bytes(long set, long samples) {
        return HEADER_BYTES
                + HashIndex.bytes(table(set))
                + HashIndex.recordBytes(table(set), samples)
                + ScoreTree.bytes(root(set), HashIndex.size(table(set)), samples);
    }

    static long table(long set) {
        return Memory.getLong(set + TABLE);
    }

    static long root(long set) {
        return Memory.getLong(set + ROOT);
    }

    static double score(long entry) {
        return Double.longBitsToDouble(Records.pointer(entry));
    }

    static long createMember(Records records, Slice member, double score) {
        return records.createWithPointer(
                ValueType.STRING, member, Double.doubleToRawLongBits(score), Records.NO_EXPIRY);
    }

    void addToTree(long set, Slice member, long entry) {
        setRoot(set, tree.insert(root(set), score(entry), member, entry));
    }

    void seek(long set, long rank, ScoreTree.Position found) {
        tree.seek(root(set), rank, found);
    }

    void listLeaves(long set, long first, Handles entries) {
        long end = Math.min(HashIndex.size(table(set)), first + MEMBERS_IN_STEP);
        for (long rank = first; rank < end; ) {
            seek(set, rank, position);
            for (int i = position.index; i < ScoreNode.count(position.node); i++, rank++) {
                entries.add(ScoreNode.record(position.node, i));
            }
        }
    }

    /** As {@link SortedSets#exchange}. */
    double exchange(long set, Slice member, double score, @Nullable HeldScores held) {
        long table = table(set);
        long hash = index.hash(table, member);
        long slot = HashIndex.find(table, hash, member);
        if (slot == HashIndex.NO_SLOT) {
            long entry = createMember(records, member, score);
            index.insert(table, hash, entry);
            addToTree(set, member, entry);
            if (held != null) {
                held.afterChange(entry);
            }
            return Double.NaN;
        }
        long entry = HashIndex.record(slot);
        double old = score(entry);
        if (old != score) {
            if (held != null) {
                held.beforeChange(entry);
            }
            Records.setPointer(entry, Double.doubleToRawLongBits(score));
            setRoot(set, tree.rescore(root(set), old, member, entry, score));
            if (held != null) {
                held.afterChange(entry);
            }
        }
        return old;
    }

    boolean remove(long set, Slice member, @Nullable HeldScores held) {
        long entry = unindex(table(set), member);
        if (entry == Records.NONE) {
            return false;
        }
        setRoot(set, tree.remove(root(set), score(entry), member, entry));
        freeMember(entry, held);
        return true;
    }

    void removeRange(long set, long first, long count, @Nullable HeldScores held) {
        for (long left = count; left > 0; left -= removed.size()) {
            removed.clear();
            setRoot(set, tree.removeRun(root(set), first, left, removed));
            removed.prefetch();
            for (int i = 0; i < removed.size(); i++) {
                freeMember(unindex(table(set), scratch.copyOf(Records.key(removed.get(i), storedMember))), held);
            }
        }
    }

    private void freeMember(long entry, @Nullable HeldScores held) {
        if (held != null) {
            held.beforeChange(entry);
        }
        records.free(entry);
    }

    /** Returns the member's record, or {@link Records#NONE}. */
    private long unindex(long table, Slice member) {
        long hash = index.hash(table, member);
        long slot = HashIndex.find(table, hash, member);
        if (slot == HashIndex.NO_SLOT) {
            return Records.NONE;
        }
        long entry = HashIndex.record(slot);
        index.remove(table, hash, slot);
        return entry;
    }

    private static void setRoot(long set, long root) {
        Memory.putLong(set + ROOT, root);
    }
}
