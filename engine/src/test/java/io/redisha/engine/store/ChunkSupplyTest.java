package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ChunkSupplyTest {
    private static final long CHUNK_BYTES = 2 * 1024 * 1024;

    @Test
    void aChunkKeepsWhatIsWrittenWhetherItWasPreparedOrNotAndHoweverLateThatEnds() {
        Random random = new Random(1);
        ChunkSupply supply = new ChunkSupply(CHUNK_BYTES, 16);
        List<Long> chunks = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            supply.onPageTaken(random.nextInt(3));
            if (random.nextInt(4) == 0) {
                supply.release();
            }
            long chunk = supply.take(true);
            Memory.markLive(chunk, CHUNK_BYTES);
            Memory.putLong(chunk + CHUNK_BYTES - Long.BYTES, chunk);
            chunks.add(chunk);
        }

        assertThat(chunks).doesNotHaveDuplicates().allMatch(chunk -> chunk % CHUNK_BYTES == 0);
        for (long chunk : chunks) {
            assertThat(Memory.getLong(chunk + CHUNK_BYTES - Long.BYTES)).isEqualTo(chunk);
            Memory.markDead(chunk, CHUNK_BYTES);
            SystemMemory.unmap(chunk, CHUNK_BYTES);
        }
    }

    @Test
    void chunksAreSuppliedAlthoughNoThreadCanBeStarted() {
        ChunkSupply supply = new ChunkSupply(CHUNK_BYTES, 16, _ -> {
            throw new OutOfMemoryError("unable to create native thread");
        });

        assertThat(catchThrowable(() -> supply.onPageTaken(0))).isNull();

        long chunk = supply.take(true);
        assertThat(chunk).isPositive();
        SystemMemory.unmap(chunk, CHUNK_BYTES);
    }
}
