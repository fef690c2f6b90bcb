package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import java.util.random.RandomGenerator;

/**
 * One piece of a {@link HashIndex}: linearly probed slots for the hashes that share their top {@code depth} bits. A
 * segment is passed as one word that packs its address, its depth and its size.
 *
 * <p>A slot packs a record's address with a tag, the 19 bits of the hash after the shared ones. The top of the tag is
 * the slot where probing starts, so slots move without their records being read; the rest filters out other keys.
 */
final class Segment {
    static final int MIN_SLOT_BITS = 2;
    static final int MAX_SLOT_BITS = 11;

    private static final int TAG_BITS = 19;
    private static final int TAG_SHIFT = Long.SIZE - TAG_BITS;
    private static final long RECORD_MASK = (1L << TAG_SHIFT) - 1;
    private static final int ALIGNMENT_BITS = 3;
    private static final int DEPTH_SHIFT = 48;
    private static final int SLOT_BITS_SHIFT = 56;
    private static final long EMPTY = 0;

    private Segment() {}

    static long allocate(Allocator allocator, int depth, int slotBits) {
        return allocator.allocateZeroed((long) Long.BYTES << slotBits)
                | (long) depth << DEPTH_SHIFT
                | (long) slotBits << SLOT_BITS_SHIFT;
    }

    static void free(Allocator allocator, long segment) {
        allocator.free(slot(segment, 0), bytes(segment));
    }

    /** Returns a copy with more or fewer slots, and frees the original. */
    static long resize(Allocator allocator, long segment, int slotBitsChange) {
        long resized = allocate(allocator, depth(segment), slotBits(segment) + slotBitsChange);
        for (int i = 0; i <= mask(segment); i++) {
            long word = word(segment, i);
            if (word != EMPTY) {
                place(resized, word);
            }
        }
        free(allocator, segment);
        return resized;
    }

    /** Returns one segment with the slots of two that differ in their last shared bit, and frees both. */
    static long merge(Allocator allocator, long lower, long upper, long count) {
        int slotBits = Math.max(MIN_SLOT_BITS, Long.SIZE - Long.numberOfLeadingZeros(2 * count));
        long merged = allocate(allocator, depth(lower) - 1, slotBits);
        pour(lower, merged, 0);
        pour(upper, merged, Long.MIN_VALUE);
        free(allocator, lower);
        free(allocator, upper);
        return merged;
    }

    private static void pour(long segment, long merged, long firstTagBit) {
        for (int i = 0; i <= mask(segment); i++) {
            long word = word(segment, i);
            if (word != EMPTY) {
                place(merged, firstTagBit | (word >>> 1 & ~RECORD_MASK) | (word & RECORD_MASK));
            }
        }
    }

    static long relocate(Allocator allocator, long segment) {
        return segment - slot(segment, 0) + allocator.relocate(slot(segment, 0), bytes(segment));
    }

    static long bytes(long segment) {
        return (long) Long.BYTES << slotBits(segment);
    }

    static int depth(long segment) {
        return (int) (segment >>> DEPTH_SHIFT) & 0xff;
    }

    static int slotBits(long segment) {
        return (int) (segment >>> SLOT_BITS_SHIFT);
    }

    static boolean isFull(long segment, long count) {
        return 16 * (count + 1) > 13L << slotBits(segment);
    }

    /** The smallest size that holds so many records. */
    static int slotBitsFor(long count) {
        int slotBits = MIN_SLOT_BITS;
        while (isFull((long) slotBits << SLOT_BITS_SHIFT, count - 1)) {
            slotBits++;
        }
        return slotBits;
    }

    static boolean isSparse(long segment, long count) {
        return slotBits(segment) > MIN_SLOT_BITS && 8 * count < 1L << slotBits(segment);
    }

    /** The lowest hash of the segment that covers the given one. */
    static long firstHash(long segment, long hash) {
        return hash & ~(-1L >>> depth(segment));
    }

    /** The lowest hash of the next segment, or 0 after the last. */
    static long hashAfter(long segment, long hash) {
        return (hash | -1L >>> depth(segment)) + 1;
    }

    static long record(long word) {
        return (word & RECORD_MASK) << ALIGNMENT_BITS;
    }

    static long find(long segment, long hash, Slice key) {
        long tag = tag(segment, hash);
        for (int i = home(segment, tag); ; i = (i + 1) & mask(segment)) {
            long word = word(segment, i);
            if (word == EMPTY) {
                return HashIndex.NO_SLOT;
            }
            if (word >>> TAG_SHIFT == tag && Records.hasKey(record(word), key)) {
                return slot(segment, i);
            }
        }
    }

    /** The slot that holds this very record, which is not read. */
    static long slotOf(long segment, long hash, long record) {
        for (int i = home(segment, tag(segment, hash)); word(segment, i) != EMPTY; i = (i + 1) & mask(segment)) {
            if (record(word(segment, i)) == record) {
                return slot(segment, i);
            }
        }
        return HashIndex.NO_SLOT;
    }

