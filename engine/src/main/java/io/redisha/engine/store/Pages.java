package io.redisha.engine.store;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.LongConsumer;

/**
 * Equal pages cut from chunks the size of a huge page. A chunk starts with the descriptors of its pages, so a block's
 * descriptor is found from its address alone. A chunk with no page in use goes back to the system.
 */
final class Pages {
    private static final int DESCRIPTOR_BYTES = 64;
    private static final int PAGE_SHIFT = 17;
    static final long PAGE_BYTES = 1L << PAGE_SHIFT;
    private static final long CHUNK_BYTES = 2 * 1024 * 1024;
    private static final int PAGES_IN_CHUNK = (int) (CHUNK_BYTES / PAGE_BYTES);
    private static final long CHUNK_HEADER_BYTES = (long) PAGES_IN_CHUNK * DESCRIPTOR_BYTES;

    /** Stays mapped, so that a workload at the edge does not map and unmap in turn. */
    private static final int RESERVE_PAGES = PAGES_IN_CHUNK;

    /** With less data, a chunk that is ready and unused would add too much to it. */
    private static final int LEAST_CHUNKS_TO_PREPARE = 16;

    private final ChunkSupply supply = new ChunkSupply(CHUNK_BYTES, PAGES_IN_CHUNK);
    private final Map<Long, Integer> usedPagesByChunk = new HashMap<>();

    /** Handing out the lowest first lets the other chunks empty. */
    private final TreeSet<Long> freeDescriptors = new TreeSet<>();

    /** The free pages of chunks that are being emptied, by chunk. */
    private final Map<Long, TreeSet<Long>> withheld = new HashMap<>();

    static long descriptorOf(long address) {
        return chunkOf(address) + ((address & (CHUNK_BYTES - 1)) >>> PAGE_SHIFT) * DESCRIPTOR_BYTES;
    }

    static long start(long descriptor) {
        return Math.max(end(descriptor) - PAGE_BYTES, chunkOf(descriptor) + CHUNK_HEADER_BYTES);
    }

    static long end(long descriptor) {
        return chunkOf(descriptor) + ((descriptor - chunkOf(descriptor)) / DESCRIPTOR_BYTES + 1) * PAGE_BYTES;
    }

    private static long chunkOf(long address) {
        return address & -CHUNK_BYTES;
    }

    /** Returns the descriptor of an unused page. */
    long take() {
        if (freeDescriptors.isEmpty()) {
            // A huge page is resident as a whole, which a nearly empty server should not pay for.
            long chunk = supply.take(usedPagesByChunk.size() >= 2);
            Memory.markLive(chunk, CHUNK_HEADER_BYTES);
            for (long i = 0; i < PAGES_IN_CHUNK; i++) {
                freeDescriptors.add(chunk + i * DESCRIPTOR_BYTES);
            }
        }
        long descriptor = freeDescriptors.removeFirst();
        usedPagesByChunk.merge(chunkOf(descriptor), 1, Integer::sum);
        if (usedPagesByChunk.size() >= LEAST_CHUNKS_TO_PREPARE) {
            supply.onPageTaken(freeDescriptors.size());
        }
        return descriptor;
    }

    void give(long descriptor) {
        long chunk = chunkOf(descriptor);
        withheld.getOrDefault(chunk, freeDescriptors).add(descriptor);
        boolean empty = usedPagesByChunk.merge(chunk, -1, Integer::sum) == 0;
        if (empty && (withheld.containsKey(chunk) || spareChunks() > 0)) {
            release(chunk);
        }
    }

    /** Stops handing out pages of the emptiest chunks, and lists those in use. */
    void withholdEmptiest(int chunkCount, LongConsumer usedPages) {
        List<Long> chunks = usedPagesByChunk.keySet().stream()
                .sorted(Comparator.comparing(usedPagesByChunk::get))
                .limit(chunkCount)
                .toList();
        for (long chunk : chunks) {
            TreeSet<Long> free = new TreeSet<>(freeDescriptors.subSet(chunk, chunk + CHUNK_HEADER_BYTES));
            freeDescriptors.removeAll(free);
            withheld.put(chunk, free);
            for (long page = chunk; page < chunk + CHUNK_HEADER_BYTES; page += DESCRIPTOR_BYTES) {
                if (!free.contains(page)) {
                    usedPages.accept(page);
                }
            }
            if (free.size() == PAGES_IN_CHUNK) {
                release(chunk);
            }
        }
    }

    void stopWithholding() {
        withheld.values().forEach(freeDescriptors::addAll);
        withheld.clear();
    }

    /** The free pages beyond the reserve. */
    int sparePages() {
        return Math.max(0, freeDescriptors.size() - RESERVE_PAGES);
    }

    int spareChunks() {
        return sparePages() / PAGES_IN_CHUNK;
    }

    long mappedBytes() {
        return usedPagesByChunk.size() * CHUNK_BYTES;
    }

    void close() {
        usedPagesByChunk.keySet().forEach(Pages::unmap);
        usedPagesByChunk.clear();
        freeDescriptors.clear();
        withheld.clear();
        supply.release();
    }

    private void release(long chunk) {
        freeDescriptors.subSet(chunk, chunk + CHUNK_HEADER_BYTES).clear();
        withheld.remove(chunk);
        usedPagesByChunk.remove(chunk);
        unmap(chunk);
        supply.release();
    }

    private static void unmap(long chunk) {
        Memory.markAllDead(chunk, CHUNK_BYTES);
        SystemMemory.unmap(chunk, CHUNK_BYTES);
    }
}
