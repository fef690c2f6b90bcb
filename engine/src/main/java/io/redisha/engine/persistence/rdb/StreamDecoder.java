package io.redisha.engine.persistence.rdb;

import static io.redisha.engine.store.Records.NONE;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.Streams;

/**
 * Fills a stream in steps: a node, a pending entry, or what stands between lists of those. Each step reads all that it
 * needs before it changes anything, so one that runs out of input can be repeated.
 */
final class StreamDecoder {
    /** Which list is being read. */
    private enum Part {
        NODES,
        GROUPS,
        PENDING,
        CONSUMERS,
        OWNED,
        DONE
    }

    private final Streams streams;
    private final StreamGroups groups;
    private final RdbInput input;
    private final StreamNodeDecoder nodes;
    private final StringRoom first = new StringRoom();
    private final StringRoom second = new StringRoom();
    private final StreamId id = new StreamId();
    private final StreamId maxDeleted = new StreamId();

    private Part part = Part.DONE;
    private Encoding encoding = Encoding.STREAM;
    private long stream;
    private long group;
    private long consumer;
    private long groupsLeft;
    private long consumersLeft;
    private long itemsLeft;
    private long unowned;

    StreamDecoder(Streams streams, RdbInput input) {
        this.streams = streams;
        this.input = input;
        groups = streams.groups();
        nodes = new StreamNodeDecoder(streams.newNodeBuilder());
    }

    void begin(Encoding encoding, long stream, long nodeCount) {
        this.encoding = encoding;
        this.stream = stream;
        nodes.beginStream();
        itemsLeft = nodeCount;
        part = Part.NODES;
    }

    boolean isDone() {
        return part == Part.DONE;
    }

    void abandon() {
        nodes.abandon();
        part = Part.DONE;
    }

    void step() {
        part = switch (part) {
            case NODES -> itemsLeft > 0 ? readNode() : readCounters();
            case GROUPS -> groupsLeft > 0 ? readGroup() : endStream();
            case PENDING -> itemsLeft > 0 ? readPending() : beginConsumers();
            case CONSUMERS -> consumersLeft > 0 ? readConsumer() : endGroup();
            case OWNED -> itemsLeft > 0 ? readOwned() : Part.CONSUMERS;
            case DONE -> throw new IllegalStateException("the stream is complete");
        };
    }

    private Part readNode() {
        nodes.add(stream, input.readString(first), input.readString(second));
        itemsLeft--;
        return Part.NODES;
    }

    private Part readCounters() {
        long length = input.readLength();
        readId(id);
        long added = length;
        maxDeleted.setLeast();
        if (isAtLeast(Encoding.STREAM_WITH_COUNTERS)) {
            // The first ID, which the entries give.
            input.readNumber();
            input.readNumber();
            readId(maxDeleted);
            added = input.readNumber();
        }
        groupsLeft = input.readLength();
        require(length == streams.size(stream), "its length is not the number of its entries");
        require(!id.isBefore(nodes.newest()), "its last ID is before its last entry");
        streams.setLastId(stream, id);
        streams.setMaxDeletedId(stream, maxDeleted);
        streams.setEntriesAdded(stream, added);
        return Part.GROUPS;
    }

    private Part readGroup() {
        Slice name = input.readString(first);
        readId(id);
        long read = isAtLeast(Encoding.STREAM_WITH_COUNTERS)
                ? input.readNumber()
                : streams.progress().countUpTo(stream, id);
        itemsLeft = input.readLength();
        group = groups.create(stream, name, id, read);
        require(group != NONE, "a group appears twice");
        unowned = 0;
        groupsLeft--;
        return Part.PENDING;
    }

    private Part readPending() {
        readFixedId();
        long millis = input.readSigned(Long.BYTES);
        long deliveries = input.readNumber();
        groups.setDelivery(group, groups.findOrAddPending(group, id), millis, deliveries);
        require(groups.pendingCount(group) == ++unowned, "a pending entry appears twice");
        itemsLeft--;
        return Part.PENDING;
    }

    private Part beginConsumers() {
        consumersLeft = input.readLength();
        return Part.CONSUMERS;
    }

    private Part readConsumer() {
        Slice name = input.readString(first);
        long seen = input.readSigned(Long.BYTES);
        long active = isAtLeast(Encoding.STREAM_WITH_ACTIVE_TIMES) ? input.readSigned(Long.BYTES) : seen;
        itemsLeft = input.readLength();
        consumer = groups.createConsumer(group, name, seen);
        require(consumer != NONE, "a consumer appears twice");
        groups.setActiveMillis(consumer, active);
        consumersLeft--;
        return Part.OWNED;
    }

    private Part readOwned() {
        readFixedId();
        long entry = groups.findPending(group, id);
        require(entry != NONE, "a consumer has an entry that is not pending");
        require(groups.owner(entry) == NONE, "a pending entry has two owners");
        groups.setOwner(entry, consumer);
        unowned--;
        itemsLeft--;
        return Part.OWNED;
    }

    private Part endGroup() {
        if (isAtLeast(Encoding.STREAM_WITH_RELEASED_ENTRIES) && input.readLength() > 0) {
            throw Refusal.unsupported("a stream entry released by XNACK");
        }
        require(unowned == 0, "a pending entry has no consumer");
        return Part.GROUPS;
    }

    /** Of Redis 8's idempotent adding, the two settings and the two statistics mean nothing without a producer. */
    private Part endStream() {
        if (isAtLeast(Encoding.STREAM_WITH_PRODUCERS)) {
            input.readNumber();
            input.readNumber();
            if (input.readLength() > 0) {
                throw Refusal.unsupported("a stream with idempotent producers");
            }
            input.readNumber();
            input.readNumber();
        }
        return Part.DONE;
    }

    private boolean isAtLeast(Encoding form) {
        return encoding.compareTo(form) >= 0;
    }

    private void readId(StreamId holder) {
        holder.set(input.readNumber(), input.readNumber());
    }

    private void readFixedId() {
        id.set(input.readBigEndian(Long.BYTES), input.readBigEndian(Long.BYTES));
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Refusal("damaged stream: " + otherwise);
        }
    }
}
