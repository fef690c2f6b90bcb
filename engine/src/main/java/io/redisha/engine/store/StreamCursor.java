package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Scratch;

/** Reads a range of a stream's entries, in either direction. It is valid until they change. */
public final class StreamCursor {
    private final StreamIndex index;
    private final StreamId low = new StreamId();
    private final StreamId high = new StreamId();
    private final StreamId id = new StreamId();
    private final Span view = new Span();
    private final Scratch digits = new Scratch();

    private long nodes;
    private boolean reverse;
    private long position;

    /** 0 once the range is used up. */
    private long node;

    /** The boundary between the entries of the node that have been passed and those to come. */
    private long edge;

    private long entry;
    private int fieldCount;

    /** The next of the node's shared names, or 0 if the entry has its own. */
    private long sharedName;

    private long element;

    StreamCursor(StreamIndex index) {
        this.index = index;
    }

    /** Both ends are included. */
    public StreamCursor open(long record, StreamId least, StreamId greatest, boolean reverse) {
        low.set(least);
        high.set(greatest);
        return seek(record, reverse);
    }

    public StreamCursor openAll(long record, boolean reverse) {
        low.setLeast();
        high.setGreatest();
        return seek(record, reverse);
    }

    public StreamCursor openAfter(long record, StreamId excluded) {
        high.setGreatest();
        if (!low.set(excluded).increment() || excluded.compareToStored(Streams.lastId(record)) >= 0) {
            node = 0;
            return this;
        }
        return seek(record, false);
    }

    /** Moves to one entry, if it exists. */
    public boolean find(long record, StreamId wanted) {
        return open(record, wanted, wanted, false).next();
    }

    public boolean next() {
        while (node != 0) {
            if (step()) {
                beginContent();
                return true;
            }
        }
        return false;
    }

    /** How many entries are still to come, up to a limit. The current entry cannot be read afterwards. */
    public long remaining(long limit) {
        long startPosition = position;
        long startNode = node;
        long startEdge = edge;
        long count = 0;
        while (node != 0 && count < limit) {
            if (isBeforeWholeNodeInRange()) {
                count += StreamNode.liveCount(node);
                leaveNode();
            } else if (step() && ++count == 1) {
                // What lay before the range need not be passed over again.
                startPosition = position;
                startNode = node;
                startEdge = reverse ? StreamNode.skipContent(node, entry, element) : entry;
            }
        }
        position = startPosition;
        node = startNode;
        edge = startEdge;
        return Math.min(count, limit);
    }

    /** The cursor's own holder, which the next move overwrites. */
    public StreamId id() {
        return id;
    }

    public int fieldCount() {
        return fieldCount;
    }

    /** Calls alternate with {@link #nextValue}, and each reuses the view. */
    public Bytes nextName() {
        if (sharedName == 0) {
            return nextValue();
        }
        Bytes name = text(sharedName);
        sharedName = StreamElement.next(sharedName);
        return name;
    }

    public Bytes nextValue() {
        Bytes value = text(element);
        element = StreamElement.next(element);
        return value;
    }

    long position() {
        return position;
    }

    long entry() {
        return entry;
    }

    private StreamCursor seek(long record, boolean reverse) {
        this.reverse = reverse;
        nodes = Streams.nodes(record);
        StreamId from = reverse ? high : low;
        long after = index.ceiling(nodes, from);
        long floor = index.holds(nodes, after, from) ? after : StreamIndex.previous(nodes, after);
        enter(floor == StreamIndex.END && !reverse ? after : floor);
        if (!reverse && floor != StreamIndex.END && isNearerToEnd()) {
            rewindFromEnd();
        }
        return this;
    }

    private boolean isBeforeWholeNodeInRange() {
        return edge == (reverse ? StreamNode.end(node) : StreamNode.start(node))
                && low.compareToStored(StreamNode.baseId(node)) <= 0
                && high.compareToStored(StreamNode.lastId(node)) >= 0;
    }

    private boolean isNearerToEnd() {
        id.load(StreamNode.baseId(node));
        long millisBehind = low.millis() - id.millis();
        long sequenceBehind = low.sequence() - id.sequence();
        id.load(StreamNode.lastId(node));
        long millisAhead = id.millis() - low.millis();
        return millisAhead == millisBehind
                ? id.sequence() - low.sequence() < sequenceBehind
                : millisAhead < millisBehind;
    }

    /** Readers that keep up ask for the newest entries, which are found soonest from behind. */
    private void rewindFromEnd() {
        for (edge = StreamNode.end(node); edge > StreamNode.start(node); edge = entry) {
            entry = StreamNode.previousEntry(edge);
            StreamNode.readId(node, entry, id);
            if (isLive() && id.isBefore(low)) {
                return;
            }
        }
    }

    /** Passes one entry or one end of a node. Returns whether it was a live entry in the range. */
    private boolean step() {
        if (edge == (reverse ? StreamNode.start(node) : StreamNode.end(node))) {
            leaveNode();
            return false;
        }
        entry = reverse ? StreamNode.previousEntry(edge) : edge;
        element = StreamNode.readId(node, entry, id);
        edge = reverse ? entry : StreamNode.skipContent(node, entry, element);
        if (!isLive()) {
            return false;
        }
        boolean tooLow = id.isBefore(low);
        boolean tooHigh = id.isAfter(high);
        if (reverse ? tooLow : tooHigh) {
            node = 0;
        }
        return !tooLow && !tooHigh;
    }

    private boolean isLive() {
        return (StreamNode.flags(entry) & StreamNode.DELETED) == 0;
    }

    private void beginContent() {
        if ((StreamNode.flags(entry) & StreamNode.SHARES_NAMES) != 0) {
            fieldCount = StreamNode.nameCount(node);
            sharedName = StreamNode.names(node);
        } else {
            fieldCount = (int) StreamElement.integer(element);
            sharedName = 0;
            element = StreamElement.next(element);
        }
    }

    private void leaveNode() {
        enter(reverse ? StreamIndex.previous(nodes, position) : StreamIndex.next(nodes, position));
    }

    private void enter(long target) {
        position = target;
        if (target == StreamIndex.END) {
            node = 0;
        } else {
            node = Streams.nodeOf(index.item(nodes, target));
            edge = reverse ? StreamNode.end(node) : StreamNode.start(node);
        }
    }

    private Bytes text(long at) {
        return StreamElement.isString(at) ? StreamElement.string(at, view) : digits.decimal(StreamElement.integer(at));
    }
}
