package io.redisha.engine.store;

import static io.redisha.engine.store.HashDirectory.count;
import static io.redisha.engine.store.HashDirectory.countAddress;
import static io.redisha.engine.store.HashDirectory.depth;
import static io.redisha.engine.store.HashDirectory.install;
import static io.redisha.engine.store.HashDirectory.segment;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import java.util.random.RandomGenerator;

/**
 * Hash tables of {@link Records}, each named by the address of its header.
 *
 * <p>The top bits of a hash pick a {@link Segment} from the {@link HashDirectory}, and the next bits a slot in it. A
 * full segment doubles up to a small limit and then splits in two, so growth never moves more than one segment. A table
 * shrinks by the same steps in reverse.
 *
 * <p>A table is thus ordered by hash at any size, and a cursor is just a position in that order. A scan therefore
 * returns exactly once each key that is there throughout, and a snapshot can tell whether it has passed a key.
 * Only if segments merge 256-fold between two calls can a tag be too coarse for the cursor, and a key come twice.
 */
final class HashIndex {
    static final long NO_SLOT = 0;

    // A table's header, after its directory.
    private static final int SALT = HashDirectory.BYTES;
    private static final int SIZE = SALT + Long.BYTES;
    private static final int HEADER_BYTES = SIZE + Long.BYTES;

    /** Cursors keep 40 bits, so that clients can hold them in a double. */
    private static final int CURSOR_SHIFT = 24;

    /** Two segments merge when they hold this few records, far from where one splits. */
    private static final int MERGED_COUNT = 400;

    /** Far enough below a full segment that few of them split by chance. */
    private static final int RESERVED_IN_SEGMENT = 1560;

    /** Enough for a hundred million records. */
    private static final int MOST_RESERVED_DEPTH = 16;

    private static final int RESERVED_SLOT_BITS = 4;

    /** How far a segment grows at once on the strength of a count that may be wrong. */
    private static final int MOST_EXPECTED_GROWTH_BITS = 7;

    private static final int SLOTS_IN_STEP = 256;

    private final Allocator allocator;
    private final RandomGenerator random;
    private final KeyedHash keyedHash;
    private final Span storedKey = new Span();
    private final Scratch scratch = new Scratch();
    private final Handles moving = new Handles();

    HashIndex(Allocator allocator, RandomGenerator random) {
        this.allocator = allocator;
        this.random = random;
        keyedHash = new KeyedHash(random);
    }

    /** Each table has its own order, since filling one in the order of another would crowd its slots. */
    long create() {
        return create(random.nextLong());
    }

    /** A table in which every key has the same hash as in the given one. */
    long createTwin(long table) {
        return create(Memory.getLong(table + SALT));
    }

    private long create(long salt) {
        long table = allocator.allocateZeroed(HEADER_BYTES);
        Memory.putLong(table + SALT, salt);
        HashDirectory.create(allocator, table, 0, Segment.MIN_SLOT_BITS);
        return table;
    }

    /**
     * Sizes a new table for so many records, since growth moves every slot and a split reads every key again. Several
     * segments start small, so a count that is far too high costs little.
     */
    void reserve(long table, long count) {
        long segments = Math.ceilDiv(count, RESERVED_IN_SEGMENT);
        if (size(table) > 0 || depth(table) > 0) {
            return;
        }
        if (segments < 2) {
            long segment = segment(table, 0);
            install(table, 0, Segment.resize(allocator, segment, growthFor(segment, count)), 0);
            return;
        }
        int depth = Math.min(MOST_RESERVED_DEPTH, Long.SIZE - Long.numberOfLeadingZeros(segments - 1));
        Segment.free(allocator, segment(table, 0));
        HashDirectory.free(allocator, table);
        HashDirectory.create(allocator, table, depth, RESERVED_SLOT_BITS);
    }

    /** Frees the table but not its records. */
    void free(long table) {
        long hash = 0;
        do {
            long segment = segment(table, hash);
            Segment.free(allocator, segment);
            hash = Segment.hashAfter(segment, hash);
        } while (hash != 0);
        freeHeader(table);
    }

    /** As {@link #scan} from 0 on, but frees the table behind the cursor. Nothing else may use it any more. */
    long dismantle(long table, long cursor, Handles records) {
        long hash = cursor << CURSOR_SHIFT;
        long segment = segment(table, hash);
        long next = scan(table, cursor, SLOTS_IN_STEP, records);
        if (next << CURSOR_SHIFT == Segment.hashAfter(segment, hash)) {
            Segment.free(allocator, segment);
        }
        if (next == 0) {
            freeHeader(table);
        }
        return next;
    }

    private void freeHeader(long table) {
        HashDirectory.free(allocator, table);
        allocator.free(table, HEADER_BYTES);
    }

