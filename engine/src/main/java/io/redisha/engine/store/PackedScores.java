package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/**
 * The form of a small sorted set: a {@link Packed} block of members, each followed by its score, in ascending order. A
 * score is the top 2, 4 or 8 bytes of its double, whichever is enough: 4 hold every integer up to two million.
 */
final class PackedScores {
    private static final int ITEMS_PER_ENTRY = 2;

    private final Packed packed;
    private final Spelling spelling = new Spelling();

    PackedScores(Packed packed) {
        this.packed = packed;
    }

    static int size(long block) {
        return Packed.count(block) / ITEMS_PER_ENTRY;
    }

    static boolean hasRoomFor(long block, Slice member) {
        return size(block) < Packed.MAX_ENTRIES && member.length() <= Packed.MAX_ITEM_BYTES;
    }

    static int find(long block, Slice member) {
        return Packed.find(block, member, ITEMS_PER_ENTRY);
    }

    static int entryAt(long block, long rank) {
        return Packed.skip(block, Packed.FIRST, (int) rank * ITEMS_PER_ENTRY);
    }

    static int next(long block, int entry) {
        return Packed.next(block, Packed.next(block, entry));
    }

    static double score(long block, int entry) {
        int item = Packed.next(block, entry);
        long address = Packed.address(block, item);
        return Double.longBitsToDouble(
                switch (Packed.length(block, item)) {
                    case Short.BYTES -> (long) Memory.getShort(address) << (Long.SIZE - Short.SIZE);
                    case Integer.BYTES -> (long) Memory.getInt(address) << (Long.SIZE - Integer.SIZE);
                    default -> Memory.getLong(address);
                });
    }

    static int countBelow(long block, double score, Slice member, boolean inclusive) {
        int count = 0;
        for (int at = Packed.FIRST; isBelow(block, at, score, member, inclusive); at = next(block, at)) {
            count++;
        }
        return count;
    }

    /** Adds a member that is not there. */
    long insert(long block, Slice member, double score) {
        int at = Packed.FIRST;
        while (isBelow(block, at, score, member, false)) {
            at = next(block, at);
        }
        return packed.insert(block, at, member, spelling.of(score));
    }

    long remove(long block, int entry, long count) {
        return packed.remove(block, entry, (int) count * ITEMS_PER_ENTRY);
    }

    /** False at the end of the block. */
    private static boolean isBelow(long block, int entry, double score, Slice member, boolean inclusive) {
        if (entry == Packed.end(block)) {
            return false;
        }
        double own = score(block, entry);
        if (own != score) {
            return own < score;
        }
        int order = Memory.compare(Packed.address(block, entry), Packed.length(block, entry), member);
        return order < 0 || (inclusive && order == 0);
    }

    static final class Spelling {
        private final byte[] scoreBytes = new byte[Double.BYTES];
        private final Slice scoreItem = new Slice();

        /** A score's item, in a view that the next call reuses. */
        Slice of(double score) {
            long bits = Double.doubleToRawLongBits(score);
            Memory.putLong(scoreBytes, 0, bits);
            int length = bits << Short.SIZE == 0 ? Short.BYTES : bits << Integer.SIZE == 0 ? Integer.BYTES : Long.BYTES;
            return scoreItem.set(scoreBytes, Double.BYTES - length, length);
        }
    }
}
