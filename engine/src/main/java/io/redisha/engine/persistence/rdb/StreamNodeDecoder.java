package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.StreamNode;
import io.redisha.engine.store.StreamNodeBuilder;
import java.nio.ByteBuffer;

/** Checks every element of a stream's nodes, and the order of their entries, while it hands them to the store. */
final class StreamNodeDecoder {
    private final StreamNodeBuilder builder;
    private final Packed elements = new Listpack();
    private final StringRoom room = new StringRoom();
    private final StreamId base = new StreamId();
    private final StreamId id = new StreamId();
    private final StreamId newest = new StreamId();

    StreamNodeDecoder(StreamNodeBuilder builder) {
        this.builder = builder;
    }

    void beginStream() {
        newest.setLeast();
    }

    /** The ID of the stream's last entry so far. */
    StreamId newest() {
        return newest;
    }

    void add(long stream, Slice baseId, Slice listpack) {
        elements.check(baseId.length() == StreamId.BYTES, "its key is not a stream ID");
        ByteBuffer parts = ByteBuffer.wrap(baseId.array(), baseId.offset(), baseId.length());
        base.set(parts.getLong(), parts.getLong());
        elements.check(base.isAfter(newest), "the stream's nodes are out of order");
        elements.open(listpack);
        long live = readCount();
        long deleted = readCount();
        int names = readCount();
        builder.begin(base, listpack.length());
        copyTexts(names);
        elements.check(readInteger() == 0, "its field names have no end mark");
        builder.endNames(names);
        while (elements.hasNext()) {
            if (copyEntry(names)) {
                live--;
            } else {
                deleted--;
            }
        }
        elements.check(live == 0 && deleted == 0, "its counts of stream entries are wrong");
        elements.finish();
        builder.finish(stream);
    }

    void abandon() {
        builder.abandon();
    }

    /** Returns whether the entry is live. */
    private boolean copyEntry(int names) {
        int flags = readCount();
        elements.check(flags <= (StreamNode.DELETED | StreamNode.SHARES_NAMES), "a stream entry has unknown flags");
        id.set(base.millis() + readInteger(), base.sequence() + readInteger());
        boolean isLive = (flags & StreamNode.DELETED) == 0;
        if (isLive) {
            elements.check(id.isAfter(newest) && !id.isBefore(base), "the stream's entries are out of order");
            newest.set(id);
        }
        boolean sharesNames = (flags & StreamNode.SHARES_NAMES) != 0;
        int fields = sharesNames ? names : readCount();
        builder.beginEntry(flags, id, fields);
        copyTexts(sharesNames ? fields : 2L * fields);
        elements.check(readInteger() == StreamNode.elementsInEntry(flags, fields), "a stream entry's size is wrong");
        builder.endEntry(flags, fields);
        return isLive;
    }

    private void copyTexts(long count) {
        for (long i = 0; i < count; i++) {
            builder.addText(elements.next(room));
        }
    }

    private int readCount() {
        long count = readInteger();
        elements.check(count >= 0 && count <= Integer.MAX_VALUE, "a count is out of range");
        return (int) count;
    }

    private long readInteger() {
        try {
            return Longs.parse(elements.next(room));
        } catch (NumberFormatException e) {
            throw elements.damaged("a string stands where a stream has a number");
        }
    }
}