    /** Relocates the header and the directory, and returns the table's new name. */
    long relocate(long table) {
        HashDirectory.relocate(allocator, table);
        return allocator.relocate(table, HEADER_BYTES);
    }

    /** As {@link #scan}, and relocates the segment that it reads. */
    long relocateAndScan(long table, long cursor, Handles records) {
        long hash = cursor << CURSOR_SHIFT;
        long segment = segment(table, hash);
        long moved = Segment.relocate(allocator, segment);
        if (moved != segment) {
            install(table, hash, moved, count(table, hash));
        }
        return scan(table, cursor, SLOTS_IN_STEP, records);
    }

    /** Relocates a record that only this table points to, and returns its handle. */
    long relocateRecord(long table, long record, Records records) {
        if (!records.mustMove(record)) {
            return record;
        }
        long slot = slotOf(table, hashOfRecord(table, record), record);
        long moved = records.relocate(record);
        replace(slot, moved);
        return moved;
    }

    /** What the table takes from the allocator, without its records. */
    static long bytes(long table) {
        long bytes = HEADER_BYTES + HashDirectory.bytes(table);
        long hash = 0;
        do {
            long segment = segment(table, hash);
            bytes += Segment.bytes(segment);
            hash = Segment.hashAfter(segment, hash);
        } while (hash != 0);
        return bytes;
    }

    /** What the records take, judged by at least this many of them. */
    static long recordBytes(long table, long samples) {
        Handles found = new Handles();
        long bytes = 0;
        long count = 0;
        long cursor = 0;
        do {
            found.clear();
            cursor = scan(table, cursor, SLOTS_IN_STEP, found);
            count += found.size();
            for (int i = 0; i < found.size(); i++) {
                bytes += Records.bytes(found.get(i));
            }
        } while (cursor != 0 && count < samples);
        return Math.round((double) bytes * size(table) / Math.max(1, count));
    }

    static long size(long table) {
        return Memory.getLong(table + SIZE);
    }

    long hash(long table, Slice key) {
        return keyedHash.hash(key, Memory.getLong(table + SALT));
    }

    long hashOfRecord(long table, long record) {
        return hash(table, scratch.copyOf(Records.key(record, storedKey)));
    }

    /** A hash that belongs to no table. */
    long hash(Slice key) {
        return keyedHash.hash(key, 0);
    }

    /** The record with this key, or {@link Records#NONE}. */
    long get(long table, Slice key) {
        long slot = find(table, hash(table, key), key);
        return slot == NO_SLOT ? Records.NONE : record(slot);
    }

    /** The slot with this key, or {@link #NO_SLOT}. It is valid until the next insertion or removal. */
    static long find(long table, long hash, Slice key) {
        return Segment.find(segment(table, hash), hash, key);
    }

    /** The slot that holds this very record, or {@link #NO_SLOT}. The record is not read, so it may be gone. */
    static long slotOf(long table, long hash, long record) {
        return Segment.slotOf(segment(table, hash), hash, record);
    }

    static long record(long slot) {
        return Segment.record(Memory.getLong(slot));
    }

    /** Puts another record with the same key in a slot. */
    static void replace(long slot, long record) {
        Segment.replace(slot, record);
    }

    /** Adds a record whose key is not in the table. */
    void insert(long table, long hash, long record) {
        long segment = segment(table, hash);
        long countAddress = countAddress(table, hash, segment);
        long count = Memory.getLong(countAddress);
        if (Segment.isFull(segment, count)) {
            makeRoom(table, hash, 0);
            insert(table, hash, record);
            return;
        }
        Segment.insert(segment, hash, record);
        Memory.putLong(countAddress, count + 1);
        Memory.putLong(table + SIZE, size(table) + 1);
    }

    /**
     * Adds records up to the first whose segment is full or has its key already. Returns that one's index, or else the
     * end. It is {@link #insert} for a load: the header is read and written once, and growth is left to the caller.
     */
    static int insertRun(long table, long[] hashes, long[] records, int from, int end) {
        long entries = HashDirectory.entries(table);
        int depth = depth(table);
        int i = from;
        for (; i < end; i++) {
            long hash = hashes[i];
            long segment = segment(entries, depth, hash);
            long countAddress = countAddress(entries, depth, hash, segment);
            long count = Memory.getLong(countAddress);
            if (Segment.isFull(segment, count) || !Segment.insertIfAbsent(segment, hash, records[i])) {
                break;
            }
            Memory.putLong(countAddress, count + 1);
        }
        Memory.putLong(table + SIZE, size(table) + i - from);
        return i;
    }

