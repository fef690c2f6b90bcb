package io.redisha.engine.command;

import static io.redisha.engine.bytes.LittleEndian.INTS;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Bitmap;
import java.util.StringJoiner;

/**
 * A working copy of one HyperLogLog in Redis' format. A command that finds it corrupt has thus changed nothing.
 *
 * <pre>"HYLL" | encoding | 3 unused bytes | cached count (8 bytes, little-endian, negative if stale) | registers</pre>
 *
 * Dense registers take six bits each. Sparse ones are runs: {@code 00nnnnnn} and {@code 01nnnnnn nnnnnnnn} stand for
 * n + 1 zeros, and {@code 1rrrrrnn} for n + 1 registers of rank r + 1. Equal registers can be cut into runs in many
 * ways. They are cut as Redis would, so that a replica of either kind holds the same bytes as its master.
 */
final class HyperLogLogValue {
    static final int HEADER_BYTES = 16;

    private static final CommandException NOT_ONE =
            new CommandException("WRONGTYPE Key is not a valid HyperLogLog string value.");
    private static final CommandException CORRUPT = new CommandException("INVALIDOBJ Corrupted HLL object detected");
    private static final int REGISTERS = HyperLogLogRegisters.COUNT;
    private static final int DENSE_BYTES = HEADER_BYTES + REGISTERS * HyperLogLogRegisters.BITS / Byte.SIZE;
    private static final int LONGEST_SPARSE_BYTES = HEADER_BYTES + 2 * REGISTERS;
    private static final byte[] EMPTY = {'H', 'Y', 'L', 'L', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x7F, -1};
    private static final int MAGIC = 'H' | 'Y' << 8 | 'L' << 16 | 'L' << 24;
    private static final int ENCODING_AT = 4;
    private static final int COUNT_LOW_AT = 8;
    private static final int COUNT_HIGH_AT = 12;
    private static final byte DENSE = 0;
    private static final byte SPARSE = 1;
    private static final int RANK_MASK = (1 << HyperLogLogRegisters.BITS) - 1;
    private static final int RANKED_RUN = 0x80;
    private static final int LONG_RUN = 0x40;
    private static final int LONGEST_SHORT_RUN = 64;
    private static final int LONGEST_RANKED_RUN = 4;
    private static final int HIGHEST_SPARSE_RANK = 32;
    private static final int STEPS_TO_JOIN_RUNS = 5;

    /** Room for the most that the registers can grow by, from the longest value that is loaded. */
    private final byte[] bytes = new byte[LONGEST_SPARSE_BYTES + 3 * REGISTERS];

    private final HyperLogLogRegisters unpacked = new HyperLogLogRegisters();
    private final Slice view = new Slice();
    private int length;

    /** Checks the header of a stored string, and returns whether it is dense. */
    static boolean checkIsDense(Bitmap stored) {
        if (stored.length() < HEADER_BYTES || stored.getInt(0) != MAGIC) {
            throw NOT_ONE;
        }
        byte encoding = (byte) stored.getInt(ENCODING_AT);
        if (encoding != SPARSE && (encoding != DENSE || stored.length() != DENSE_BYTES)) {
            throw NOT_ONE;
        }
        return encoding == DENSE;
    }

    /** Negative if it is stale. */
    static long cachedCount(Bitmap stored) {
        return (long) stored.getInt(COUNT_HIGH_AT) << Integer.SIZE
                | Integer.toUnsignedLong(stored.getInt(COUNT_LOW_AT));
    }

    static void cacheCount(Bitmap stored, long count) {
        stored.setInt(COUNT_LOW_AT, (int) count);
        stored.setInt(COUNT_HIGH_AT, (int) (count >>> Integer.SIZE));
    }

    /** Adds an element to a dense value where it is stored. Returns whether that changed it. */
    static boolean addInPlace(Bitmap stored, long hash) {
        int index = HyperLogLogRegisters.indexOf(hash);
        int group = stored.getInt(groupAt(index));
        int raised = raised(group, index, HyperLogLogRegisters.rankOf(hash));
        if (raised != group) {
            stored.setInt(groupAt(index), raised);
            forgetCount(stored);
        }
        return raised != group;
    }

