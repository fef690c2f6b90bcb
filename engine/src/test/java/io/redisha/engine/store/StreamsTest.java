package io.redisha.engine.store;

import static io.redisha.engine.store.Records.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.StreamSamples.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamsTest {
    private static final Fields SMALL = new Fields(List.of(Slice.of("name"), Slice.of("value")));
    private static final List<Integer> EDGE_LENGTHS = List.of(0, 63, 64, 125, 126, 4095, 4096, 16_377, 16_378);

    @AutoClose
    private final CollectionFixture fixture = new CollectionFixture(ValueType.STREAM);

    private final Streams streams = fixture.keyspace.streams();
    private final StreamGroups groups = streams.groups();
    private final long stream = fixture.create();
    private final long recordBytes = fixture.usedBytes() - streams.bytes(stream, 0);

    @ParameterizedTest
    @CsvSource({"1, 1, 0", "2, 5, 4096", "3, 100, 4096", "4, 0, 300"})
    void entriesFollowAModel(long seed, long nodeEntries, long nodeBytes) {
        Random random = new Random(seed);
        NavigableMap<Long, String> model = new TreeMap<>();
        long last = 0;
        for (int step = 0; step < 2500; step++) {
            long some = random.nextLong(model.isEmpty() ? 0 : model.firstKey() - 1, last + 2);
            int choice = random.nextInt(200);
            if (choice < 140) {
                last += random.nextInt(1, 4);
                List<String> texts = texts(random);
                streams.append(
                        stream,
                        id(last),
                        new Fields(texts.stream().map(Slice::of).toList()),
                        nodeEntries,
                        nodeBytes);
                model.put(last, id(last) + " " + texts);
            } else if (choice < 180) {
                assertThat(streams.delete(stream, id(some))).isEqualTo(model.remove(some) != null);
            } else if (choice < 198) {
                assertRange(model, some, some + random.nextInt(150), random);
            } else if (choice == 198) {
                long kept = Math.min(some, model.isEmpty() ? 0 : model.firstKey() + 100);
                streams.trimBefore(stream, id(kept));
                model.headMap(kept).clear();
            } else {
                int length = Math.max(0, model.size() - random.nextInt(50));
                streams.trimToLength(stream, length);
                while (model.size() > length) {
                    model.pollFirstEntry();
                }
            }
            assertThat(streams.size(stream)).isEqualTo(model.size());
            assertThat(streams.firstId(stream, new StreamId()))
                    .hasToString(id(model.isEmpty() ? 0 : model.firstKey()).toString());
        }
        assertRange(model, 0, last, random);
        assertCountedAndCopied();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void pendingEntriesFollowAModel(long seed) {
        Random random = new Random(seed);
        long group = groups.create(stream, Slice.of("group"), id(0), 0);
        NavigableMap<Long, String> model = new TreeMap<>();
        for (int step = 0; step < 12_000; step++) {
            // The list grows for a while and then shrinks, so that leaves split and go.
            boolean adds = random.nextInt(10) < (step / 3000 % 2 == 0 ? 8 : 1);
            long number = random.nextBoolean() ? random.nextLong(1500) : step / 4;
            String name = "c" + random.nextInt(5);
            groups.createConsumer(group, Slice.of(name), 0);
            long consumer = groups.findConsumer(group, Slice.of(name));
            if (adds) {
                long entry = groups.findOrAddPending(group, id(number));
                groups.setOwner(entry, consumer);
                groups.setDelivery(group, entry, step, number);
                model.put(number, id(number) + " to " + name + " at " + step + " times " + number);
            } else if (random.nextInt(1000) == 0) {
                groups.removeConsumer(group, Slice.of(name));
                model.values().removeIf(line -> line.contains(name));
                continue;
            } else {
                assertThat(groups.acknowledge(group, id(number))).isEqualTo(model.remove(number) != null);
            }
            assertThat(groups.pendingCount(group)).isEqualTo(model.size());
            if (step % 300 == 0) {
                assertThat(StreamSamples.pending(groups, groups.cursor().openAll(group, NONE)))
                        .isEqualTo(List.copyOf(model.values()));
                assertThat(StreamSamples.pending(groups, groups.cursor().open(group, consumer, id(number))))
                        .isEqualTo(model.tailMap(number).values().stream()
                                .filter(line -> line.contains(name))
                                .toList());
            }
        }
        assertCountedAndCopied();
    }

    @Test
    void approximateTrimmingTakesWholeNodesWithinItsLimit() {
        for (int i = 1; i <= 100; i++) {
            streams.append(stream, id(i), SMALL, 10, 0);
        }

        streams.trimNodesToLength(stream, 5, 25);
        assertThat(streams.size(stream)).isEqualTo(80);
        streams.trimNodesBefore(stream, id(50), Long.MAX_VALUE);
        assertThat(streams.size(stream)).isEqualTo(60);
        streams.trimNodesToLength(stream, 15, Long.MAX_VALUE);
        assertThat(streams.size(stream)).isEqualTo(20);
    }

    @Test
    void findsAnEntryThatWasAddedBelowADeletedOne() {
        streams.append(stream, id(1), SMALL, 3, 0);
        streams.append(stream, id(90), SMALL, 3, 0);
        streams.delete(stream, id(90));
        streams.setLastId(stream, id(1));
        streams.append(stream, id(60), SMALL, 3, 0);
        streams.append(stream, id(61), SMALL, 3, 0);

        assertThat(streams.cursor().openAfter(stream, id(59)).remaining(9)).isEqualTo(2);
        assertThat(streams.cursor().open(stream, id(60), id(60), true).next()).isTrue();
    }

    @Test
    void compactionMovesAStreamWithItsGroupsIntact() {
        Slice key = Slice.of("kept");
        Database database = fixture.keyspace.database(0);
        long kept = database.putCollection(key, ValueType.STREAM, Records.NO_EXPIRY);
        long filler = database.putCollection(Slice.of("filler"), ValueType.STREAM, Records.NO_EXPIRY);
        for (int i = 1; i <= 8000; i++) {
            long target = i % 8 == 0 ? kept : filler;
            streams.append(target, id(i), SMALL, 1, 0);
            groups.create(target, Slice.of("g" + i % 3), id(0), 0);
            long group = groups.find(target, Slice.of("g" + i % 3));
            long consumer = groups.createConsumer(group, Slice.of("c" + i), i);
            long entry = groups.findOrAddPending(group, id(i));
            groups.setOwner(entry, consumer);
            groups.setDelivery(group, entry, i, 1);
        }
        List<String> before = StreamSamples.describe(streams, kept);
        database.delete(Slice.of("filler"));
        fixture.keyspace.reclaimAll();

        Compaction compaction = fixture.keyspace.compaction();
        compaction.request();
        do {
            compaction.advance();
        } while (compaction.isRunning());

        assertThat(compaction.movedCount()).isGreaterThan(1000);
        assertThat(StreamSamples.describe(streams, database.find(key))).isEqualTo(before);
        database.delete(key);
        fixture.keyspace.reclaimAll();
    }

    private void assertCountedAndCopied() {
        assertThat(recordBytes + streams.bytes(stream, 0)).isEqualTo(fixture.usedBytes());
        assertThat(StreamSamples.describe(streams, fixture.copyOf(stream)))
                .isEqualTo(StreamSamples.describe(streams, stream));
    }

    private void assertRange(NavigableMap<Long, String> model, long low, long high, Random random) {
        boolean reverse = random.nextBoolean();
        List<String> expected = List.copyOf(model.subMap(low, true, high, true).values());
        int limit = random.nextInt(1, 100);
        StreamCursor cursor = streams.cursor().open(stream, id(low), id(high), reverse);

        assertThat(cursor.remaining(limit)).isEqualTo(Math.min(limit, expected.size()));
        assertThat(StreamSamples.entries(cursor)).isEqualTo(reverse ? expected.reversed() : expected);
    }

    /** IDs in the order of their numbers, with sequences on both sides of the sign bit. */
    private static StreamId id(long number) {
        return number < 0 ? new StreamId() : new StreamId().set(number / 4 * 1_000_003, (number % 4) << 62);
    }

    private static List<String> texts(Random random) {
        List<String> texts = new ArrayList<>();
        for (int i = random.nextInt(4) == 0 ? random.nextInt(1, 5) : 2; i > 0; i--) {
            texts.add(random.nextInt(10) == 0 ? text(random) : i == 1 ? "7" : "name");
            texts.add(text(random));
        }
        return texts;
    }

    private static String text(Random random) {
        return switch (random.nextInt(40)) {
            case 0 -> "x".repeat(EDGE_LENGTHS.get(random.nextInt(EDGE_LENGTHS.size())));
            case 1 -> List.of("-", "-0", "007", "9223372036854775808").get(random.nextInt(4));
            default ->
                random.nextBoolean()
                        ? "v" + random.nextInt(99)
                        : Long.toString(random.nextLong() >> random.nextInt(Long.SIZE));
        };
    }
}
