package io.redisha.engine.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;

/** Puts plain values into streams, and turns streams into plain values. */
public final class StreamSamples {
    private StreamSamples() {}

    public record Fields(List<Slice> texts) implements StreamFields {
        @Override
        public int count() {
            return texts.size() / 2;
        }

        @Override
        public Slice name(int index) {
            return texts.get(2 * index);
        }

        @Override
        public Slice value(int index) {
            return texts.get(2 * index + 1);
        }
    }

    /** A line for the counters, and for each entry, group, pending entry and consumer. */
    public static List<String> describe(Streams streams, long stream) {
        StreamId id = new StreamId();
        List<String> lines = new ArrayList<>();
        lines.add("last " + streams.lastId(stream, id) + " deleted " + streams.maxDeletedId(stream, id) + " added "
                + streams.entriesAdded(stream));
        lines.addAll(entries(streams.cursor().openAll(stream, false)));
        StreamGroups groups = streams.groups();
        groups.forEach(stream, group -> {
            lines.add("group " + text(groups.name(group, new Span())) + " at " + groups.lastDelivered(group, id)
                    + " read " + groups.entriesRead(group));
            lines.addAll(pending(groups, groups.cursor().openAll(group, Records.NONE)));
            groups.forEachConsumer(
                    group,
                    consumer -> lines.add("consumer " + text(groups.consumerName(consumer, new Span())) + " seen "
                            + groups.seenMillis(consumer) + " active " + groups.activeMillis(consumer) + " owns "
                            + groups.ownedCount(consumer)));
        });
        return lines;
    }

    static List<String> entries(StreamCursor cursor) {
        List<String> lines = new ArrayList<>();
        while (cursor.next()) {
            List<String> texts = new ArrayList<>();
            for (int i = 0; i < cursor.fieldCount(); i++) {
                texts.add(text(cursor.nextName()));
                texts.add(text(cursor.nextValue()));
            }
            lines.add(cursor.id() + " " + texts);
        }
        return lines;
    }

    static List<String> pending(StreamGroups groups, StreamPendingCursor cursor) {
        List<String> lines = new ArrayList<>();
        while (cursor.next()) {
            long entry = cursor.entry();
            lines.add(cursor.id() + " to " + text(groups.consumerName(groups.owner(entry), new Span())) + " at "
                    + groups.deliveredMillis(entry) + " times " + groups.deliveries(entry));
        }
        return lines;
    }

    private static String text(Bytes bytes) {
        return new String(bytes.toArray(), ISO_8859_1);
    }
}
