package io.redisha.engine.persistence.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.fuzz.Inputs;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The input is a snapshot, up to its checksum. It loads alike as a whole and in pieces. */
public final class SnapshotFuzzer implements Target {
    /** A loader cannot know how much is to come, so it believes in this much of the tables that are announced. */
    private static final long RESERVED_BYTES = 48 * 1024 * 1024;

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = Usability.seeds(keyspace -> Contents.save(keyspace, Map.of()));
        Stream.of(Sample.values()).map(Sample::snapshot).forEach(seeds::add);
        seeds.add(Hex.snapshot(
                "VALKEY080", "f5('a') f4 000000 f8 01 f9 02 fd 01000000 16('k') 01('a')('b')" + "ff".repeat(8)));
        return seeds.stream()
                .map(snapshot -> Arrays.copyOf(snapshot, snapshot.length - Long.BYTES))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        // A checksum of zero stands for none.
        byte[] snapshot = Arrays.copyOf(input, input.length + Long.BYTES);
        Object whole = Contents.withKeyspace(keyspace -> {
            Object contents = load(List.of(snapshot), keyspace);
            Usability.checkProportion(
                    keyspace, input, RESERVED_BYTES + (contents == null ? longestString(snapshot) : 0));
            return contents;
        });
        Object inPieces = Contents.withKeyspace(keyspace -> load(Inputs.pieces(snapshot), keyspace));
        assertThat(inPieces).isEqualTo(whole);
        if (whole != null) {
            Usability.check(keyspace -> load(List.of(snapshot), keyspace));
        }
        return whole != null;
    }

    /** A long string gets its addresses at once. They take memory only as its bytes arrive. */
    private static long longestString(byte[] snapshot) {
        return IntStream.range(0, snapshot.length - Integer.BYTES)
                .filter(at -> snapshot[at] == (byte) Format.LENGTH_32_BITS)
                .map(at -> ByteBuffer.wrap(snapshot).getInt(at + 1))
                .filter(length -> length >= 0 && length <= Records.MAX_STRING_BYTES)
                .max()
                .orElse(0);
    }

    /** Returns the contents, or null if the snapshot is refused or cut off. */
    private static Object load(List<byte[]> pieces, Keyspace keyspace) {
        RdbLoader loader = new RdbLoader(keyspace);
        try {
            pieces.forEach(piece -> loader.feed(piece, 0, piece.length));
        } catch (RdbException e) {
            return null;
        }
        loader.abandon();
        return loader.isComplete() ? Contents.of(keyspace) : null;
    }
}
