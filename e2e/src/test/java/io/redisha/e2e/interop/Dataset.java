package io.redisha.e2e.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.params.XReadGroupParams;
import redis.clients.jedis.resps.LibraryInfo;
import redis.clients.jedis.resps.StreamFullInfo;

/** A function and keys of every type, shaped so that Redis and Valkey use each of their encodings, and a way to compare servers. */
final class Dataset {
    /** Redis 7.2 and its successors frame a string of this length differently in a stream. */
    static final int DISPUTED_BYTES = 16_378;

    private static final List<Integer> DATABASES = List.of(0, 1, 15);
    private static final long YEAR_2100_MILLIS = 4_102_444_800_000L;

    private Dataset() {}

    static void fill(ServerProcess server) {
        try (Jedis jedis = server.jedis()) {
            for (int database : DATABASES) {
                jedis.select(database);
                fillStrings(jedis, database);
                fillCollections(jedis, "small", 5, i -> "element " + database + i);
            }
            // Both ends of each width of integer.
            fillCollections(jedis, "numbers", 126, i -> Long.toString(i % 2 == 0 ? (1L << i / 2) - 1 : -(1L << i / 2)));
            fillCollections(jedis, "short numbers", 9, Integer::toString);
            fillCollections(jedis, "many", 5000, i -> "element " + i);
            // With its tag, one of these makes a listpack entry of 16383 bytes, where the entry's size changes width.
            fillCollections(jedis, "long", 8, i -> "x".repeat(16_374 + i));
            fillCollections(jedis, "growing", 100, i -> "y".repeat(i * i));
            jedis.zadd("extremes", Map.of("a", Double.NEGATIVE_INFINITY, "b", Double.MAX_VALUE, "c", 1e-300, "d", 3.0));
            jedis.xgroupCreate("empty stream", "group", new StreamEntryID(), true);
            jedis.functionLoadReplace("#!lua name=dataset\nredis.register_function('one', function() return 1 end)");
        }
    }

    static void assertSame(ServerProcess actual, ServerProcess expected) {
        Map<String, Object> wanted = read(expected);
        Map<String, Object> found = read(actual);
        assertThat(found.keySet()).isNotEmpty().isEqualTo(wanted.keySet());
        // By key, as a failure that printed the values would run to megabytes.
        assertThat(wanted.keySet().stream().filter(key -> !wanted.get(key).equals(found.get(key))))
                .as("keys that differ between %s and %s", actual, expected)
                .isEmpty();
    }

    private static void fillStrings(Jedis jedis, int database) {
        byte[] noise = new byte[300_000];
        new Random(database).nextBytes(noise);
        jedis.set(new byte[] {0, -1, '\r', '\n'}, noise);
        jedis.mset("", "", "compressible ".repeat(30), "abc".repeat(100_000), "padded", "007");
        for (long number : new long[] {0, -128, 128, -32_769, Integer.MAX_VALUE, Long.MIN_VALUE}) {
            jedis.set(Long.toString(number), Long.toString(number));
        }
        jedis.pexpireAt("padded", YEAR_2100_MILLIS + database);
    }

    private static void fillCollections(Jedis jedis, String name, int size, IntFunction<String> element) {
        String[] elements = IntStream.range(0, size).mapToObj(element).toArray(String[]::new);
        try (Pipeline pipeline = jedis.pipelined()) {
            pipeline.rpush(name + " list", elements);
            pipeline.sadd(name + " set", elements);
            for (int i = 0; i < size; i++) {
                pipeline.hset(name + " hash", elements[i], elements[size - 1 - i]);
                pipeline.zadd(name + " zset", i / 3.0 - 1, elements[i]);
                if (elements[i].length() != DISPUTED_BYTES) {
                    pipeline.xadd(
                            name + " stream",
                            new StreamEntryID(1 + i / 3, i),
                            Map.of(elements[i % 3 / 2], elements[i]));
                }
            }
        }
        assertThat(jedis.zcard(name + " zset")).isEqualTo(size);
        assertThat(jedis.pexpireAt(name + " hash", YEAR_2100_MILLIS + size)).isOne();
        fillGroups(jedis, name + " stream", size);
    }

    private static void fillGroups(Jedis jedis, String key, int size) {
        jedis.xgroupCreate(key, "readers", new StreamEntryID(), false);
        jedis.xgroupCreate(key, "late", StreamEntryID.XGROUP_LAST_ENTRY, false);
        jedis.xgroupCreateConsumer(key, "late", "idle");
        for (String consumer : List.of("first", "second")) {
            jedis.xreadGroup(
                    "readers",
                    consumer,
                    new XReadGroupParams().count(size / 3),
                    Map.of(key, StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY));
        }
        assertThat(jedis.xdel(key, new StreamEntryID(1, 1))).isOne();
    }

    private static Map<String, Object> read(ServerProcess server) {
        Map<String, Object> contents = new TreeMap<>();
        try (Jedis jedis = server.jedis()) {
            for (LibraryInfo library : jedis.functionListWithCode()) {
                contents.put("library " + library.getLibraryName(), library.getLibraryCode());
            }
            for (int database : DATABASES) {
                jedis.select(database);
                for (byte[] key : jedis.keys("*".getBytes(UTF_8))) {
                    contents.put(database + " " + text(key), List.of(jedis.pexpireTime(key), valueOf(jedis, key)));
                }
            }
        }
        return contents;
    }

    private static Object valueOf(Jedis jedis, byte[] key) {
        return switch (jedis.type(key)) {
            case "string" -> text(jedis.get(key));
            case "list" -> texts(jedis.lrange(key, 0, -1));
            case "set" -> new HashSet<>(texts(jedis.smembers(key)));
            case "hash" -> jedis.hgetAll(text(key));
            case "zset" ->
                jedis.zrangeWithScores(key, 0, -1).stream()
                        .map(scored -> Map.entry(scored.getElement(), scored.getScore()))
                        .toList();
            case "stream" -> streamOf(jedis, text(key));
            default -> throw new AssertionError("the type of " + text(key) + " is " + jedis.type(key));
        };
    }

    /** Leaves out the lag of groups, which each server estimates in its own way, and what a replica may not know. */
    private static List<?> streamOf(Jedis jedis, String key) {
        StreamFullInfo stream = jedis.xinfoStreamFull(key, 0);
        return List.of(
                stream.getLastGeneratedId(),
                stream.getStreamFullInfo().get("entries-added"),
                stream.getEntries().toString(),
                stream.getGroups().stream()
                        .map(group -> List.of(
                                group.getName(),
                                group.getLastDeliveredId(),
                                group.getPending(),
                                group.getConsumers().stream()
                                        .map(consumer -> List.of(consumer.getName(), consumer.getPending()))
                                        .toList()))
                        .toList());
    }

    private static List<String> texts(Collection<byte[]> strings) {
        return strings.stream().map(Dataset::text).toList();
    }

    private static String text(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }
}