    /** Replaces the registers of a dense value where it is stored. */
    static void setInPlace(Bitmap stored, HyperLogLogRegisters registers) {
        stored.write(HEADER_BYTES, registers.packed());
        forgetCount(stored);
    }

    private static void forgetCount(Bitmap stored) {
        stored.setInt(COUNT_HIGH_AT, stored.getInt(COUNT_HIGH_AT) | Integer.MIN_VALUE);
    }

    /** Four dense registers fill three bytes. They are read with the byte before them, which always exists. */
    private static int groupAt(int index) {
        return HEADER_BYTES - 1 + 3 * (index >>> 2);
    }

    private static int raised(int group, int index, int rank) {
        int shift = Byte.SIZE + HyperLogLogRegisters.BITS * (index & 3);
        return group + (Math.max(0, rank - (group >>> shift & RANK_MASK)) << shift);
    }

    HyperLogLogValue clear() {
        length = EMPTY.length;
        System.arraycopy(EMPTY, 0, bytes, 0, length);
        return this;
    }

    HyperLogLogValue load(Bitmap stored) {
        checkIsDense(stored);
        if (stored.length() > LONGEST_SPARSE_BYTES) {
            throw CORRUPT;
        }
        length = stored.length();
        // One byte more, a zero, completes a long run that was cut short.
        stored.read(0, bytes, length + 1);
        return this;
    }

    Slice bytes() {
        return view.set(bytes, 0, length);
    }

    boolean isDense() {
        return bytes[ENCODING_AT] == DENSE;
    }

    void forgetCount() {
        bytes[HEADER_BYTES - 1] |= Byte.MIN_VALUE;
    }

    /** Returns whether the value changed. It turns dense rather than grow past the limit. */
    boolean add(long hash, long maxSparseBytes) {
        return raise(HyperLogLogRegisters.indexOf(hash), HyperLogLogRegisters.rankOf(hash), maxSparseBytes);
    }

    /** Takes on registers that are nowhere lower than its own. */
    void raiseTo(HyperLogLogRegisters registers, long maxSparseBytes) {
        for (int i = registers.nextUsed(0); i < REGISTERS && !isDense(); i = registers.nextUsed(i + 1)) {
            raise(i, registers.get(i), maxSparseBytes);
        }
        if (isDense()) {
            setDense(registers);
        }
    }

    void setDense(HyperLogLogRegisters registers) {
        registers.pack(bytes, HEADER_BYTES);
        bytes[ENCODING_AT] = DENSE;
        length = DENSE_BYTES;
    }

    void makeDense() {
        setDense(registers());
    }

    /** They are valid until the next call of any method. */
    HyperLogLogRegisters registers() {
        unpacked.clear();
        mergeInto(unpacked);
        return unpacked;
    }

    void mergeInto(HyperLogLogRegisters registers) {
        if (isDense()) {
            registers.mergePacked(bytes, HEADER_BYTES);
            return;
        }
        int index = 0;
        for (int run = HEADER_BYTES; run < length; run = after(run)) {
            int end = index + sizeOf(run);
            requireIntact(end <= REGISTERS);
            for (int i = index; bytes[run] < 0 && i < end; i++) {
                registers.raise(i, rankOf(run));
            }
            index = end;
        }
        requireIntact(index == REGISTERS);
    }

    long estimate() {
        if (isDense()) {
            return registers().estimate();
        }
        int[] counts = unpacked.clearedCounts();
        int total = 0;
        for (int run = HEADER_BYTES; run < length; run = after(run)) {
            counts[rankOf(run)] += sizeOf(run);
            total += sizeOf(run);
        }
        requireIntact(total == REGISTERS);
        return HyperLogLogRegisters.estimate(counts);
    }

