package io.redisha.engine.command;

import static io.redisha.engine.bytes.LittleEndian.LONGS;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Bitmap;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * The 16,384 registers of a HyperLogLog, six bits each, low bits first, as in a dense value. An element picks a
 * register, which keeps the highest rank that it has been given.
 */
final class HyperLogLogRegisters {
    static final int COUNT = 1 << 14;
    static final int BITS = 6;

    private static final int INDEX_BITS = Integer.numberOfTrailingZeros(COUNT);
    private static final int HIGHEST_RANK = Long.SIZE - INDEX_BITS + 1;
    private static final int BYTES = COUNT * BITS / Byte.SIZE;
    private static final int WORDS = BYTES / Long.BYTES;

    /** So many are merged at a time, which then stay in the fastest cache for their second pass. */
    private static final int WORDS_IN_PART = WORDS / 2;

    private static final int RANKS = 1 << BITS;
    private static final long GROUP_MASK = (1L << (Byte.SIZE * BITS)) - 1;
    private static final double ALPHA = 0.5 / Math.log(2);
    private static final long MURMUR_SEED = 0xADC8_3B19L;
    private static final long MURMUR_MULTIPLIER = 0xC6A4_A793_5BD1_E995L;
    private static final int MURMUR_SHIFT = 47;

    /** For each word, the high bit of each register that lies wholly in it. The pattern repeats after three. */
    private static final long[] HIGH_BITS = new long[WORDS_IN_PART + 2];

    private static final long HIGH_BITS_OF_GROUP = 0x8208_2082_0820L;
    private static final int LOW_RANKS = RANKS / 2;

    /** Above any sum of the other summands, so that one number holds that sum and the count of zeros. */
    private static final long ZERO_SUMMAND = (long) COUNT << LOW_RANKS;

    /** For two neighbouring registers of low rank, the sum of 2^-rank in fixed point. */
    private static final long[] PAIR_SUMMANDS = new long[RANKS * LOW_RANKS];

    static {
        IntToLongFunction summand = rank -> rank == 0 ? ZERO_SUMMAND : 1L << LOW_RANKS >>> rank;
        Arrays.setAll(PAIR_SUMMANDS, pair -> summand.applyAsLong(pair % RANKS) + summand.applyAsLong(pair / RANKS));
        long[] pattern = {0x0820_8208_2082_0820L, 0x2082_0820_8208_2080L, 0x8208_2082_0820_8200L};
        Arrays.setAll(HIGH_BITS, i -> pattern[i % pattern.length]);
    }

    /** Both end in a word of zeros, so that a word can be read anywhere. */
    private final byte[] packed = new byte[BYTES + Long.BYTES];

    private final byte[] incoming = new byte[BYTES + Long.BYTES];
    private final Slice view = new Slice().set(packed, 0, BYTES);

    /** All are zero, whatever {@link #packed} still holds: a dense value that is merged next overwrites it. */
    private boolean empty = true;

    private final int[] tallies = new int[RANKS];

    /** MurmurHash64A, with the seed that is part of the format. */
    static long hash(Slice element) {
        long hash = MURMUR_SEED ^ (element.length() * MURMUR_MULTIPLIER);
        int whole = element.length() & -Long.BYTES;
        for (int i = 0; i < whole; i += Long.BYTES) {
            long word = (long) LONGS.get(element.array(), element.offset() + i);
            hash = (hash ^ (folded(word * MURMUR_MULTIPLIER) * MURMUR_MULTIPLIER)) * MURMUR_MULTIPLIER;
        }
        if (whole < element.length()) {
            long tail = 0;
            for (int i = element.length() - 1; i >= whole; i--) {
                tail = tail << Byte.SIZE | (element.byteAt(i) & 0xFF);
            }
            hash = (hash ^ tail) * MURMUR_MULTIPLIER;
        }
        return folded(folded(hash) * MURMUR_MULTIPLIER);
    }

    private static long folded(long value) {
        return value ^ (value >>> MURMUR_SHIFT);
    }

    static int indexOf(long hash) {
        return (int) hash & (COUNT - 1);
    }

    static int rankOf(long hash) {
        return Math.min(HIGHEST_RANK, Long.numberOfTrailingZeros(hash >>> INDEX_BITS) + 1);
    }

    void clear() {
        empty = true;
    }

    int get(int index) {
        return (int) (group(index >>> 3) >>> (BITS * (index & 7))) & (RANKS - 1);
    }

    /** The first register from this one on that is not zero, or {@link #COUNT}. */
    int nextUsed(int from) {
        for (int index = from; index < COUNT; index = (index | 7) + 1) {
            long rest = (group(index >>> 3) & GROUP_MASK) >>> (BITS * (index & 7));
            if (rest != 0) {
                return index + Long.numberOfTrailingZeros(rest) / BITS;
            }
        }
        return COUNT;
    }

    void raise(int index, int rank) {
        fillIfEmpty();
        long rise = (long) Math.max(0, rank - get(index)) << (BITS * (index & 7));
        LONGS.set(packed, BITS * (index >>> 3), group(index >>> 3) + rise);
    }

