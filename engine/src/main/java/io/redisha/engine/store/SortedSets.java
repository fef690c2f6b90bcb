package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import java.util.function.ObjDoubleConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Distinct members in order of score, then of their bytes. A set starts as {@link PackedScores}, where an entry is an
 * offset, and moves for good to {@link IndexedScores}, where an entry is a record. The low bit of its pointer tells
 * which. No score is NaN, so NaN stands for a missing member.
 */
public final class SortedSets implements CollectionType, Entries {
    private static final long INDEXED = 1;
    private static final Slice LEAST_MEMBER = new Slice();

    private final HashIndex index;
    private final Holds holds;
    private final RandomGenerator random;
    private final Packed packed;
    private final PackedScores small;
    private final IndexedScores large;
    private final ScoreCursor cursor;
    private final Span nameView = new Span();
    private final Scratch scratch = new Scratch();

    SortedSets(Allocator allocator, Records records, HashIndex index, Holds holds, RandomGenerator random) {
        this.holds = holds;
        this.index = index;
        this.random = random;
        packed = new Packed(allocator);
        small = new PackedScores(packed);
        large = new IndexedScores(allocator, records, index);
        cursor = new ScoreCursor(large);
    }

    @Override
    public void create(long record) {
        Records.setPointer(record, packed.create());
    }

    @Override
    public long size(long record) {
        long pointer = Records.pointer(record);
        return isIndexed(pointer) ? HashIndex.size(table(pointer)) : PackedScores.size(pointer);
    }

    @Override
    public void copy(long fromRecord, long toRecord) {
        long pointer = Records.pointer(fromRecord);
        long copy = isIndexed(pointer) ? indexedCopy(fromRecord) : packed.copy(pointer);
        free(toRecord);
        Records.setPointer(toRecord, copy);
    }

    @Override
    public void free(long record) {
        long pointer = Records.pointer(record);
        if (isIndexed(pointer)) {
            large.free(indexedSet(pointer));
        } else {
            packed.free(pointer);
        }
    }

    @Override
    public boolean isLarge(long record) {
        return size(record) > Packed.MAX_ENTRIES;
    }

    @Override
    public long freeSome(long record, long from) {
        return large.freeSome(indexedSet(Records.pointer(record)), from);
    }

    @Override
    public long relocate(long record, long from) {
        long pointer = Records.pointer(record);
        if (!isIndexed(pointer)) {
            Records.setPointer(record, packed.relocate(pointer));
            return 0;
        }
        long set = large.relocateHeader(indexedSet(pointer));
        Records.setPointer(record, set + INDEXED);
        return large.relocateSome(set, from);
    }

    @Override
    public long bytes(long record, long samples) {
        long pointer = Records.pointer(record);
        return isIndexed(pointer) ? IndexedScores.bytes(indexedSet(pointer), samples) : Packed.bytes(pointer);
    }

    @Override
    public String encoding(long record) {
        return isIndexed(Records.pointer(record)) ? "skiplist" : "listpack";
    }

    @Override
    public long scan(long record, long from, int slots, Handles entries) {
        long pointer = Records.pointer(record);
        if (isIndexed(pointer)) {
            return HashIndex.scan(table(pointer), from, slots, entries);
        }
        for (int entry = Packed.FIRST; entry < Packed.end(pointer); entry = PackedScores.next(pointer, entry)) {
            entries.add(entry);
        }
        return 0;
    }

    @Override
    public long randomEntry(long record) {
        long pointer = Records.pointer(record);
        return isIndexed(pointer)
                ? index.randomRecord(table(pointer))
                : PackedScores.entryAt(pointer, random.nextLong(size(record)));
    }

    @Override
    public Bytes name(long record, long entry) {
        long pointer = Records.pointer(record);
        return isIndexed(pointer) ? Records.key(entry, nameView) : Packed.view(pointer, (int) entry, nameView);
    }

    public double scoreOfEntry(long record, long entry) {
        long pointer = Records.pointer(record);
        return isIndexed(pointer) ? IndexedScores.score(entry) : PackedScores.score(pointer, (int) entry);
    }

    /** NaN if the member is not there. */
    public double score(long record, Slice member) {
        long pointer = Records.pointer(record);
        long entry = isIndexed(pointer) ? index.get(table(pointer), member) : PackedScores.find(pointer, member);
        return entry == Records.NONE ? Double.NaN : scoreOfEntry(record, entry);
    }

    /** Spares a new set the packed form if it is sure to outgrow that. */
    public void expectAtLeast(long record, long members) {
        if (members > Packed.MAX_ENTRIES) {
            index.reserve(unpack(record), members);
        }
    }

    /** Adds a member or changes its score. Returns whether it is new. */
    public boolean put(long record, Slice member, double score) {
        return Double.isNaN(exchange(record, member, score));
    }

