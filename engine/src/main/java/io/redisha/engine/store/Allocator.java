package io.redisha.engine.store;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Blocks of off-heap memory, aligned to 8 bytes and not zeroed. A block has no header, so the caller states its size
 * again to free it. Each page holds blocks of one size class, and an emptied page can serve any class. Large blocks
 * come from {@code malloc}.
 *
 * <p>For {@link Compaction}, pages can be evacuated: they hand out no more blocks, and {@link #relocate} moves theirs.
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
    private static final int BLOCK_BYTES = 40;
    private static final int EVACUATING = 44;

    private final Pages pages = new Pages();
    private final LargeBlocks large = new LargeBlocks();
    private final Set<Long> evacuating = new HashSet<>();

    /** For each class, the head of the list of its pages that have room. */
    private final long[] openPages = new long[classOf(LARGEST_PAGED_BYTES) + 1];

    private long pagedBytes;

    /** What the pages in use would hold if they were full. */
    private long capacityBytes;

    private long peakBytes;
    private int plannedPages;
    private long relocatedCount;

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
            block = large.allocate(rounded);
        } else {
            block = takeBlock(classOf(size), rounded);
            pagedBytes += rounded;
        }
        peakBytes = Math.max(peakBytes, usedBytes());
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
        long resized = growth == 0 ? block : large.reallocate(block, rounded(size), rounded(newSize));
        Memory.markLive(resized, newSize);
        peakBytes = Math.max(peakBytes, usedBytes());
        return resized;
    }

    void free(long block, long size) {
        Memory.markDead(block, size);
        if (size > LARGEST_PAGED_BYTES) {
            large.free(block, rounded(size));
        } else {
            pagedBytes -= rounded(size);
            giveBlock(classOf(size), block);
        }
    }

    boolean mustMove(long block, long size) {
        return size <= LARGEST_PAGED_BYTES && isEvacuating(Pages.descriptorOf(block));
    }

    /** Moves a block if its page is being evacuated, and returns its address. */
    long relocate(long block, long size) {
        if (!mustMove(block, size)) {
            return block;
        }
        long moved = allocate(size);
        Memory.copy(block, moved, size);
        free(block, size);
        relocatedCount++;
        return moved;
    }

    /** Relocates the block whose address is stored at this one. */
    void relocateAt(long pointerAddress, long size) {
        long block = Memory.getLong(pointerAddress);
        if (mustMove(block, size)) {
            Memory.putLong(pointerAddress, relocate(block, size));
        }
    }

    /** How many chunks the free pages of the others could stand in for. */
    int spareChunks() {
        return pages.spareChunks();
    }

    /** Picks the pages whose blocks fit in others, and the emptiest chunks. Returns false if none holds a block. */
    boolean beginEvacuation(int chunks) {
        for (long first : openPages) {
            evacuateSparsest(first);
        }
        pages.withholdEmptiest(chunks, this::evacuate);
        for (long page : evacuating.toArray(Long[]::new)) {
            if (usedCount(page) == 0) {
                closePage(page);
            }
        }
        plannedPages = evacuating.size();
        if (plannedPages == 0) {
            pages.stopWithholding();
        }
        return plannedPages > 0;
    }

    /** Puts the pages that still hold blocks back in service. Returns whether most were emptied. */
    boolean endEvacuation() {
        boolean succeeded = 2 * evacuating.size() < plannedPages;
        for (long page : evacuating) {
            Memory.putInt(page + EVACUATING, 0);
            if (room(page) > 0) {
                link(classOfPage(page), page);
            }
        }
        evacuating.clear();
        pages.stopWithholding();
        return succeeded;
    }

    /** About how much evacuations could give back to the system. Each class in use needs one page with room. */
    long recoverableBytes() {
        long partPages = 0;
        for (long first : openPages) {
            partPages += first == 0 ? 0 : 1;
        }
        return Math.max(0, capacityBytes - pagedBytes - partPages * Pages.PAGE_BYTES)
                + pages.sparePages() * Pages.PAGE_BYTES;
    }

    long relocatedCount() {
        return relocatedCount;
    }

    LargeBlocks large() {
        return large;
    }

    long usedBytes() {
        return pagedBytes + large.bytes();
    }

    long peakBytes() {
        return peakBytes;
    }

    /** What is in use, with the free blocks of the pages that it lies in. */
    long activeBytes() {
        return capacityBytes + large.bytes();
    }

    /** What is taken from the system, in use or not. */
    long reservedBytes() {
        return pages.mappedBytes() + large.bytes();
    }

    /** Returns all pages to the system. Large blocks must have been freed. */
    void close() {
        large.freeDying();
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
        if (isEvacuating(page)) {
            if (used == 1) {
                closePage(page);
            }
        } else if (used == Memory.getInt(page + CAPACITY)) {
            link(sizeClass, page);
        } else if (used == 1 && (openPages[sizeClass] != page || Memory.getLong(page + NEXT) != 0)) {
            // A class keeps its only page, since one block that comes and goes is common.
            unlink(sizeClass, page);
            closePage(page);
        }
    }

    private long openPage(int sizeClass, long blockBytes) {
        long page = pages.take();
        Memory.putLong(page + FREED_BLOCKS, 0);
        Memory.putLong(page + UNTOUCHED, Pages.start(page));
        Memory.putInt(page + USED_COUNT, 0);
        Memory.putInt(page + CAPACITY, (int) ((Pages.end(page) - Pages.start(page)) / blockBytes));
        Memory.putInt(page + BLOCK_BYTES, (int) blockBytes);
        Memory.putInt(page + EVACUATING, 0);
        capacityBytes += room(page) * blockBytes;
        link(sizeClass, page);
        return page;
    }

    private void closePage(long page) {
        if (isEvacuating(page)) {
            evacuating.remove(page);
        }
        capacityBytes -= (long) room(page) * Memory.getInt(page + BLOCK_BYTES);
        pages.give(page);
    }

    private void evacuateSparsest(long firstPage) {
        long[] open = LongStream.iterate(firstPage, page -> page != 0, page -> Memory.getLong(page + NEXT))
                .toArray();
        long room = Arrays.stream(open).map(Allocator::room).sum();
        long[] order = new long[open.length];
        Arrays.setAll(order, i -> (long) usedCount(open[i]) << Integer.SIZE | i);
        Arrays.sort(order);
        for (long entry : order) {
            long page = open[(int) entry];
            room -= Memory.getInt(page + CAPACITY);
            if (room < 0) {
                return;
            }
            evacuate(page);
        }
    }

    private void evacuate(long page) {
        if (evacuating.add(page)) {
            Memory.putInt(page + EVACUATING, 1);
            if (room(page) > 0) {
                unlink(classOfPage(page), page);
            }
        }
    }

    private static boolean isEvacuating(long page) {
        return Memory.getInt(page + EVACUATING) != 0;
    }

    private static int usedCount(long page) {
        return Memory.getInt(page + USED_COUNT);
    }

    private static int room(long page) {
        return Memory.getInt(page + CAPACITY) - usedCount(page);
    }

    private static int classOfPage(long page) {
        return classOf(Memory.getInt(page + BLOCK_BYTES));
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
