package io.redisha.engine.persistence.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.fuzz.Target;
import io.redisha.engine.simulation.MemoryDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The input is a segment. Its frames are given good checksums, except those whose payload's sum is all ones. */
public final class SegmentFuzzer implements Target {
    private static final int PAYLOAD_SUM_AT = 12;

    @Override
    public List<byte[]> seeds() throws IOException {
        MemoryDisk disk = new MemoryDisk();
        LogFiles files = new LogFiles(disk, "log");
        SegmentWriter writer = new SegmentWriter(files);
        writer.write(new ArrayDeque<>(List.of(
                new Entry.Start(1, false, 7),
                new Entry.History("history"),
                new Entry.Data(new byte[Entry.Data.ROOM + 5], Entry.Data.ROOM, 5))));
        byte[] unsynced = disk.contents().get(files.segment(1));
        writer.sync();
        writer.write(new ArrayDeque<>(List.of(new Entry.Voter("voter"))));
        return List.of(unsynced, disk.contents().get(files.segment(1)));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        byte[] segment = sealed(input);
        long goodBytes;
        List<Long> positions = new ArrayList<>();
        try (SegmentReader reader = read(segment, positions)) {
            goodBytes = reader.position();
            // A start writes the rest of the good bytes again, from this position on.
            assertThat(reader.syncedBytes()).isBetween(0L, goodBytes);
        } catch (IOException e) {
            assertThat(e).hasMessageStartingWith("log.1.log: at byte ");
            return false;
        }
        List<Long> afterCutting = new ArrayList<>();
        try (SegmentReader reader = read(Arrays.copyOf(segment, (int) goodBytes), afterCutting)) {
            assertThat(reader.isTorn()).isFalse();
        }
        assertThat(afterCutting).isEqualTo(positions);
        return true;
    }

    private static SegmentReader read(byte[] segment, List<Long> positions) throws IOException {
        MemoryDisk disk = new MemoryDisk();
        LogFiles files = new LogFiles(disk, "log");
        disk.replaceWith(Map.of(files.segment(1), segment));
        SegmentReader reader = new SegmentReader(files, 1);
        for (List<SegmentReader.Placed> next = reader.next(); !next.isEmpty(); next = reader.next()) {
            next.forEach(placed -> positions.add(placed.position()));
        }
        return reader;
    }

    private static byte[] sealed(byte[] input) {
        byte[] bytes = input.clone();
        int at = Frame.FIRST_LINE.length();
        while (at + Frame.HEADER_BYTES <= bytes.length && bytes[at] != 0) {
            int length = Frame.length(bytes, at);
            if (at + Frame.HEADER_BYTES + length <= bytes.length
                    && ByteBuffer.wrap(bytes).getInt(at + PAYLOAD_SUM_AT) != -1) {
                Frame.seal(bytes, at, bytes[at], length, at, Frame.syncedBytes(bytes, at));
            }
            at += Frame.HEADER_BYTES + length;
        }
        return bytes;
    }
}
