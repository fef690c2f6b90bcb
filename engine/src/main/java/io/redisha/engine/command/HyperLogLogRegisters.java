package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The 16,384 registers of a HyperLogLog, unpacked to a byte each so that eight can be merged at once. An element picks
 * a register, which keeps the highest rank that it has been given.
 */
final class HyperLogLogRegisters {
    static final int COUNT = 1 << 14;
    static final int BITS = 6;

    private static final int INDEX_BITS = Integer.numberOfTrailingZeros(COUNT);
    private static final int HIGHEST_RANK = Long.SIZE - INDEX_BITS + 1;
    private static final int WORDS = COUNT / Long.BYTES;
    private static final int RANKS = 1 << BITS;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
    private static final double ALPHA = 0.5 / Math.log(2);
    private static final long MURMUR_SEED = 0xADC8_3B19L;
    private static final long MURMUR_MULTIPLIER = 0xC6A4_A793_5BD1_E995L;
    private static final int MURMUR_SHIFT = 47;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final long[] words = new long[WORDS];
    private final long[] packed = new long[WORDS];

    /** Four tallies of the registers by rank, so that a run of equal ones does not wait on one counter. */
    private final int[] tallies = new int[4 * RANKS];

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
        Arrays.fill(words, 0);
    }

    int get(int index) {
        return (int) (words[index >>> 3] >>> (Byte.SIZE * (index & 7))) & 0xFF;
    }

    /** The first register from this one on that is not zero, or {@link #COUNT}. */
    int nextUsed(int from) {
        for (int index = from; index < COUNT; index = (index | 7) + 1) {
            long rest = words[index >>> 3] >>> (Byte.SIZE * (index & 7));
            if (rest != 0) {
                return index + Long.numberOfTrailingZeros(rest) / Byte.SIZE;
            }
        }
        return COUNT;
    }

    void raise(int index, int rank) {
        words[index >>> 3] += (long) Math.max(0, rank - get(index)) << (Byte.SIZE * (index & 7));
    }

    /** Merges registers of six bits each, low bits first. Two bytes past their end are read and ignored. */
    void mergePacked(byte[] bytes, int offset) {
        // Apart, so that the second loop can become vector code.
        for (int i = 0; i < WORDS; i++) {
            packed[i] = (long) LONGS.get(bytes, offset + BITS * i);
        }
        for (int i = 0; i < WORDS; i++) {
            words[i] = higherBytes(words[i], spread(packed[i]));
        }
    }

    /** The reverse of {@link #mergePacked}. It overwrites two bytes past the end. */
    void pack(byte[] bytes, int offset) {
        for (int i = 0; i < WORDS; i++) {
            packed[i] = squeezed(words[i]);
        }
        for (int i = 0; i < WORDS; i++) {
            LONGS.set(bytes, offset + BITS * i, packed[i]);
        }
    }

    private static long spread(long bits) {
        long halves = (bits & 0xFF_FFFFL) | ((bits << 8) & 0x00FF_FFFF_0000_0000L);
        long quarters = (halves & 0x0000_0FFF_0000_0FFFL) | ((halves << 4) & 0x0FFF_0000_0FFF_0000L);
        return (quarters & 0x003F_003F_003F_003FL) | ((quarters << 2) & 0x3F00_3F00_3F00_3F00L);
    }

    private static long squeezed(long bytes) {
        long quarters = (bytes & 0x003F_003F_003F_003FL) | ((bytes & 0x3F00_3F00_3F00_3F00L) >>> 2);
        long halves = (quarters & 0x0000_0FFF_0000_0FFFL) | ((quarters & 0x0FFF_0000_0FFF_0000L) >>> 4);
        return (halves & 0xFF_FFFFL) | ((halves & 0x00FF_FFFF_0000_0000L) >>> 8);
    }

    /** The higher of each pair of bytes, all of which are below 128. */
    private static long higherBytes(long a, long b) {
        long differences = (a | HIGH_BITS) - b;
        long notLower = differences & HIGH_BITS;
        return b + (differences & (notLower - (notLower >>> 7)));
    }

    long estimate() {
        int[] counts = clearedCounts();
        for (long word : words) {
            for (int i = 0; i < Long.BYTES; i++) {
                counts[RANKS * (i & 3) + ((int) (word >>> (Byte.SIZE * i)) & (RANKS - 1))]++;
            }
        }
        for (int i = RANKS; i < counts.length; i++) {
            counts[i % RANKS] += counts[i];
        }
        return estimate(counts);
    }

    /** Room to count registers by rank, for {@link #estimate(int[])}. */
    int[] clearedCounts() {
        Arrays.fill(tallies, 0);
        return tallies;
    }

    /** Ertl's estimator (arXiv:1702.01284), which needs no table of corrections. */
    static long estimate(int[] countsByRank) {
        double m = COUNT;
        double denominator = m * tau(1 - countsByRank[HIGHEST_RANK] / m);
        for (int rank = HIGHEST_RANK - 1; rank > 0; rank--) {
            denominator = (denominator + countsByRank[rank]) / 2;
        }
        return Math.round(ALPHA * m * m / (denominator + m * sigma(countsByRank[0] / m)));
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