    /** The slot where the search for a hash starts. */
    static long homeSlot(long segment, long hash) {
        return slotAfterHome(segment, hash, 0);
    }

    static long slotAfterHome(long segment, long hash, int probes) {
        return slot(segment, (home(segment, tag(segment, hash)) + probes) & mask(segment));
    }

    /** The record that a search for this hash would read first, or {@link Records#NONE}. It is not read here. */
    static long likelyRecord(long segment, long hash) {
        long tag = tag(segment, hash);
        for (int i = home(segment, tag); ; i = (i + 1) & mask(segment)) {
            long word = word(segment, i);
            if (word == EMPTY || word >>> TAG_SHIFT == tag) {
                return record(word);
            }
        }
    }

    static void insert(long segment, long hash, long record) {
        place(segment, tag(segment, hash) << TAG_SHIFT | record >>> ALIGNMENT_BITS);
    }

    /** Returns false, having changed nothing, if another record has the same key. */
    static boolean insertIfAbsent(long segment, long hash, long record) {
        long tag = tag(segment, hash);
        for (int i = home(segment, tag); ; i = (i + 1) & mask(segment)) {
            long word = word(segment, i);
            if (word == EMPTY) {
                Memory.putLong(slot(segment, i), tag << TAG_SHIFT | record >>> ALIGNMENT_BITS);
                return true;
            }
            if (word >>> TAG_SHIFT == tag && Records.haveSameKey(record(word), record)) {
                return false;
            }
        }
    }

    static void replace(long slot, long record) {
        Memory.putLong(slot, (Memory.getLong(slot) & ~RECORD_MASK) | record >>> ALIGNMENT_BITS);
    }

    /** Closes the gap by moving later slots back, so there are no tombstones. */
    static void remove(long segment, long slot) {
        int mask = mask(segment);
        int gap = (int) ((slot - slot(segment, 0)) / Long.BYTES);
        for (int i = (gap + 1) & mask; word(segment, i) != EMPTY; i = (i + 1) & mask) {
            long word = word(segment, i);
            if (((i - home(segment, word >>> TAG_SHIFT)) & mask) >= ((i - gap) & mask)) {
                Memory.putLong(slot(segment, gap), word);
                gap = i;
            }
        }
        Memory.putLong(slot(segment, gap), EMPTY);
    }

    /** Lists the records whose hashes lie in the next few slots' range. Returns the hash at which that range ends. */
    static long scan(long segment, long fromHash, int slots, Handles records) {
        int capacity = mask(segment) + 1;
        long fromTag = tag(segment, fromHash);
        int from = home(segment, fromTag);
        int count = Math.min(slots, capacity - from);
        long toTag = (long) (from + count) << (TAG_BITS - slotBits(segment));
        for (int i = 0; i < capacity; i++) {
            long word = word(segment, (from + i) & mask(segment));
            if (i >= count && word == EMPTY) {
                break;
            }
            // Slots are in use at random, so signs stand in for branches: not empty, not too low, and not too high.
            long tag = word >>> TAG_SHIFT;
            records.addIfNegative(record(word), -record(word) & ~(tag - fromTag) & (tag - toTag));
        }
        return firstHash(segment, fromHash) + (toTag << (TAG_SHIFT - depth(segment)));
    }

    static long randomRecord(long segment, RandomGenerator random) {
        while (true) {
            long word = word(segment, random.nextInt() & mask(segment));
            if (word != EMPTY) {
                return record(word);
            }
        }
    }

    /** Lists records from a random slot on. The segment must hold that many. */
    static void sample(long segment, long count, RandomGenerator random, Handles records) {
        int i = random.nextInt();
        for (long left = count; left > 0; i++) {
            long word = word(segment, i & mask(segment));
            if (word != EMPTY) {
                records.add(record(word));
                left--;
            }
        }
    }

    private static void place(long segment, long word) {
        int i = home(segment, word >>> TAG_SHIFT);
        while (word(segment, i) != EMPTY) {
            i = (i + 1) & mask(segment);
        }
        Memory.putLong(slot(segment, i), word);
    }

    private static long tag(long segment, long hash) {
        return hash << depth(segment) >>> TAG_SHIFT;
    }

    private static int home(long segment, long tag) {
        return (int) (tag >>> (TAG_BITS - slotBits(segment)));
    }

    private static int mask(long segment) {
        return (1 << slotBits(segment)) - 1;
    }

    private static long slot(long segment, int index) {
        return (segment & ((1L << DEPTH_SHIFT) - 1)) + (long) index * Long.BYTES;
    }

    private static long word(long segment, int index) {
        return Memory.getLong(slot(segment, index));
    }
}