    /** The runs of a sparse value, as {@code PFDEBUG DECODE} gives them. */
    String describeRuns() {
        StringJoiner text = new StringJoiner(" ");
        for (int run = HEADER_BYTES; run < length; run = after(run)) {
            String kind = rankOf(run) > 0 ? "v:" + rankOf(run) + "," : isLong(run) ? "Z:" : "z:";
            text.add(kind + sizeOf(run));
        }
        return text.toString();
    }

    private boolean raise(int index, int rank, long maxSparseBytes) {
        if (!isDense()) {
            if (rank <= HIGHEST_SPARSE_RANK) {
                return raiseSparse(index, rank, maxSparseBytes);
            }
            makeDense();
        }
        int group = (int) INTS.get(bytes, groupAt(index));
        int raised = raised(group, index, rank);
        INTS.set(bytes, groupAt(index), raised);
        return raised != group;
    }

    /** Splits the register's run into those before it, itself and those after it. */
    private boolean raiseSparse(int index, int rank, long maxSparseBytes) {
        int previous = HEADER_BYTES;
        int run = HEADER_BYTES;
        int before = index;
        for (int size; run < length && (size = sizeOf(run)) <= before; run = after(run)) {
            before -= size;
            previous = run;
        }
        requireIntact(run < length && after(run) <= length);
        int oldRank = rankOf(run);
        if (oldRank >= rank) {
            return false;
        }
        int behind = sizeOf(run) - before - 1;
        int rest = after(run);
        int growth = run + bytesFor(before) + 1 + bytesFor(behind) - rest;
        if (growth > 0 && length + growth > maxSparseBytes) {
            makeDense();
            return raise(index, rank, maxSparseBytes);
        }
        System.arraycopy(bytes, rest, bytes, rest + growth, length - rest);
        length += growth;
        writeRun(writeRun(writeRun(run, oldRank, before), rank, 1), oldRank, behind);
        joinRuns(previous);
        return true;
    }

    private void joinRuns(int from) {
        int run = from;
        for (int step = 0; step < STEPS_TO_JOIN_RUNS && run + 1 < length; step++) {
            int rank = rankOf(run);
            int size = sizeOf(run) + sizeOf(run + 1);
            if (rank > 0 && rank == rankOf(run + 1) && size <= LONGEST_RANKED_RUN) {
                writeRun(run, rank, size);
                length--;
                System.arraycopy(bytes, run + 2, bytes, run + 1, length - run - 1);
            } else {
                run = after(run);
            }
        }
    }

    private int writeRun(int at, int rank, int size) {
        if (size > LONGEST_SHORT_RUN) {
            bytes[at] = (byte) (LONG_RUN | (size - 1) >>> Byte.SIZE);
            bytes[at + 1] = (byte) (size - 1);
        } else if (size > 0) {
            bytes[at] = (byte) ((rank == 0 ? 0 : RANKED_RUN | (rank - 1) << 2) | (size - 1));
        }
        return at + bytesFor(size);
    }

    private static int bytesFor(int size) {
        return size > LONGEST_SHORT_RUN ? 2 : Math.min(size, 1);
    }

    private boolean isLong(int run) {
        return bytes[run] >= LONG_RUN;
    }

    private int after(int run) {
        return isLong(run) ? run + 2 : run + 1;
    }

    private int rankOf(int run) {
        return bytes[run] < 0 ? (bytes[run] >> 2 & (HIGHEST_SPARSE_RANK - 1)) + 1 : 0;
    }

    private int sizeOf(int run) {
        int first = bytes[run];
        if (first >= LONG_RUN) {
            return ((first - LONG_RUN) << Byte.SIZE | (bytes[run + 1] & 0xFF)) + 1;
        }
        // With no branch, as runs of zeros and of ranks alternate at random: the sign picks two bits or six.
        return (first & (0x3F ^ (first >> 7 & 0x3C))) + 1;
    }

    private static void requireIntact(boolean intact) {
        if (!intact) {
            throw CORRUPT;
        }
    }
}