    /** Adds a member or changes its score. Returns the score that it had, or NaN. */
    public double exchange(long record, Slice member, double score) {
        if (Double.isNaN(score)) {
            throw new IllegalArgumentException("a score cannot be NaN");
        }
        long pointer = Records.pointer(record);
        if (isIndexed(pointer)) {
            return large.exchange(indexedSet(pointer), member, score, held(record));
        }
        int entry = PackedScores.find(pointer, member);
        if (entry != Packed.NOT_FOUND) {
            double old = PackedScores.score(pointer, entry);
            if (old != score) {
                Records.setPointer(record, small.insert(small.remove(pointer, entry, 1), member, score));
            }
            return old;
        }
        if (PackedScores.hasRoomFor(pointer, member)) {
            Records.setPointer(record, small.insert(pointer, member, score));
            return Double.NaN;
        }
        unpack(record);
        return exchange(record, member, score);
    }

    /** Returns whether the member was there. */
    public boolean remove(long record, Slice member) {
        long pointer = Records.pointer(record);
        if (isIndexed(pointer)) {
            return large.remove(indexedSet(pointer), member, held(record));
        }
        int entry = PackedScores.find(pointer, member);
        if (entry != Packed.NOT_FOUND) {
            Records.setPointer(record, small.remove(pointer, entry, 1));
        }
        return entry != Packed.NOT_FOUND;
    }

    /** Removes the members from a rank on. All must exist. */
    public void removeRange(long record, long first, long count) {
        long pointer = Records.pointer(record);
        if (isIndexed(pointer)) {
            large.removeRange(indexedSet(pointer), first, count, held(record));
        } else {
            Records.setPointer(record, small.remove(pointer, PackedScores.entryAt(pointer, first), count));
        }
    }

    /** The rank that a member has, or would have, with this score. */
    public long rank(long record, double score, Slice member) {
        return countBelow(record, score, member, false);
    }

    /** The number of members with a lower score, or with no higher one if inclusive. */
    public long countScoresBelow(long record, double score, boolean inclusive) {
        if (inclusive && score == Double.POSITIVE_INFINITY) {
            return size(record);
        }
        return countBelow(record, inclusive ? Math.nextUp(score) : score, LEAST_MEMBER, false);
    }

    /**
     * The number of members that sort before a string, or not after it if inclusive, in a set that is not empty. If the
     * scores put the members in another order the answer means nothing, but it still depends on the content alone.
     */
    public long countMembersBelow(long record, Slice member, boolean inclusive) {
        long low = 0;
        long high = size(record);
        double lowest = at(record, 0).score();
        if (lowest == at(record, high - 1).score()) {
            return countBelow(record, lowest, member, inclusive);
        }
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (at(record, middle).compareMember(member) < (inclusive ? 1 : 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    public ScoreCursor newCursor() {
        return new ScoreCursor(large);
    }

    /** In ascending order. It has a cursor of its own, since a snapshot calls it in the middle of commands. */
    public void forEach(long record, ObjDoubleConsumer<Bytes> action) {
        ScoreCursor all = newCursor().open(record, 0, size(record), false);
        while (all.next()) {
            action.accept(all.member(), all.score());
        }
    }

    /** Moves a packed set to the large form, and returns its table. */
    long unpack(long record) {
        long block = Records.pointer(record);
        Records.setPointer(record, indexedCopy(record));
        packed.free(block);
        return tableOrZero(record);
    }

    static long tableOrZero(long record) {
        long pointer = Records.pointer(record);
        return isIndexed(pointer) ? table(pointer) : 0;
    }

    /** For a member that has just been put in the table. */
    void addToTree(long record, Slice member, long entry) {
        large.addToTree(indexedSet(Records.pointer(record)), member, entry);
    }

    /** Lists a few hundred members of a large set, from a rank on. */
    void listLeaves(long record, long rank, Handles entries) {
        large.listLeaves(indexedSet(Records.pointer(record)), rank, entries);
    }

    static boolean isIndexed(long pointer) {
        return (pointer & INDEXED) != 0;
    }

    static long indexedSet(long pointer) {
        return pointer - INDEXED;
    }

    private static long table(long pointer) {
        return IndexedScores.table(indexedSet(pointer));
    }

    static long countBelow(long record, double score, Slice member, boolean inclusive) {
        long pointer = Records.pointer(record);
        return isIndexed(pointer)
                ? ScoreTree.countBelow(IndexedScores.root(indexedSet(pointer)), score, member, inclusive)
                : PackedScores.countBelow(pointer, score, member, inclusive);
    }

    private @Nullable HeldScores held(long record) {
        return (HeldScores) holds.of(record);
    }

    private ScoreCursor at(long record, long rank) {
        cursor.open(record, rank, 1, false).next();
        return cursor;
    }

    /** Returns the pointer to a new set with the same members. */
    private long indexedCopy(long record) {
        long set = large.create();
        index.reserve(IndexedScores.table(set), size(record));
        forEach(record, (member, score) -> large.exchange(set, scratch.copyOf(member), score, null));
        return set + INDEXED;
    }
}
