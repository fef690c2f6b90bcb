package io.redisha.engine.store;

import static io.redisha.engine.store.StreamIndex.END;

import io.redisha.engine.bytes.Slice;
import java.nio.ByteBuffer;

/**
 * The items of a {@link StreamIndex} that start with an ID, as they were at first. An item is set aside with the ID of
 * its successor, before either the item or its successor changes. Following successors therefore meets exactly the
 * first items, whatever has been added or removed.
 */
final class HeldRun {
    interface ItemWriter {
        void write(long item, Encoder out);
    }

    private final HeldStream stream;
    private final StreamIndex items;
    private final long index;
    private final ItemWriter writer;
    private final Aside.Pieces pieces;
    private final Aside.Chain following = new Aside.Chain();
    private final StreamId next = new StreamId();
    private final StreamId last = new StreamId();
    private final ByteBuffer ids = ByteBuffer.allocate(2 * StreamId.BYTES);
    private final Slice name = new Slice().set(ids.array(), 0, StreamId.BYTES);
    private final Slice successor = new Slice().set(ids.array(), StreamId.BYTES, StreamId.BYTES);
    private final StreamId id = new StreamId();
    private long left;

    /** The index must have items, and must stay at its address for as long as it has. */
    HeldRun(HeldStream stream, StreamIndex items, long index, ItemWriter writer) {
        this.stream = stream;
        this.items = items;
        this.index = index;
        this.writer = writer;
        pieces = stream.aside.newPieces();
        left = StreamIndex.size(index);
        next.load(items.item(index, StreamIndex.first(index)));
        last.load(items.item(index, StreamIndex.last(index)));
        items.hold(index, this);
    }

    /** What goes out after the items. */
    Aside.Chain following() {
        return following;
    }

    /** Sets aside the item at a position, if there is one and it may be needed. */
    void keep(long position) {
        if (position == END) {
            return;
        }
        long item = items.item(index, position);
        if (id.load(item).isBefore(next) || id.isAfter(last) || pieces.contains(put(id, name))) {
            return;
        }
        long after = StreamIndex.next(index, position);
        put(after == END ? id : id.load(items.item(index, after)), successor);
        writer.write(item, stream.aside.encoder());
        stream.onKept(pieces.add(name, successor));
    }

    /** As {@link HeldValue#advance}. */
    boolean writeSome(Encoder out, long until) {
        if (left > 0) {
            writeItems(out, until);
        }
        if (left == 0) {
            stream.aside.pour(following, out, until);
        }
        return left > 0 || !following.isEmpty();
    }

    private void writeItems(Encoder out, long until) {
        for (long position = END; left > 0 && out.writtenBytes() < until; left--) {
            if (pieces.pour(put(next, name), successor, out)) {
                next.set(ids.getLong(successor.offset()), ids.getLong(successor.offset() + Long.BYTES));
                position = END;
                continue;
            }
            position = position == END ? items.find(index, next) : position;
            writer.write(items.item(index, position), out);
            position = StreamIndex.next(index, position);
            if (position != END) {
                next.load(items.item(index, position));
            }
        }
        if (left == 0) {
            items.release(index, this);
            pieces.close();
        }
    }

    private Slice put(StreamId value, Slice place) {
        ids.putLong(place.offset(), value.millis()).putLong(place.offset() + Long.BYTES, value.sequence());
        return place;
    }
}
