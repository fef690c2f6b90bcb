package io.redisha.engine.store;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * New chunks for {@link Pages}. The system can take milliseconds to find and clear a huge page, so another thread makes
 * the next one resident while the last is being filled.
 */
final class ChunkSupply {
    private static final long NONE = 0;

    private final long chunkBytes;
    private final int pagesInChunk;
    private final Executor background;
    private long next = NONE;
    private CompletableFuture<Void> resident = CompletableFuture.completedFuture(null);

    /** How early the next chunk is asked for. It follows the pace of growth, since one that waits is wasted memory. */
    private int leadPages = 1;

    /** Its thread lives only while data grows. */
    private static final class Background {
        static final Executor EXECUTOR = new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("memory").daemon().factory());
    }

    ChunkSupply(long chunkBytes, int pagesInChunk) {
        this(chunkBytes, pagesInChunk, task -> Background.EXECUTOR.execute(task));
    }

    ChunkSupply(long chunkBytes, int pagesInChunk, Executor background) {
        this.chunkBytes = chunkBytes;
        this.pagesInChunk = pagesInChunk;
        this.background = background;
    }

    long take(boolean hugePage) {
        if (next == NONE) {
            return SystemMemory.mapAligned(chunkBytes, hugePage);
        }
        leadPages = Math.clamp(resident.isDone() ? leadPages - 1 : 2L * leadPages, 1, pagesInChunk - 1);
        long chunk = next;
        next = NONE;
        return chunk;
    }

    /** Gets a huge page ready if it will soon be needed. */
    void onPageTaken(int pagesLeft) {
        if (next != NONE || pagesLeft >= leadPages) {
            return;
        }
        try {
            long chunk = SystemMemory.mapAligned(chunkBytes, true);
            next = chunk;
            resident = CompletableFuture.runAsync(() -> SystemMemory.populate(chunk, chunkBytes), background);
        } catch (OutOfMemoryError noChunkOrNoThread) {
            // Preparing only saves time, so it must not fail an allocation that has its page already.
        }
    }

    /** Gives back the chunk that is ready, if any. */
    void release() {
        if (next != NONE) {
            SystemMemory.unmap(next, chunkBytes);
            next = NONE;
        }
    }
}
