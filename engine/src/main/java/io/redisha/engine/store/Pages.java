package io.redisha.engine.store;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/**
 * Equal pages cut from chunks the size of a huge page. A chunk starts with the descriptors of its pages, so a block's
 * descriptor is found from its address alone. A chunk with no page in use goes back to the system.
 */
final class Pages {
    static final int DESCRIPTOR_BYTES = 64;

    private static final int PAGE_SHIFT = 17;
    private static final long PAGE_BYTES = 1L << PAGE_SHIFT;
    private static final long CHUNK_BYTES = 2 * 1024 * 1024;
    private static final int PAGES_IN_CHUNK = (int) (CHUNK_BYTES / PAGE_BYTES);
    private static final long CHUNK_HEADER_BYTES = (long) PAGES_IN_CHUNK * DESCRIPTOR_BYTES;

    private final Map<Long, Integer> usedPagesByChunk = new HashMap<>();

    /** Handing out the lowest first lets the other chunks empty. */
    private final TreeSet<Long> freeDescriptors = new TreeSet<>();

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
            long chunk = SystemMemory.mapAligned(CHUNK_BYTES, usedPagesByChunk.size() >= 2);
            Memory.markLive(chunk, CHUNK_HEADER_BYTES);
            for (long i = 0; i < PAGES_IN_CHUNK; i++) {
                freeDescriptors.add(chunk + i * DESCRIPTOR_BYTES);
            }
        }
        long descriptor = freeDescriptors.removeFirst();
        usedPagesByChunk.merge(chunkOf(descriptor), 1, Integer::sum);
        return descriptor;
    }

    void give(long descriptor) {
        long chunk = chunkOf(descriptor);
        freeDescriptors.add(descriptor);
        int used = usedPagesByChunk.merge(chunk, -1, Integer::sum);
        // A chunk's worth of pages stays in reserve, so that a workload at the edge does not map and unmap in turn.
        if (used == 0 && freeDescriptors.size() >= 2 * PAGES_IN_CHUNK) {
            freeDescriptors.subSet(chunk, chunk + CHUNK_HEADER_BYTES).clear();
            usedPagesByChunk.remove(chunk);
            unmap(chunk);
        }
    }

    long mappedBytes() {
        return usedPagesByChunk.size() * CHUNK_BYTES;
    }

    void close() {
        usedPagesByChunk.keySet().forEach(Pages::unmap);
        usedPagesByChunk.clear();
        freeDescriptors.clear();
    }

    private static void unmap(long chunk) {
        Memory.markAllDead(chunk, CHUNK_BYTES);
        SystemMemory.unmap(chunk, CHUNK_BYTES);
    }
}
