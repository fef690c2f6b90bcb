package io.redisha.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.fuzz.Inputs;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.net.Address;
import io.redisha.engine.persistence.log.Entry;
import io.redisha.engine.persistence.log.LogFiles;
import io.redisha.engine.persistence.log.SegmentWriter;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.quorum.Roster;
import io.redisha.engine.quorum.Term;
import io.redisha.engine.quorum.Voter;
import io.redisha.engine.resp.RespWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a snapshot and a log say of the node's place in its group. A node that starts from them starts again from what
 * it leaves. The input is a script, whose lines start with one of these.
 *
 * <pre>
 * a  a field of the snapshot, and its value      h, v  the text of a history or a voter
 * m  the text of a marker in the stream          s     a new segment, from this offset</pre>
 */
public final class StartupFuzzer implements Target {
    static final Marker MARKER =
            new Marker(9, new Term(1, 2), 0, List.of(new Roster(List.of(new Voter(new Address("a", 1), 2)), 0)));

    @Override
    public List<byte[]> seeds() {
        return Inputs.of("""
                arepl-id %1$s
                arepl-offset 7
                arepl-stream-db 1
                aredisha-generation 1
                aredisha-events KEA
                aredisha-configured-events\s
                aredisha-marker %2$s
                s7
                s7
                h%1$s %1$s 3 2
                v%3$s %4$s :6379
                m%2$s
                """.formatted("1".repeat(40), MARKER, Fields.id(2), MARKER.term()));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        MemoryDisk disk = diskWith(input);
        try (LoneNode node = new LoneNode(disk)) {
            if (node.hasExited()) {
                return false;
            }
        }
        try (LoneNode again = new LoneNode(disk)) {
            assertThat(again.hasExited()).isFalse();
        }
        return true;
    }

    private static MemoryDisk diskWith(byte[] script) throws IOException {
        Map<String, String> aux = new LinkedHashMap<>();
        List<Entry> entries = new ArrayList<>();
        Inputs.forEachStep(script, (kind, text) -> {
            long segments =
                    entries.stream().filter(Entry.Start.class::isInstance).count();
            if (kind == 'a' && text.contains(" ")) {
                aux.put(text.split(" ", 2)[0], text.split(" ", 2)[1]);
            } else if (kind == 's' && text.matches("\\d{1,18}")) {
                entries.add(new Entry.Start(segments + 1, segments > 0, Long.parseLong(text)));
            } else if (segments > 0) {
                entries.add(kind == 'h' ? new Entry.History(text) : kind == 'v' ? new Entry.Voter(text) : ping(text));
            }
        });
        MemoryDisk disk = new MemoryDisk();
        LogFiles files = new LogFiles(disk, LoneNode.LOG_NAME);
        disk.replaceWith(Map.of(entries.isEmpty() ? "dump.rdb" : files.snapshot(1), LoneNode.emptySnapshot(aux)));
        new SegmentWriter(files).write(new ArrayDeque<>(entries));
        return disk;
    }

    private static Entry ping(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(new byte[Entry.Data.ROOM]);
        new RespWriter(bytes::write).strings(List.of("PING", text)).drain();
        return new Entry.Data(bytes.toByteArray(), Entry.Data.ROOM, bytes.size() - Entry.Data.ROOM);
    }
}
