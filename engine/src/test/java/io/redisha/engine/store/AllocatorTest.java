package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocatorTest {
    private static final long MEBIBYTE = 1024 * 1024;

    private final Allocator allocator = new Allocator();

    private record Block(long address, Slice content) {}

    @AfterEach
    void close() {
        allocator.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void blocksNeverOverlapAndKeepTheirContent(long seed) {
        Random random = new Random(seed);
        List<Block> blocks = new ArrayList<>();
        for (int step = 0; step < 20_000; step++) {
            int size = 1 + random.nextInt(1 << random.nextInt(17));
            if (blocks.isEmpty() || random.nextBoolean()) {
                blocks.add(filled(allocator.allocate(size), size, random));
                continue;
            }
            Collections.swap(blocks, random.nextInt(blocks.size()), blocks.size() - 1);
            Block old = blocks.removeLast();
            if (random.nextBoolean()) {
                free(old);
            } else {
                long moved = allocator.reallocate(old.address, old.content.length(), size);
                assertHolds(moved, old.content, Math.min(size, old.content.length()));
                blocks.add(filled(moved, size, random));
            }
        }

        blocks.sort(Comparator.comparingLong(Block::address));
        long end = 0;
        long total = 0;
        for (Block block : blocks) {
            assertThat(block.address).isGreaterThanOrEqualTo(end);
            assertThat(block.address % 8).isZero();
            end = block.address + Allocator.rounded(block.content.length());
            total += end - block.address;
        }
        allocator.large().freeDying();
        assertThat(allocator.usedBytes()).isEqualTo(total);
        blocks.forEach(this::free);
        allocator.large().freeDying();
        assertThat(allocator.usedBytes()).isZero();
    }

    @Test
    void roundingWastesAtMostAnEighth() {
        for (long size = 1; size <= 2 * Allocator.LARGEST_PAGED_BYTES; size++) {
            assertThat(Allocator.rounded(size)).isBetween(size, size + Math.max(7, size / 8));
        }
    }

    @Test
    void freedMemoryGoesBackToTheSystem() {
        List<Long> blocks = allocate(10_000, 4096);
        assertThat(allocator.reservedBytes()).isGreaterThan(39 * MEBIBYTE);
        Collections.shuffle(blocks, new Random(1));
        blocks.forEach(block -> allocator.free(block, 4096));
        assertThat(allocator.reservedBytes()).isLessThanOrEqualTo(4 * MEBIBYTE);
    }

    @Test
    void pagesEmptiedOfOneSizeServeAnother() {
        List<Long> blocks = allocate(4000, 4096);
        long reserved = allocator.reservedBytes();
        for (int i = 0; i < blocks.size(); i++) {
            // A survivor in each chunk keeps all of them mapped.
            if (i % 256 != 0) {
                allocator.free(blocks.get(i), 4096);
            }
        }
        assertThat(allocate(10_000, 1024)).doesNotHaveDuplicates();
        assertThat(allocator.reservedBytes()).isEqualTo(reserved);
    }

    @Test
    void strayAccessIsCaught() {
        long block = allocator.allocate(20);
        Memory.putInt(block + 16, 1);
        assertThatThrownBy(() -> Memory.getLong(block + 16)).hasMessageContaining("stray access");
        assertThatThrownBy(() -> Memory.getByte(block + 20)).hasMessageContaining("stray access");
        assertThatThrownBy(() -> allocator.free(block, 24)).hasMessageContaining("no allocation");
        allocator.free(block, 20);
        assertThatThrownBy(() -> Memory.getByte(block)).hasMessageContaining("stray access");
        assertThatThrownBy(() -> allocator.free(block, 20)).hasMessageContaining("no allocation");
    }

    private List<Long> allocate(int count, long size) {
        return new ArrayList<>(LongStream.range(0, count)
                .mapToObj(i -> allocator.allocate(size))
                .toList());
    }

    private static Block filled(long address, int size, Random random) {
        byte[] content = new byte[size];
        random.nextBytes(content);
        Memory.write(address, content, 0, size);
        return new Block(address, Slice.of(content));
    }

    private void free(Block block) {
        assertHolds(block.address, block.content, block.content.length());
        allocator.free(block.address, block.content.length());
    }

    private static void assertHolds(long address, Slice content, int count) {
        byte[] stored = content.toArray();
        Memory.read(address, stored, 0, count);
        assertThat(stored).isEqualTo(content.array());
    }
}
