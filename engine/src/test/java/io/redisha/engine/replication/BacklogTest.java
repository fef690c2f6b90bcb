package io.redisha.engine.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BacklogTest {
    @Property(seed = "1", tries = 30)
    void readsBackWhatWasWrittenFromAnyOffsetThatItHolds(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] stream = new byte[Backlog.BLOCK_BYTES * 31 + 7];
        random.nextBytes(stream);
        byte[] piece = new byte[Backlog.BLOCK_BYTES];
        Backlog backlog = new Backlog();
        long start = 0;
        long end = 0;
        for (int step = 0; step < 200; step++) {
            int choice = random.nextInt(50);
            if (choice == 0) {
                start = size(random) * 1_000_000L;
                end = start;
                backlog.restartAt(start);
            } else if (choice < 8) {
                long offset = end - size(random) * (long) random.nextInt(8);
                backlog.dropBefore(offset);
                start = Math.max(start, offset);
            } else {
                int at = (int) (end % stream.length);
                int length = Math.min(size(random), stream.length - at);
                backlog.write(stream, at, length);
                end += length;
            }
            assertThat(List.of(backlog.start(), backlog.end())).containsExactly(start, end);
            for (long offset : start == end ? List.<Long>of() : List.of(start, random.nextLong(start, end), end - 1)) {
                int at = (int) (offset % stream.length);
                int count = Math.min(backlog.read(offset, piece), stream.length - at);
                assertThat((long) count).isBetween(1L, end - offset);
                assertThat(Arrays.mismatch(piece, 0, count, stream, at, at + count))
                        .isEqualTo(-1);
            }
        }
        backlog.restartAt(0);
    }

    /** Often a whole number of blocks, where mistakes are likeliest. */
    private static int size(Random random) {
        return random.nextInt(3) * Backlog.BLOCK_BYTES
                + (random.nextInt(4) == 0 ? random.nextInt(Backlog.BLOCK_BYTES) : 0);
    }
}
