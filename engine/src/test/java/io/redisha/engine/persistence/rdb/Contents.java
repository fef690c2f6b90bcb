package io.redisha.engine.persistence.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.store.Export;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Snapshot;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.StreamSamples;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** Turns keyspaces and snapshots into plain values that can be compared. */
public final class Contents {
    static final int DATABASES = 4;

    public record StoredKey(int database, String name, long expiry) {
        static StoredKey of(String name) {
            return new StoredKey(0, name, Records.NO_EXPIRY);
        }
    }

    private Contents() {}

    /** Lends a keyspace, and checks afterwards that flushing it gives all memory back, even after an exception. */
    static <T> T withKeyspace(Function<Keyspace, T> work) {
        try (Keyspace keyspace = new Keyspace(DATABASES, new Random(1))) {
            return withoutLeaks(keyspace, work);
        }
    }

    static <T> T withoutLeaks(Keyspace empty, Function<Keyspace, T> work) {
        long emptyBytes = empty.usedBytes();
        try {
            return work.apply(empty);
        } finally {
            empty.databases().forEach(database -> database.flush());
            empty.reclaimAll();
            assertThat(empty.usedBytes()).as("bytes in use").isEqualTo(emptyBytes);
        }
    }

    public static byte[] save(Keyspace keyspace, Map<String, String> aux) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RdbWriter writer = new RdbWriter(keyspace, bytes::write);
        Export export = writer.begin(aux);
        while (!export.isComplete()) {
            export.advance();
        }
        writer.finish();
        return bytes.toByteArray();
    }

    public static Map<StoredKey, Object> load(byte[] snapshot, IntSupplier pieceSizes) {
        return withKeyspace(keyspace -> {
            RdbLoader loader = new RdbLoader(keyspace);
            int at = 0;
            while (at < snapshot.length) {
                int size = Math.min(pieceSizes.getAsInt(), snapshot.length - at);
                // A piece of its own with a margin, wiped afterwards, as a network buffer would be reused.
                byte[] piece = new byte[size + 2];
                System.arraycopy(snapshot, at, piece, 1, size);
                assertThat(loader.feed(piece, 1, size)).isEqualTo(size);
                Arrays.fill(piece, (byte) 0);
                at += size;
            }
            assertThat(loader.isComplete()).as("complete").isTrue();
            return of(keyspace);
        });
    }

    public static Map<StoredKey, Object> of(Keyspace keyspace) {
        Map<StoredKey, Object> contents = new HashMap<>();
        walk(
                keyspace,
                (database, record) -> contents.put(
                        new StoredKey(database, text(Records.key(record, new Span())), Records.expiry(record)),
                        valueOf(keyspace, record)));
        return contents;
    }

    private static void walk(Keyspace keyspace, Snapshot.Sink sink) {
        Snapshot snapshot = keyspace.beginSnapshot(sink);
        while (!snapshot.isComplete()) {
            snapshot.advance();
        }
    }

    private static Object valueOf(Keyspace keyspace, long record) {
        return switch (Records.type(record)) {
            case STRING -> text(Records.value(record, new Span()));
            case LIST -> {
                List<String> list = new ArrayList<>();
                keyspace.lists().forEach(record, element -> list.add(text(element)));
                yield list;
            }
            case SET -> {
                Set<String> set = new HashSet<>();
                keyspace.sets().forEach(record, member -> set.add(text(member)));
                yield set;
            }
            case SORTED_SET -> {
                Map<String, Double> scores = new HashMap<>();
                keyspace.sortedSets().forEach(record, (member, score) -> scores.put(text(member), score));
                yield scores;
            }
            case STREAM -> StreamSamples.describe(keyspace.streams(), record);
            case HASH -> {
                Map<String, String> hash = new HashMap<>();
                keyspace.hashes().forEach(record, (field, value) -> hash.put(text(field), text(value)));
                yield hash;
            }
        };
    }

    private static String text(Bytes bytes) {
        return new String(bytes.toArray(), ISO_8859_1);
    }
}
