package io.redisha.engine.store;

import java.util.Arrays;

/**
 * Blocks of off-heap memory, aligned to 8 bytes and not zeroed. A block has no header, so the caller states its size
 * again to free it. Each page holds blocks of one size class, and an emptied page can serve any class. Large blocks
 * come from {@code malloc}.
 */
final class Allocator {
    static final int LARGEST_PAGED_BYTES = 16 * 1024;

    /** Classes are 8 bytes apart up to here. Above, each doubling has eight. */
    private static final int LARGEST_EVEN_BYTES = 128;

    // A page's descriptor.
    private static final int FREED_BLOCKS = 0;
    private static final int UNTOUCHED = 8;
    private static final int USED_COUNT = 16;
    private static final int CAPACITY = 20;
    private static final int PREVIOUS = 24;
    private static final int NEXT = 32;

    private final Pages pages = new Pages();

    /** For each class, the head of the list of its pages that have room. */
    private final long[] openPages = new long[classOf(LARGEST_PAGED_BYTES) + 1];

    private long usedBytes;
    private long largeBytes;

    /** The size that a block asked for with this size really has. */
    static long rounded(long size) {
        long step = size <= LARGEST_EVEN_BYTES || size > LARGEST_PAGED_BYTES ? 8 : Long.highestOneBit(size - 1) >>> 3;
        return (size + step - 1) & -step;
    }

    private static int classOf(long size) {
        if (size <= LARGEST_EVEN_BYTES) {
            return (int) (size - 1) >>> 3;
        }
        int shift = 60 - Long.numberOfLeadingZeros(size - 1);
        return 8 * (shift - 3) + (int) ((size - 1) >>> shift);
    }

    /** @param size at least 1 */
    long allocate(long size) {
        long rounded = rounded(size);
        long block;
        if (size > LARGEST_PAGED_BYTES) {
            block = SystemMemory.allocate(rounded);
            largeBytes += rounded;
        } else {
            block = takeBlock(classOf(size), rounded);
        }
        usedBytes += rounded;
        Memory.markLive(block, size);
        return block;
    }

    long allocateZeroed(long size) {
        long block = allocate(size);
        Memory.clear(block, size);
        return block;
    }

    /** Changes a block's size and keeps its content. Returns its address, which may be a new one. */
    long reallocate(long block, long size, long newSize) {
        long growth = rounded(newSize) - rounded(size);
        if (growth != 0 && Math.min(size, newSize) <= LARGEST_PAGED_BYTES) {
            long moved = allocate(newSize);
            Memory.copy(block, moved, Math.min(size, newSize));
            free(block, size);
            return moved;
        }
        Memory.markDead(block, size);
        long resized = growth == 0 ? block : SystemMemory.reallocate(block, rounded(newSize));
        Memory.markLive(resized, newSize);
        usedBytes += growth;
        largeBytes += growth;
        return resized;
    }

    void free(long block, long size) {
        Memory.markDead(block, size);
        usedBytes -= rounded(size);
        if (size > LARGEST_PAGED_BYTES) {
            largeBytes -= rounded(size);
            SystemMemory.free(block);
        } else {
            giveBlock(classOf(size), block);
        }
    }

    long usedBytes() {
        return usedBytes;
    }

    /** What is taken from the system, in use or not. */
    long reservedBytes() {
        return pages.mappedBytes() + largeBytes;
    }

    /** Returns all pages to the system. Large blocks must have been freed. */
    void close() {
        pages.close();
        Arrays.fill(openPages, 0);
    }

    private long takeBlock(int sizeClass, long blockBytes) {
        long page = openPages[sizeClass];
        if (page == 0) {
            page = openPage(sizeClass, blockBytes);
        }
        long block = Memory.getLong(page + FREED_BLOCKS);
        if (block != 0) {
            Memory.putLong(page + FREED_BLOCKS, nextFreed(block));
        } else {
            block = Memory.getLong(page + UNTOUCHED);
            Memory.putLong(page + UNTOUCHED, block + blockBytes);
        }
        int used = Memory.getInt(page + USED_COUNT) + 1;
        Memory.putInt(page + USED_COUNT, used);
        if (used == Memory.getInt(page + CAPACITY)) {
            unlink(sizeClass, page);
        }
        return block;
    }

    private void giveBlock(int sizeClass, long block) {
        long page = Pages.descriptorOf(block);
        setNextFreed(block, Memory.getLong(page + FREED_BLOCKS));
        Memory.putLong(page + FREED_BLOCKS, block);
        int used = Memory.getInt(page + USED_COUNT);
        Memory.putInt(page + USED_COUNT, used - 1);
        if (used == Memory.getInt(page + CAPACITY)) {
            link(sizeClass, page);
        } else if (used == 1 && (openPages[sizeClass] != page || Memory.getLong(page + NEXT) != 0)) {
            // A class keeps its only page, since one block that comes and goes is common.
            unlink(sizeClass, page);
            pages.give(page);
        }
    }

    private long openPage(int sizeClass, long blockBytes) {
        long page = pages.take();
        Memory.putLong(page + FREED_BLOCKS, 0);
        Memory.putLong(page + UNTOUCHED, Pages.start(page));
        Memory.putInt(page + USED_COUNT, 0);
        Memory.putInt(page + CAPACITY, (int) ((Pages.end(page) - Pages.start(page)) / blockBytes));
        link(sizeClass, page);
        return page;
    }

    private void link(int sizeClass, long page) {
        long next = openPages[sizeClass];
        Memory.putLong(page + PREVIOUS, 0);
        Memory.putLong(page + NEXT, next);
        if (next != 0) {
            Memory.putLong(next + PREVIOUS, page);
        }
        openPages[sizeClass] = page;
    }

    private void unlink(int sizeClass, long page) {
        long previous = Memory.getLong(page + PREVIOUS);
        long next = Memory.getLong(page + NEXT);
        if (previous == 0) {
            openPages[sizeClass] = next;
        } else {
            Memory.putLong(previous + NEXT, next);
        }
        if (next != 0) {
            Memory.putLong(next + PREVIOUS, previous);
        }
    }

    private static long nextFreed(long block) {
        Memory.markLive(block, Long.BYTES);
        long next = Memory.getLong(block);
        Memory.markDead(block, Long.BYTES);
        return next;
    }

    private static void setNextFreed(long block, long next) {
        Memory.markLive(block, Long.BYTES);
        Memory.putLong(block, next);
        Memory.markDead(block, Long.BYTES);
    }
}
