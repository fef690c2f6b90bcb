package io.redisha.engine.store;

import static io.redisha.engine.store.ListEnd.LEFT;
import static io.redisha.engine.store.ListEnd.RIGHT;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.util.function.Consumer;

/**
 * Lists, each a {@link BlockRing} of {@link ListBlock}s, none of them empty. The ends take constant time and an index
 * takes logarithmic time. An element to be stored must not be a view of the list that gets it.
 */
public final class Lists implements CollectionType {
    private static final int ELEMENTS_IN_STEP = 2 * ListBlock.MAX_ITEMS;

    /** From here on a new block starts as large as the last, which adds little to the list and spares ten moves. */
    private static final int MANY_BLOCKS = 16;

    private final Allocator allocator;
    private final Holds holds;
    private final ListBlock blocks;
    private final BlockRing rings;
    private final ListCursor cursor = new ListCursor();
    private final byte[] movingItem = new byte[ListItem.MAX_SIZE];

    Lists(Allocator allocator, Holds holds) {
        this.allocator = allocator;
        this.holds = holds;
        blocks = new ListBlock(allocator);
        rings = new BlockRing(allocator);
    }

    @Override
    public void create(long record) {
        Records.setPointer(record, rings.create());
    }

    @Override
    public long size(long record) {
        return BlockRing.elementCount(Records.pointer(record));
    }

    @Override
    public void copy(long fromRecord, long toRecord) {
        forEach(fromRecord, element -> addLast(toRecord, element));
    }

    @Override
    public void free(long record) {
        drop(record, LEFT, size(record));
        rings.free(Records.pointer(record));
    }

    @Override
    public boolean isLarge(long record) {
        return size(record) > ELEMENTS_IN_STEP;
    }

    @Override
    public long freeSome(long record, long steps) {
        if (!isLarge(record)) {
            free(record);
            return 0;
        }
        drop(record, LEFT, ELEMENTS_IN_STEP);
        return steps + 1;
    }

    @Override
    public long relocate(long record, long blockIndex) {
        long ring = rings.relocate(Records.pointer(record));
        Records.setPointer(record, ring);
        if (blockIndex < BlockRing.count(ring)) {
            long slot = BlockRing.slot(ring, (int) blockIndex);
            BlockRing.setBlock(slot, blocks.relocate(BlockRing.block(slot)));
        }
        return blockIndex + 1 < BlockRing.count(ring) ? blockIndex + 1 : 0;
    }

    @Override
    public long bytes(long record, long samples) {
        long ring = Records.pointer(record);
        long bytes = 0;
        long seen = 0;
        // A list's first block may be nearly all spare room, and would mislead on its own.
        for (int i = 0; i < BlockRing.count(ring) && seen < Math.max(samples, ELEMENTS_IN_STEP); i++) {
            long block = BlockRing.block(BlockRing.slot(ring, i));
            bytes += ListBlock.bytes(block);
            seen += ListBlock.count(block);
        }
        return Allocator.rounded(BlockRing.bytes(ring)) + Math.round((double) bytes * size(record) / Math.max(1, seen));
    }

    @Override
    public String encoding(long record) {
        return BlockRing.count(Records.pointer(record)) > 1 ? "quicklist" : "listpack";
    }

    /** Reads inwards from one end, after skipping at most all elements. The next call reuses the cursor. */
    public ListCursor read(long record, ListEnd from, long skipped) {
        return cursor.seek(Records.pointer(record), from, skipped);
    }

    /** It has a cursor of its own, since a snapshot calls it while a command may hold the shared one. */
    public void forEach(long record, Consumer<Bytes> action) {
        ListCursor own = new ListCursor().seek(Records.pointer(record), LEFT, 0);
        for (long left = size(record); left > 0; left--) {
            action.accept(own.next());
        }
    }

    public void addLast(long record, Bytes element) {
        push(record, RIGHT, element);
    }

