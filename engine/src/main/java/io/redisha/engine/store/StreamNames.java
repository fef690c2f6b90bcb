package io.redisha.engine.store;

import static io.redisha.engine.store.StreamIndex.END;

import io.redisha.engine.bytes.Slice;
import java.util.function.LongConsumer;

/** Blocks in the order of their names, as groups and consumers are listed. A block ends with its name. */
final class StreamNames {
    /** Where the owner's fields start in a block. */
    static final int FIELDS = 8;

    private final Allocator allocator;
    private final StreamIndex index;
    private final int nameOffset;
    private final StreamIndex.Key key = this::compareWanted;
    private Slice wanted = new Slice();

    StreamNames(Allocator allocator, int nameOffset) {
        this.allocator = allocator;
        this.nameOffset = nameOffset;
        index = new StreamIndex(allocator, Long.BYTES);
    }

    long find(long names, Slice name) {
        wanted = name;
        long position = index.find(names, key);
        return position == END ? Records.NONE : block(names, position);
    }

    /** Returns a block whose fields are zero, or {@link Records#NONE} if the name is taken. */
    long add(long names, Slice name) {
        wanted = name;
        long position = index.ceiling(names, key);
        if (index.holds(names, position, key)) {
            return Records.NONE;
        }
        long block = allocator.allocateZeroed((long) nameOffset + name.length());
        Memory.putInt(block, name.length());
        Memory.write(block + nameOffset, name);
        Memory.putLong(index.insert(names, position), block);
        return block;
    }

    void remove(long names, Slice name) {
        wanted = name;
        removeAt(names, index.find(names, key));
    }

    long last(long names) {
        return block(names, StreamIndex.last(names));
    }

    void removeLast(long names) {
        removeAt(names, StreamIndex.last(names));
    }

    void forEach(long names, LongConsumer action) {
        for (long at = StreamIndex.first(names); at != END; at = StreamIndex.next(names, at)) {
            action.accept(block(names, at));
        }
    }

    /** The block in a {@linkplain StreamIndex#positionOfSlot slot}, or {@link Records#NONE}. */
    long inSlot(long names, long slot) {
        long position = StreamIndex.positionOfSlot(names, slot);
        return position == END ? Records.NONE : block(names, position);
    }

    /** Lets the allocator move the block in a slot that has one, and returns it. */
    long relocate(long names, long slot) {
        index.relocateLeaf(names, (int) (slot / StreamIndex.LEAF_ITEMS));
        long item = index.item(names, StreamIndex.positionOfSlot(names, slot));
        allocator.relocateAt(item, blockBytes(Memory.getLong(item)));
        return Memory.getLong(item);
    }

    Span name(long block, Span view) {
        return view.set(block + nameOffset, Memory.getInt(block));
    }

    long blockBytes(long block) {
        return (long) nameOffset + Memory.getInt(block);
    }

    private void removeAt(long names, long position) {
        long block = block(names, position);
        allocator.free(block, blockBytes(block));
        index.remove(names, position);
    }

    private long block(long names, long position) {
        return Memory.getLong(index.item(names, position));
    }

    private int compareWanted(long item) {
        long block = Memory.getLong(item);
        return -Memory.compare(block + nameOffset, Memory.getInt(block), wanted);
    }
}
