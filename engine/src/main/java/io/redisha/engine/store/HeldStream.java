package io.redisha.engine.store;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A stream: its counters, groups and consumers, set aside at once, with a {@link HeldRun} between them for each index.
 */
final class HeldStream extends HeldValue {
    private final Deque<HeldRun> runs = new ArrayDeque<>();
    private final StreamId id = new StreamId();
    private final Span view = new Span();

    HeldStream(Export export, int database, long record) {
        super(export, database, record);
        aside.encoder().writeStream(record, new Outline());
        endGap();
    }

    @Override
    boolean writeSome(Encoder out, long until) {
        HeldRun run = runs.peek();
        if (run != null && !run.writeSome(out, until)) {
            runs.remove();
        }
        return !runs.isEmpty();
    }

    private void addRun(StreamIndex items, long index, HeldRun.ItemWriter writer) {
        if (StreamIndex.size(index) > 0) {
            endGap();
            runs.add(new HeldRun(this, items, index, writer));
        }
    }

    private void endGap() {
        aside.appendTo(runs.isEmpty() ? ready : runs.getLast().following());
    }

    private final class Outline implements Encoder.StreamRuns {
        private final Streams streams = keyspace.streams();

        @Override
        public void nodes(long stream) {
            addRun(
                    streams.index(),
                    Streams.nodes(stream),
                    (item, out) -> out.writeStreamNode(id.load(item), StreamNode.listpack(Streams.nodeOf(item), view)));
        }

        @Override
        public void pending(long group) {
            addRun(streams.groups().pendingIndex(), StreamGroups.pending(group), (item, out) -> out.writePending(item));
        }

        @Override
        public void owned(long group, long consumer) {
            addRun(
                    streams.groups().ownedIndex(),
                    StreamGroups.owned(consumer),
                    (item, out) -> out.writeOwned(id.load(item)));
        }
    }
}
