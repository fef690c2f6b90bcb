package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/** {@code PFSELFTEST}: the packing of registers, the agreement of the two encodings, and the estimate's error. */
final class HyperLogLogSelfTest {
    private static final int PACKING_ROUNDS = 20;
    private static final int ELEMENTS = 1_000_000;

    /** Six standard errors. */
    private static final double TOLERANCE = 6 * 1.04 / Math.sqrt(HyperLogLogRegisters.COUNT);

    /** A few elements that share a register weigh more than the tolerance in a small count. */
    private static final int TOLERATED_COLLISIONS = 3;

    private HyperLogLogSelfTest() {}

    static void run(RandomGenerator random, long maxSparseBytes) {
        for (int round = 0; round < PACKING_ROUNDS; round++) {
            checkPacking(random);
        }
        checkEstimates(random.nextLong(), maxSparseBytes);
    }

    private static void checkPacking(RandomGenerator random) {
        HyperLogLogRegisters written = new HyperLogLogRegisters();
        for (int i = 0; i < HyperLogLogRegisters.COUNT; i++) {
            written.raise(i, random.nextInt(1 << HyperLogLogRegisters.BITS));
        }
        HyperLogLogValue value = new HyperLogLogValue().clear();
        value.setDense(written);
        HyperLogLogRegisters read = value.registers();
        for (int i = 0; i < HyperLogLogRegisters.COUNT; i++) {
            if (read.get(i) != written.get(i)) {
                throw failure("register " + i + " was set to " + written.get(i) + " and reads " + read.get(i));
            }
        }
    }

    private static void checkEstimates(long salt, long maxSparseBytes) {
        HyperLogLogValue growing = new HyperLogLogValue().clear();
        HyperLogLogRegisters plain = new HyperLogLogRegisters();
        ByteBuffer number = ByteBuffer.allocate(Long.BYTES);
        Slice element = Slice.of(number.array());
        for (int count = 1, checked = 1; count <= ELEMENTS; count++) {
            number.putLong(0, salt + count);
            long hash = HyperLogLogRegisters.hash(element);
            growing.add(hash, maxSparseBytes);
            plain.raise(HyperLogLogRegisters.indexOf(hash), HyperLogLogRegisters.rankOf(hash));
            if (count == checked) {
                checked *= 10;
                long estimate = plain.estimate();
                if (growing.estimate() != estimate) {
                    throw failure("the encodings disagree on " + count + " elements");
                }
                if (Math.abs(estimate - count) > TOLERANCE * count + TOLERATED_COLLISIONS) {
                    throw failure(count + " elements were estimated as " + estimate);
                }
            }
        }
    }

    private static CommandException failure(String cause) {
        return CommandException.error("TESTFAILED " + cause);
    }
}
