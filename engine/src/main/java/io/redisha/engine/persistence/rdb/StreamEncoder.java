package io.redisha.engine.persistence.rdb;

import static io.redisha.engine.store.Records.NONE;

import io.redisha.engine.store.Span;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.StreamPendingCursor;
import io.redisha.engine.store.Streams;

/** Writes a stream as {@link Format#STREAM}. */
final class StreamEncoder {
    private final Streams streams;
    private final StreamGroups groups;
    private final RdbOutput output;
    private final StreamId id = new StreamId();
    private final Span view = new Span();

    /** Its own, since a snapshot may write a stream while a command holds the shared one. */
    private final StreamPendingCursor pending;

    StreamEncoder(Streams streams, RdbOutput output) {
        this.streams = streams;
        this.output = output;
        groups = streams.groups();
        pending = groups.newCursor();
    }

    void write(long stream) {
        output.writeLength(streams.nodeCount(stream));
        streams.forEachNode(stream, id, view, (base, listpack) -> {
            output.writeLength(StreamId.BYTES);
            writeFixedId(base);
            output.writeString(listpack);
        });
        output.writeLength(streams.size(stream));
        writeId(streams.lastId(stream, id));
        writeId(streams.firstId(stream, id));
        writeId(streams.maxDeletedId(stream, id));
        output.writeLength(streams.entriesAdded(stream));
        output.writeLength(groups.count(stream));
        groups.forEach(stream, this::writeGroup);
    }

    private void writeGroup(long group) {
        output.writeString(groups.name(group, view));
        writeId(groups.lastDelivered(group, id));
        output.writeLength(groups.entriesRead(group));
        output.writeLength(groups.pendingCount(group));
        for (pending.openAll(group, NONE); pending.next(); ) {
            writeFixedId(pending.id());
            output.writeLittleEndian(groups.deliveredMillis(pending.entry()));
            output.writeLength(groups.deliveries(pending.entry()));
        }
        output.writeLength(groups.consumerCount(group));
        groups.forEachConsumer(group, consumer -> writeConsumer(group, consumer));
    }

    private void writeConsumer(long group, long consumer) {
        output.writeString(groups.consumerName(consumer, view));
        output.writeLittleEndian(groups.seenMillis(consumer));
        output.writeLittleEndian(groups.activeMillis(consumer));
        output.writeLength(groups.ownedCount(consumer));
        for (pending.openAll(group, consumer); pending.next(); ) {
            writeFixedId(pending.id());
        }
    }

    private void writeId(StreamId written) {
        output.writeLength(written.millis());
        output.writeLength(written.sequence());
    }

    private void writeFixedId(StreamId written) {
        output.writeLittleEndian(Long.reverseBytes(written.millis()));
        output.writeLittleEndian(Long.reverseBytes(written.sequence()));
    }
}