    private void fillIfEmpty() {
        if (empty) {
            Arrays.fill(packed, (byte) 0);
            empty = false;
        }
    }

    /** Eight registers, in the low bits. */
    private long group(int number) {
        return empty ? 0 : (long) LONGS.get(packed, BITS * number);
    }

    void mergePacked(byte[] bytes, int offset) {
        System.arraycopy(bytes, offset, empty ? packed : incoming, 0, BYTES);
        mergeCopy();
    }

    void mergePacked(Bitmap stored, int offset) {
        stored.read(offset, empty ? packed : incoming, BYTES);
        mergeCopy();
    }

    /** The loops become vector code only if both sides are arrays with the same offsets. */
    private void mergeCopy() {
        if (empty) {
            empty = false;
            return;
        }
        for (int first = 0; first < WORDS; first += WORDS_IN_PART) {
            mergePart(first);
        }
    }

    private void mergePart(int first) {
        for (int i = 0; i < WORDS_IN_PART; i++) {
            mergeWord(Long.BYTES * (first + i), HIGH_BITS[i]);
        }
        // Half a word on, for the registers that lie across two. Their pattern is that of the word after next.
        for (int i = 0; i < WORDS_IN_PART; i++) {
            mergeWord(Long.BYTES * (first + i) + Integer.BYTES, HIGH_BITS[i + 2]);
        }
    }

    private void mergeWord(int at, long highBits) {
        long ours = (long) LONGS.get(packed, at);
        long theirs = (long) LONGS.get(incoming, at);
        long differing = ours ^ theirs;
        // Each high bit tells whose low five bits are greater, and counts unless the high bits themselves differ.
        long byLowBits = (theirs | highBits) - (ours & ~highBits);
        long theirsWin = (byLowBits ^ ((byLowBits ^ theirs) & differing)) & highBits;
        long taken = (theirsWin << 1) - (theirsWin >>> (BITS - 1));
        LONGS.set(packed, at, ours ^ (differing & taken));
    }

    void pack(byte[] bytes, int offset) {
        packed().copyTo(0, bytes, offset, BYTES);
    }

    /** Valid until the registers change. */
    Slice packed() {
        fillIfEmpty();
        return view;
    }

    /**
     * Groups with low ranks only, which is nearly all, are summed a pair at a time. That is exact, and stores nothing.
     */
    long estimate() {
        fillIfEmpty();
        int[] counts = clearedCounts();
        long sums = 0;
        for (int at = 0; at < BYTES; at += BITS) {
            long group = (long) LONGS.get(packed, at);
            if ((group & HIGH_BITS_OF_GROUP) == 0) {
                sums += (summand(group) + summand(group >>> 2 * BITS))
                        + (summand(group >>> 4 * BITS) + summand(group >>> 6 * BITS));
            } else {
                countRanks(group, counts);
            }
        }
        counts[0] += (int) (sums / ZERO_SUMMAND);
        return estimate(counts, Math.scalb((double) (sums % ZERO_SUMMAND), -LOW_RANKS));
    }

    private static long summand(long pair) {
        return PAIR_SUMMANDS[(int) pair & (RANKS * LOW_RANKS - 1)];
    }

    private static void countRanks(long group, int[] counts) {
        for (int i = 0; i < Byte.SIZE; i++) {
            counts[(int) (group >>> BITS * i) & (RANKS - 1)]++;
        }
    }

    /** Room to count registers by rank, for {@link #estimate(int[])}. */
    int[] clearedCounts() {
        Arrays.fill(tallies, 0);
        return tallies;
    }

    static long estimate(int[] countsByRank) {
        return estimate(countsByRank, 0);
    }

    /**
     * Ertl's estimator (arXiv:1702.01284), which needs no table of corrections.
     *
     * @param others the sum of 2^-rank over the registers that are not counted
     */
    private static long estimate(int[] countsByRank, double others) {
        double m = COUNT;
        double denominator = m * tau(1 - countsByRank[HIGHEST_RANK] / m);
        for (int rank = HIGHEST_RANK - 1; rank > 0; rank--) {
            denominator = (denominator + countsByRank[rank]) / 2;
        }
        return Math.round(ALPHA * m * m / (denominator + others + m * sigma(countsByRank[0] / m)));
    }

    /** The series x + sum of x^(2^k) 2^(k-1), which corrects for empty registers. */
    private static double sigma(double x) {
        if (x == 1) {
            return Double.POSITIVE_INFINITY;
        }
        double sum = x;
        for (double power = x * x, weight = 1; sum + power * weight != sum; power *= power, weight *= 2) {
            sum += power * weight;
        }
        return sum;
    }

    /** The series (1 - x - sum of (1 - x^(2^-k))^2 2^-k) / 3, which corrects for full registers. */
    private static double tau(double x) {
        if (x == 0 || x == 1) {
            return 0;
        }
        double sum = 1 - x;
        for (double root = Math.sqrt(x), weight = 0.5; ; root = Math.sqrt(root), weight /= 2) {
            double next = sum - (1 - root) * (1 - root) * weight;
            if (next == sum) {
                return sum / 3;
            }
            sum = next;
        }
    }
}
