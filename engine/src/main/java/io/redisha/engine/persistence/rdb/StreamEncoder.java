package io.redisha.engine.persistence.rdb;

import static io.redisha.engine.store.Records.NONE;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.store.Encoder.StreamRuns;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.StreamPendingCursor;
import io.redisha.engine.store.Streams;

/** Writes a stream as {@link Format#STREAM}. */
final class StreamEncoder implements StreamRuns {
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

    /** Writes what follows the count of nodes. The runs may be this encoder, which writes them at once. */
    void write(long stream, StreamRuns runs) {
        runs.nodes(stream);
        output.writeLength(streams.size(stream));
        writeId(streams.lastId(stream, id));
        writeId(streams.firstId(stream, id));
        writeId(streams.maxDeletedId(stream, id));
        output.writeLength(streams.entriesAdded(stream));
        output.writeLength(groups.count(stream));
        groups.forEach(stream, group -> writeGroup(group, runs));
    }

    @Override
    public void nodes(long stream) {
        streams.forEachNode(stream, id, view, this::writeNode);
    }

    @Override
    public void pending(long group) {
        for (pending.openAll(group, NONE); pending.next(); ) {
            writePending(pending.entry());
        }
    }

    @Override
    public void owned(long group, long consumer) {
        for (pending.openAll(group, consumer); pending.next(); ) {
            writeFixedId(pending.id());
        }
    }

    void writeNode(StreamId base, Bytes listpack) {
        output.writeLength(StreamId.BYTES);
        writeFixedId(base);
        output.writeString(listpack);
    }

    void writePending(long entry) {
        writeFixedId(groups.pendingId(entry, id));
        output.writeLittleEndian(groups.deliveredMillis(entry));
        output.writeLength(groups.deliveries(entry));
    }

    private void writeGroup(long group, StreamRuns runs) {
        output.writeString(groups.name(group, view));
        writeId(groups.lastDelivered(group, id));
        output.writeLength(groups.entriesRead(group));
        output.writeLength(groups.pendingCount(group));
        runs.pending(group);
        output.writeLength(groups.consumerCount(group));
        groups.forEachConsumer(group, consumer -> {
            output.writeString(groups.consumerName(consumer, view));
            output.writeLittleEndian(groups.seenMillis(consumer));
            output.writeLittleEndian(groups.activeMillis(consumer));
            output.writeLength(groups.ownedCount(consumer));
            runs.owned(group, consumer);
        });
    }

    private void writeId(StreamId written) {
        output.writeLength(written.millis());
        output.writeLength(written.sequence());
    }

    void writeFixedId(StreamId written) {
        output.writeLittleEndian(Long.reverseBytes(written.millis()));
        output.writeLittleEndian(Long.reverseBytes(written.sequence()));
    }
}
