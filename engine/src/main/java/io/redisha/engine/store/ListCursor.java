package io.redisha.engine.store;

import static io.redisha.engine.store.ListEnd.LEFT;

/** Reads a list's elements in turn. It is valid until the list changes, and its user counts to the end. */
public final class ListCursor {
    private final Span view = new Span();
    private ListEnd from = LEFT;
    private long ring;
    private int blockIndex;

    /** The boundary between the elements that have been read and the others. */
    private long at;

    /** The boundary at which the current block is used up. */
    private long limit;

    ListCursor() {}

    ListCursor seek(long ring, ListEnd from, long distance) {
        this.ring = ring;
        this.from = from;
        if (distance == 0) {
            blockIndex = from == LEFT ? -1 : BlockRing.count(ring);
            at = limit;
            return this;
        }
        long position = BlockRing.positionOf(ring, from == LEFT ? distance : BlockRing.elementCount(ring) - distance);
        long slot = enter(BlockRing.search(ring, position));
        at = ListBlock.itemAt(BlockRing.block(slot), (int) (position - BlockRing.position(slot)));
        return this;
    }

    /** The next element, in a view that the next call reuses. */
    public Span next() {
        if (at == limit) {
            enter(blockIndex + (from == LEFT ? 1 : -1));
        }
        long item = from == LEFT ? at : ListItem.before(at);
        at = from == LEFT ? ListItem.next(item) : item;
        return ListItem.view(item, view);
    }

    private long enter(int index) {
        long slot = BlockRing.slot(ring, index);
        long block = BlockRing.block(slot);
        blockIndex = index;
        at = from == LEFT ? ListBlock.start(block) : ListBlock.end(block);
        limit = from == LEFT ? ListBlock.end(block) : ListBlock.start(block);
        return slot;
    }
}
