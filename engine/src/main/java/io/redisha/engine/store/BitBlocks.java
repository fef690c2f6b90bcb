package io.redisha.engine.store;

/**
 * The inner loops over long bitmaps. Each covers a block of one fixed size, because the compiler shapes a loop by the
 * lengths that it has seen: one that had met short strings first would stay three times slower for long ones.
 */
final class BitBlocks {
    static final int COUNTED_BYTES = 2048;
    static final int COMBINED_BYTES = 4096;

    private static final int WORDS = COMBINED_BYTES / Long.BYTES;

    /** Shows the compiler that no address in a block is negative or overflows, which spares the bounds checks. */
    private static final long ADDRESS_MASK = -1L >>> Byte.SIZE;

    private BitBlocks() {}

    static int countOnes(long block) {
        long start = block & ADDRESS_MASK;
        // Four sums, so that none waits for another.
        int first = 0;
        int second = 0;
        int third = 0;
        int fourth = 0;
        for (int i = 0; i < COUNTED_BYTES; i += 4 * Long.BYTES) {
            long at = start + i;
            first += Long.bitCount(Memory.getLong(at));
            second += Long.bitCount(Memory.getLong(at + 8));
            third += Long.bitCount(Memory.getLong(at + 16));
            fourth += Long.bitCount(Memory.getLong(at + 24));
        }
        return first + second + third + fourth;
    }

    /** Combines a block with the start of an array, which takes the result. */
    static void combine(BitOperator operator, long block, byte[] into) {
        long start = block & ADDRESS_MASK;
        switch (operator) {
            case AND -> and(start, into);
            case OR -> or(start, into);
            case XOR -> xor(start, into);
        }
    }

    private static void and(long block, byte[] into) {
        for (int i = 0; i < WORDS; i++) {
            Memory.putLong(into, 8 * i, Memory.getLong(into, 8 * i) & Memory.getLong(block + 8L * i));
        }
    }

    private static void or(long block, byte[] into) {
        for (int i = 0; i < WORDS; i++) {
            Memory.putLong(into, 8 * i, Memory.getLong(into, 8 * i) | Memory.getLong(block + 8L * i));
        }
    }

    private static void xor(long block, byte[] into) {
        for (int i = 0; i < WORDS; i++) {
            Memory.putLong(into, 8 * i, Memory.getLong(into, 8 * i) ^ Memory.getLong(block + 8L * i));
        }
    }
}