    public void push(long record, ListEnd end, Bytes element) {
        long external = ListItem.allocateExternal(allocator, element);
        ListItem.write(pushItem(record, end, ListItem.sizeFor(element)), element, external);
    }

    /** Removes elements, which must be there, from one end. */
    public void drop(long record, ListEnd end, long count) {
        beforeEndChange(record, end, count, -count);
        for (long left = count; left > 0; ) {
            long block = endBlock(record, end);
            for (; left > 0 && ListBlock.count(block) > 0; left--) {
                long item = ListBlock.itemAt(block, end);
                ListItem.release(allocator, item);
                ListBlock.close(block, item, end);
            }
            settleEnd(record, end);
        }
    }

    /** Moves an element between ends of two lists, or of one. A long element is not copied. */
    public void move(long source, ListEnd from, long target, ListEnd to) {
        beforeEndChange(source, from, 1, -1);
        long block = endBlock(source, from);
        long item = ListBlock.itemAt(block, from);
        int size = ListItem.size(item);
        Memory.read(item, movingItem, 0, size);
        ListBlock.close(block, item, from);
        settleEnd(source, from);
        Memory.write(pushItem(target, to, size), movingItem, 0, size);
    }

    /** Replaces the element at an index that exists. */
    public void set(long record, long index, Bytes element) {
        if (holds.of(record) instanceof HeldList held) {
            held.beforeChange(index, index + 1, 0);
        }
        long ring = Records.pointer(record);
        long position = BlockRing.positionOf(ring, index);
        long slot = BlockRing.slot(ring, BlockRing.search(ring, position));
        int inBlock = (int) (position - BlockRing.position(slot));
        long item = ListBlock.itemAt(BlockRing.block(slot), inBlock);
        long external = ListItem.allocateExternal(allocator, element);
        ListItem.release(allocator, item);
        if (ListItem.size(item) == ListItem.sizeFor(element)) {
            ListItem.write(item, element, external);
        } else {
            ListBlock.close(BlockRing.block(slot), item, RIGHT);
            insertInBlock(slot, inBlock, element, external);
            tidy(slot);
        }
    }

    /** Adds an element to a list that is not empty, so that it gets the given index. Takes time in proportion to it. */
    public void insert(long record, long index, Bytes element) {
        if (holds.of(record) instanceof HeldList held) {
            held.beforeChange(index, index, 1);
        }
        long ring = Records.pointer(record);
        long position = BlockRing.positionOf(ring, index);
        int blockIndex = BlockRing.search(ring, position);
        long slot = BlockRing.slot(ring, blockIndex);
        int inBlock = (int) (position - BlockRing.position(slot));
        long external = ListItem.allocateExternal(allocator, element);
        int changedBlocks = blockIndex + 1;
        if (ListBlock.count(BlockRing.block(slot)) == ListBlock.MAX_ITEMS) {
            int half = ListBlock.MAX_ITEMS / 2;
            ring = rings.insert(ring, blockIndex, blocks.splitOff(BlockRing.block(slot), half));
            changedBlocks++;
            slot = BlockRing.slot(ring, inBlock < half ? blockIndex : blockIndex + 1);
            inBlock = inBlock < half ? inBlock : inBlock - half;
        }
        insertInBlock(slot, inBlock, element, external);
        Records.setPointer(record, rings.repair(ring, LEFT, changedBlocks));
    }

    /** Removes up to {@code limit} occurrences of an element, nearest to one end first. Returns how many. */
    public long remove(long record, ListEnd from, Slice element, long limit) {
        if (holds.of(record) instanceof HeldList held) {
            held.beforeRemoval(from, element, limit);
        }
        long ring = Records.pointer(record);
        long removed = 0;
        int searchedBlocks = 0;
        while (removed < limit && searchedBlocks < BlockRing.count(ring)) {
            long slot = BlockRing.slot(ring, from, searchedBlocks++);
            removed += removeInBlock(BlockRing.block(slot), from, element, limit - removed);
            tidy(slot);
        }
        if (removed > 0) {
            Records.setPointer(record, rings.repair(ring, from, searchedBlocks));
        }
        return removed;
    }

