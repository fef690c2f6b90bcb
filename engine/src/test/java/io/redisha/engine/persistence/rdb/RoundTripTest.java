package io.redisha.engine.persistence.rdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.persistence.rdb.Contents.StoredKey;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Export;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.StreamSamples;
import io.redisha.engine.store.Streams;
import io.redisha.engine.store.Usage;
import io.redisha.engine.store.ValueType;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RoundTripTest {
    private static final int[] EDGE_LENGTHS = {0, 63, 64, 1023, 1024, 16_383, 16_384, 200_000};

    private record Saved(Slice file, Map<StoredKey, Object> contents) {
        byte[] bytes() {
            return file.toArray();
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void loadsWhatWasWrittenFromPiecesOfAnySize(long seed) {
        Random random = new Random(seed);
        Saved saved = save(random, 8, true);

        assertThat(Contents.load(saved.bytes(), () -> 1 + random.nextInt(1 << random.nextInt(17))))
                .isEqualTo(saved.contents());
    }

    @Test
    void leavesTheBytesThatFollowTheSnapshot() {
        byte[] snapshot = save(new Random(1), 2, false).bytes();
        byte[] stream = Arrays.copyOf(snapshot, snapshot.length + 40);
        for (int split = 0; split < snapshot.length; split++) {
            int head = split;
            int taken = Contents.withKeyspace(keyspace -> {
                RdbLoader loader = new RdbLoader(keyspace);
                return loader.feed(stream, 0, head) + loader.feed(stream, head, stream.length - head);
            });
            assertThat(taken).isEqualTo(snapshot.length);
        }
    }

    @Test
    void aSnapshotCutAtAnyByteIsIncompleteAndLeaksNothing() {
        byte[] snapshot = save(new Random(2), 3, false).bytes();
        for (int length = 0; length < snapshot.length; length++) {
            assertThat(RdbLoaderTest.isComplete(Arrays.copyOf(snapshot, length)))
                    .isFalse();
        }
    }

    @Test
    void aSnapshotWithAnyByteChangedNeverLoads() {
        Random random = new Random(3);
        byte[] snapshot = save(random, 3, false).bytes();
        for (int at = 0; at < snapshot.length; at++) {
            byte[] damaged = snapshot.clone();
            damaged[at] ^= (byte) random.nextInt(1, 256);
            assertThat(RdbLoaderTest.outcome(damaged)).as("byte %d", at).isNotEqualTo("complete");
        }
    }

    @Test
    void namesTheOffsetOfAWrongChecksum() {
        byte[] snapshot = save(new Random(4), 1, false).bytes();
        snapshot[snapshot.length - 1]++;

        assertThatThrownBy(() -> Contents.load(snapshot, () -> 7))
                .isInstanceOf(RdbException.class)
                .hasMessageStartingWith("at byte %d of the snapshot: the checksum is", snapshot.length - Long.BYTES);
    }

    @Test
    void carriesAuxiliaryFields() {
        byte[] snapshot = save(new Random(5), 0, false).bytes();

        Map<String, String> aux = Contents.withKeyspace(keyspace -> {
            RdbLoader loader = new RdbLoader(keyspace);
            loader.feed(snapshot, 0, snapshot.length);
            return loader.aux();
        });

        assertThat(aux).isEqualTo(Map.of("redis-ver", "7.2.4", "redis-bits", "64", "repl-offset", "42"));
    }

    @Test
    void aLoadReplacesTheFunctionLibrariesWithThoseOfTheSnapshotsInstant() {
        byte[] snapshot = write(keyspace -> keyspace.libraries().replaceAll(List.of(Slice.of("one"), Slice.of("two"))));

        List<Slice> loaded = Contents.withKeyspace(keyspace -> {
            keyspace.libraries().replaceAll(List.of(Slice.of("old")));
            new RdbLoader(keyspace).feed(snapshot, 0, snapshot.length);
            return keyspace.libraries().all();
        });

        assertThat(loaded).containsExactly(Slice.of("one"), Slice.of("two"));
    }

    @ParameterizedTest
    @CsvSource({"RECENCY, 90000, 5", "FREQUENCY, 0, 77"})
    void carriesWhatTheEvictionPolicyGoesBy(Usage.Measure measure, long idleMillis, int frequency) {
        List<Slice> keys = List.of(Slice.of("string"), Slice.of("stream"));
        byte[] snapshot = write(keyspace -> {
            keyspace.usage().configure(measure, 10, Duration.ZERO);
            Database database = keyspace.database(0);
            database.putString(keys.get(0), Slice.of("value"), Records.NO_EXPIRY);
            database.putCollection(keys.get(1), ValueType.STREAM, Records.NO_EXPIRY);
            for (Slice key : keys) {
                keyspace.usage().setIdleMillis(database.peekQuietly(key), idleMillis);
                keyspace.usage().setFrequency(database.peekQuietly(key), frequency);
            }
        });

        List<String> loaded = Contents.withKeyspace(keyspace -> {
            Usage usage = keyspace.usage();
            usage.configure(measure, 10, Duration.ZERO);
            new RdbLoader(keyspace).feed(snapshot, 0, snapshot.length);
            return keys.stream()
                    .map(keyspace.database(0)::peekQuietly)
                    .map(record -> usage.idleMillis(record) + " " + usage.frequency(record))
                    .toList();
        });

        assertThat(loaded).containsOnly(idleMillis + " " + frequency);
    }

    @Test
    void loadsALongStringWithoutGatheringItOnTheHeap() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int valueBytes = 32 << 20;
        byte[] snapshot = write(keyspace ->
                keyspace.database(0).putString(Slice.of("k"), Slice.of(new byte[valueBytes]), Records.NO_EXPIRY));

        long allocated = Contents.withKeyspace(keyspace -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            RdbLoader loader = new RdbLoader(keyspace);
            for (int at = 0; !loader.isComplete(); ) {
                at += loader.feed(snapshot, at, Math.min(100_000, snapshot.length - at));
            }
            return threads.getCurrentThreadAllocatedBytes() - before;
        });

        assertThat(allocated).isLessThan(valueBytes / 8);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLoadedCollectionHasTheFormThatCommandsGaveIt(long seed) {
        Random random = new Random(seed);
        Map<String, String> forms = new HashMap<>();
        byte[] snapshot = write(keyspace -> {
            for (ValueType type : List.of(ValueType.LIST, ValueType.SET, ValueType.SORTED_SET, ValueType.HASH)) {
                long record = keyspace.database(0).putCollection(Slice.of(type.name()), type, Records.NO_EXPIRY);
                String prefix = List.of("", "a", "a".repeat(62)).get(random.nextInt(3));
                for (int i = List.of(1, 128, 129, 512, 513, 3200).get(random.nextInt(6)); i > 0; i--) {
                    add(keyspace, record, Slice.of(prefix + i), () -> Slice.of("v"), random);
                }
                forms.put(type.name(), keyspace.encodingOf(record) + " of " + keyspace.sizeOf(record));
            }
        });

        Contents.withKeyspace(keyspace -> {
            new RdbLoader(keyspace).feed(snapshot, 0, snapshot.length);
            forms.forEach((key, form) -> {
                long record = keyspace.database(0).find(Slice.of(key));
                assertThat(keyspace.encodingOf(record) + " of " + keyspace.sizeOf(record))
                        .isEqualTo(form);
            });
            return keyspace;
        });
    }

    @Test
    void writesALargeValueWithoutCopyingItToTheHeap() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int valueBytes = 32 << 20;

        long allocated = Contents.withKeyspace(keyspace -> {
            keyspace.database(0).putString(Slice.of("k"), Slice.of(new byte[valueBytes]), Records.NO_EXPIRY);
            long before = threads.getCurrentThreadAllocatedBytes();
            write(keyspace, (bytes, offset, length) -> {}, () -> {});
            return threads.getCurrentThreadAllocatedBytes() - before;
        });

        assertThat(allocated).isLessThan(valueBytes / 8);
    }

    private static byte[] write(Consumer<Keyspace> filling) {
        return Contents.withKeyspace(keyspace -> {
            filling.accept(keyspace);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            write(keyspace, out::write, () -> keyspace.libraries().replaceAll(List.of()));
            return out.toByteArray();
        });
    }

    private static void write(Keyspace keyspace, Export.Outlet out, Runnable afterBeginning) {
        RdbWriter writer = new RdbWriter(keyspace, out);
        Export export = writer.begin(Map.of("repl-offset", "42"));
        afterBeginning.run();
        while (!export.isComplete()) {
            export.advance();
        }
        writer.finish();
    }

    private static Saved save(Random random, int keysOfEachType, boolean large) {
        return Contents.withKeyspace(keyspace -> {
            for (int i = 0; i < keysOfEachType; i++) {
                for (ValueType type : ValueType.values()) {
                    putKey(keyspace, type, random, large);
                }
            }
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            write(keyspace, out::write, () -> {});
            return new Saved(Slice.of(out.toByteArray()), Contents.of(keyspace));
        });
    }

    private static void putKey(Keyspace keyspace, ValueType type, Random random, boolean large) {
        Database database = keyspace.database(random.nextInt(Contents.DATABASES));
        Slice key = string(random, large);
        long expiry = random.nextBoolean() ? Records.NO_EXPIRY : random.nextLong(1L << 42);
        if (type == ValueType.STRING) {
            database.putString(key, string(random, large), expiry);
            return;
        }
        long record = database.putCollection(key, type, expiry);
        for (int left = random.nextInt(large && random.nextInt(4) == 0 ? 700 : 4); left >= 0; left--) {
            boolean edge = large && left < 3;
            add(keyspace, record, string(random, edge), () -> string(random, edge), random);
        }
    }

    private static void add(Keyspace keyspace, long record, Slice element, Supplier<Slice> value, Random random) {
        switch (Records.type(record)) {
            case LIST -> keyspace.lists().addLast(record, element);
            case SET -> keyspace.sets().add(record, element);
            case SORTED_SET -> keyspace.sortedSets().put(record, element, score(random));
            case STREAM -> addEntry(keyspace.streams(), record, element, random);
            default -> keyspace.hashes().put(record, element, value.get());
        }
    }

    private static void addEntry(Streams streams, long stream, Slice value, Random random) {
        StreamId id = streams.lastId(stream, new StreamId());
        id.set(id.millis() + random.nextLong(1, 1L << random.nextInt(1, 54)), random.nextLong());
        Slice name = random.nextBoolean() ? Slice.of("name") : string(random, false);
        streams.append(stream, id, new StreamSamples.Fields(List.of(name, value)), 20, 4096);
        if (random.nextInt(3) == 0) {
            streams.delete(stream, id);
        }
        if (random.nextInt(3) == 0) {
            StreamGroups groups = streams.groups();
            Slice groupName = Slice.of("g" + random.nextInt(2));
            Slice consumerName = Slice.of("c" + random.nextInt(3));
            groups.create(stream, groupName, id, random.nextInt(-1, 2));
            long group = groups.find(stream, groupName);
            groups.createConsumer(group, consumerName, random.nextLong());
            long entry = groups.findOrAddPending(group, id);
            groups.setOwner(entry, groups.findConsumer(group, consumerName));
            groups.setDelivery(group, entry, random.nextLong(), random.nextLong());
        }
    }

    private static double score(Random random) {
        return random.nextInt(10) == 0 ? Double.POSITIVE_INFINITY : random.nextGaussian();
    }

    private static Slice string(Random random, boolean large) {
        if (random.nextInt(4) == 0) {
            return Slice.of(Long.toString(random.nextLong() >> random.nextInt(Long.SIZE)));
        }
        boolean edge = large && random.nextInt(4) == 0;
        byte[] bytes = new byte[edge ? EDGE_LENGTHS[random.nextInt(EDGE_LENGTHS.length)] : random.nextInt(12)];
        random.nextBytes(bytes);
        return Slice.of(bytes);
    }
}
