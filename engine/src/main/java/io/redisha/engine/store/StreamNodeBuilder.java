package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/**
 * Rebuilds a node from a snapshot, an element at a time, so that the store never holds bytes framed by someone else.
 * The caller gives the names, then each entry with as many texts as it stated, and the live ones in order.
 */
public final class StreamNodeBuilder {
    private final Streams streams;
    private final StreamNode nodes;
    private long node;

    StreamNodeBuilder(Streams streams, StreamNode nodes) {
        this.streams = streams;
        this.nodes = nodes;
    }

    public void begin(StreamId base, int expectedBytes) {
        node = nodes.create(base, expectedBytes + 4L * StreamElement.MAX_OVERHEAD);
    }

    public void addText(Slice text) {
        node = nodes.reserve(node, (long) text.length() + StreamElement.MAX_OVERHEAD);
        StreamNode.putText(node, text);
    }

    public void endNames(int count) {
        node = nodes.reserve(node, StreamElement.MAX_OVERHEAD);
        StreamNode.endNames(node, count);
    }

    public void beginEntry(int flags, StreamId id, int fieldCount) {
        node = nodes.reserve(node, 4 * StreamElement.MAX_OVERHEAD);
        StreamNode.beginEntry(node, flags, id, fieldCount);
    }

    public void endEntry(int flags, int fieldCount) {
        node = nodes.reserve(node, StreamElement.MAX_OVERHEAD);
        StreamNode.putInteger(node, StreamNode.elementsInEntry(flags, fieldCount));
    }

    /** Adds the node to the end of a stream, unless it has no live entry. */
    public void finish(long record) {
        if (StreamNode.liveCount(node) > 0) {
            StreamNode.skipDeleted(node);
            streams.addNode(record, nodes.trim(node));
            node = 0;
        }
        abandon();
    }

    public void abandon() {
        if (node != 0) {
            nodes.free(node);
            node = 0;
        }
    }
}
