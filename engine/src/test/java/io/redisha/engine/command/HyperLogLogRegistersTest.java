package io.redisha.engine.command;

import static io.redisha.engine.command.HyperLogLogRegisters.BITS;
import static io.redisha.engine.command.HyperLogLogRegisters.COUNT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HyperLogLogRegistersTest {
    @Test
    void anEstimateIsThatOfTheRegistersCountedOneByOne() {
        Random random = new Random(1);
        for (int lowest = -20; lowest < 36; lowest++) {
            HyperLogLogRegisters registers = new HyperLogLogRegisters();
            int[] counts = new int[1 << BITS];
            for (int i = 0; i < COUNT; i++) {
                int rank = Math.clamp(lowest + Long.numberOfTrailingZeros(random.nextLong()), 0, 39);
                registers.raise(i, rank);
                counts[rank]++;
            }
            assertThat(registers.estimate()).isEqualTo(HyperLogLogRegisters.estimate(counts));
        }
    }

    @Test
    void aMergeKeepsTheHighestRankOfEachRegister() {
        Random random = new Random(1);
        HyperLogLogRegisters union = new HyperLogLogRegisters();
        int[] highest = new int[COUNT];
        byte[] packed = new byte[3 + COUNT * BITS / Byte.SIZE];
        for (int source = 0; source < 4; source++) {
            HyperLogLogRegisters registers = new HyperLogLogRegisters();
            for (int i = 0; i < COUNT; i++) {
                int rank = random.nextInt(1 << BITS);
                registers.raise(i, rank);
                highest[i] = Math.max(highest[i], rank);
            }
            registers.pack(packed, 3);

            union.mergePacked(packed, 3);

            assertThat(IntStream.range(0, COUNT).map(union::get).toArray()).isEqualTo(highest);
        }
    }
}