    /**
     * Grows or splits the segment for a hash if that is full, and returns whether it was.
     *
     * @param expectedCount about how many records the table is to have, or fewer. It spares the sizes in between.
     */
    boolean makeRoom(long table, long hash, long expectedCount) {
        long segment = segment(table, hash);
        long count = count(table, hash);
        if (!Segment.isFull(segment, count)) {
            return false;
        }
        if (Segment.slotBits(segment) == Segment.MAX_SLOT_BITS) {
            split(table, hash, segment);
        } else {
            long share = Math.min(expectedCount >> Segment.depth(segment), RESERVED_IN_SEGMENT);
            int growth = Math.clamp(growthFor(segment, share), 1, MOST_EXPECTED_GROWTH_BITS);
            install(table, hash, Segment.resize(allocator, segment, growth), count);
        }
        return true;
    }

    /** How many times a segment must double to hold so many records. */
    private static int growthFor(long segment, long count) {
        return Segment.slotBitsFor(count) - Segment.slotBits(segment);
    }

    /** Empties a slot. The record is the caller's to free. */
    void remove(long table, long hash, long slot) {
        removeWithoutMerging(table, hash, slot);
        boolean merged = depth(table) > 0;
        while (merged) {
            merged = mergeIfSparse(table, hash);
        }
    }

    /** For a table whose scan must not meet any key twice. */
    void removeWithoutMerging(long table, long hash, long slot) {
        long segment = segment(table, hash);
        long countAddress = countAddress(table, hash, segment);
        long count = Memory.getLong(countAddress) - 1;
        Segment.remove(segment, slot);
        Memory.putLong(countAddress, count);
        Memory.putLong(table + SIZE, size(table) - 1);
        if (Segment.isSparse(segment, count)) {
            install(table, hash, Segment.resize(allocator, segment, -1), count);
        }
    }

    /**
     * Adds the records of the next few slots to a list.
     *
     * @param cursor 0 to start
     * @return the cursor to go on with, or 0 at the end
     */
    static long scan(long table, long cursor, int slots, Handles records) {
        if (cursor >>> (Long.SIZE - CURSOR_SHIFT) != 0) {
            return 0;
        }
        long hash = cursor << CURSOR_SHIFT;
        return Segment.scan(segment(table, hash), hash, slots, records) >>> CURSOR_SHIFT;
    }

    /** Whether a scan that has reached the cursor has yet to return a key with this hash. */
    static boolean isAhead(long hash, long cursor) {
        return hash >>> CURSOR_SHIFT >= cursor;
    }

    /** Any record of a table that is not empty, all about equally likely. */
    long randomRecord(long table) {
        return Segment.randomRecord(segment(table, randomHashInUse(table)), random);
    }

    /** Lists up to this many neighbours, and at least one, from anywhere in a table that is not empty. */
    void sample(long table, int wanted, Handles records) {
        long hash = randomHashInUse(table);
        Segment.sample(segment(table, hash), Math.min(wanted, count(table, hash)), random, records);
    }

    private long randomHashInUse(long table) {
        while (true) {
            long hash = random.nextLong();
            if (count(table, hash) > 0) {
                return hash;
            }
        }
    }

    private void split(long table, long hash, long segment) {
        int depth = Segment.depth(segment);
        long start = Segment.firstHash(segment, hash);
        moving.clear();
        Segment.scan(segment, start, Integer.MAX_VALUE, moving);
        moving.prefetch();
        long lower = Segment.allocate(allocator, depth + 1, Segment.MAX_SLOT_BITS);
        long upper = Segment.allocate(allocator, depth + 1, Segment.MAX_SLOT_BITS);
        long upperBit = Long.MIN_VALUE >>> depth;
        int upperCount = 0;
        for (int i = 0; i < moving.size(); i++) {
            long record = moving.get(i);
            long recordHash = hashOfRecord(table, record);
            boolean goesUp = (recordHash & upperBit) != 0;
            Segment.insert(goesUp ? upper : lower, recordHash, record);
            upperCount += goesUp ? 1 : 0;
        }
        HashDirectory.beforeSplit(allocator, table, depth);
        install(table, start, lower, moving.size() - upperCount);
        install(table, start | upperBit, upper, upperCount);
        // Only now, since the copy of a long key may not fit in the heap, and the table must then be as it was.
        Segment.free(allocator, segment);
    }

    private boolean mergeIfSparse(long table, long hash) {
        int depth = Segment.depth(segment(table, hash));
        if (depth == 0 || count(table, hash) > MERGED_COUNT) {
            return false;
        }
        long upperBit = Long.MIN_VALUE >>> (depth - 1);
        long lower = segment(table, hash & ~upperBit);
        long upper = segment(table, hash | upperBit);
        long count = count(table, hash) + count(table, hash ^ upperBit);
        if (Segment.depth(lower) != Segment.depth(upper) || count > MERGED_COUNT) {
            return false;
        }
        install(table, hash, Segment.merge(allocator, lower, upper, count), count);
        HashDirectory.afterMerge(allocator, table, depth);
        return true;
    }
}