    /** For a list that is being built. */
    void addBlock(long record, Slice items, int count) {
        Records.setPointer(record, rings.add(Records.pointer(record), RIGHT, blocks.create(items, count)));
    }

    private int removeInBlock(long block, ListEnd from, Slice element, long limit) {
        int removed = 0;
        long at = from == LEFT ? ListBlock.start(block) : ListBlock.end(block);
        for (int left = ListBlock.count(block); left > 0 && removed < limit; left--) {
            long item = from == LEFT ? at : ListItem.before(at);
            at = from == LEFT ? ListItem.next(item) : item;
            if (ListItem.matches(item, element)) {
                ListItem.release(allocator, item);
                ListBlock.close(block, item, from);
                removed++;
            }
        }
        return removed;
    }

    private void insertInBlock(long slot, int index, Bytes element, long external) {
        int size = ListItem.sizeFor(element);
        long block = blocks.reserve(BlockRing.block(slot), RIGHT, size);
        BlockRing.setBlock(slot, block);
        long item = ListBlock.itemAt(block, index);
        ListBlock.open(block, item, size);
        ListItem.write(item, element, external);
    }

    /** Adds an item at one end, and returns where to write it. */
    private long pushItem(long record, ListEnd end, int size) {
        beforeEndChange(record, end, 0, 1);
        long ring = Records.pointer(record);
        long slot = BlockRing.slot(ring, end, 0);
        if (BlockRing.count(ring) == 0 || ListBlock.count(BlockRing.block(slot)) == ListBlock.MAX_ITEMS) {
            slot = addEndBlock(record, end, size);
        }
        long block = BlockRing.block(slot);
        if (!ListBlock.hasRoom(block, end, size)) {
            block = blocks.reserve(block, end, size);
            BlockRing.setBlock(slot, block);
        }
        if (end == LEFT) {
            BlockRing.setPosition(slot, BlockRing.position(slot) - 1);
        }
        return ListBlock.push(block, end, size);
    }

    /** Returns the new block's slot. */
    private long addEndBlock(long record, ListEnd end, int itemSize) {
        long ring = Records.pointer(record);
        int room = itemSize;
        if (BlockRing.count(ring) > 0) {
            long full = blocks.trim(endBlock(record, end));
            BlockRing.setBlock(BlockRing.slot(ring, end, 0), full);
            room = BlockRing.count(ring) < MANY_BLOCKS ? itemSize : Math.max(itemSize, ListBlock.used(full));
        }
        ring = rings.add(ring, end, blocks.create(end, room));
        Records.setPointer(record, ring);
        return BlockRing.slot(ring, end, 0);
    }

    private void beforeEndChange(long record, ListEnd end, long count, long growth) {
        if (holds.of(record) instanceof HeldList held) {
            held.beforeChange(end, 0, count, growth);
        }
    }

    private void settleEnd(long record, ListEnd end) {
        long ring = Records.pointer(record);
        tidy(BlockRing.slot(ring, end, 0));
        Records.setPointer(record, rings.repair(ring, end, 1));
    }

    /** Gives back the memory of a block that has shrunk. The ring must be repaired if that was all of it. */
    private void tidy(long slot) {
        long block = BlockRing.block(slot);
        if (ListBlock.count(block) == 0) {
            blocks.free(block);
            BlockRing.setBlock(slot, 0);
        } else {
            BlockRing.setBlock(slot, blocks.trimIfMostlyEmpty(block));
        }
    }

    private static long endBlock(long record, ListEnd end) {
        return BlockRing.block(BlockRing.slot(Records.pointer(record), end, 0));
    }
}
