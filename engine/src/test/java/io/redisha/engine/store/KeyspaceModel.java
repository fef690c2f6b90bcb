package io.redisha.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A keyspace of strings, and plain maps that get the same changes. Its clock stands before every expiry. */
final class KeyspaceModel implements AutoCloseable {
    private static final int DATABASES = 2;

    final Keyspace keyspace;
    private final Random random;
    private final List<Map<String, Entry>> maps = new ArrayList<>();

    record Entry(String value, long expiry) {
        static Entry of(long record) {
            return new Entry(text(Records.value(record, new Span())), Records.expiry(record));
        }
    }

    KeyspaceModel(long seed) {
        random = new Random(seed);
        keyspace = new Keyspace(DATABASES, new Random(~seed));
        for (int id = 0; id < DATABASES; id++) {
            maps.add(new HashMap<>());
        }
    }

    static String keyOf(long record) {
        return text(Records.key(record, new Span()));
    }

    private static String text(Span span) {
        return new String(span.toArray(), UTF_8);
    }

    /** Keys of every length that the hash function treats differently. */
    static String key(int number) {
        return number == 0 ? "" : "k".repeat(number % 37) + number;
    }

    /** A copy of what each database should hold. */
    List<Map<String, Entry>> expected() {
        return maps.stream().map(Map::copyOf).toList();
    }

    void put(int id, String key) {
        Entry entry = new Entry(randomValue(), randomExpiry());
        keyspace.database(id).putString(Slice.of(key), Slice.of(entry.value), entry.expiry);
        maps.get(id).put(key, entry);
    }

    void delete(int id, String key) {
        assertThat(keyspace.database(id).delete(Slice.of(key)))
                .isEqualTo(maps.get(id).remove(key) != null);
    }

    /** Makes one change of any kind among this many keys. */
    void changeAnyKey(int keyCount) {
        int id = random.nextInt(DATABASES);
        String key = key(random.nextInt(keyCount));
        Entry old = maps.get(id).get(key);
        long record = keyspace.database(id).find(Slice.of(key));
        assertThat(record == Records.NONE ? null : Entry.of(record)).isEqualTo(old);
        switch (old == null ? 0 : random.nextInt(6)) {
            case 0 -> put(id, key);
            case 1 -> delete(id, key);
            case 2 -> {
                long expiry = randomExpiry();
                keyspace.database(id).setExpiry(Slice.of(key), expiry);
                maps.get(id).put(key, new Entry(old.value, expiry));
            }
            case 3 -> writePart(id, key, old);
            default -> moveOrCopy(id, key, record, key(random.nextInt(keyCount)));
        }
    }

    void flushOrSwap() {
        if (random.nextBoolean()) {
            int id = random.nextInt(DATABASES);
            keyspace.database(id).flush();
            maps.get(id).clear();
        } else {
            keyspace.database(0).swapWith(keyspace.database(1));
            Collections.swap(maps, 0, 1);
        }
    }

    void assertAgrees() {
        for (Database database : keyspace.databases()) {
            Map<String, Entry> map = maps.get(database.id());
            Map<String, Entry> expiring = new HashMap<>(map);
            expiring.values().removeIf(entry -> entry.expiry == Records.NO_EXPIRY);
            assertHolds(database.table().keys, map);
            assertHolds(database.table().expiring, expiring);
        }
    }

    /** Also checks that nothing has leaked. */
    @Override
    public void close() {
        keyspace.databases().forEach(Database::flush);
        keyspace.reclaimAll();
        long leftOver = keyspace.usedBytes();
        keyspace.close();
        try (Keyspace empty = new Keyspace(DATABASES, random)) {
            assertThat(leftOver).as("bytes in use after a flush").isEqualTo(empty.usedBytes());
        }
    }

    private static void assertHolds(long table, Map<String, Entry> expected) {
        Handles records = new Handles();
        long cursor = 0;
        do {
            cursor = HashIndex.scan(table, cursor, 100, records);
        } while (cursor != 0);
        Map<String, Entry> found = new HashMap<>();
        for (int i = 0; i < records.size(); i++) {
            assertThat(found.put(keyOf(records.get(i)), Entry.of(records.get(i))))
                    .isNull();
        }
        assertThat(found).isEqualTo(expected);
        assertThat(HashIndex.size(table)).isEqualTo(expected.size());
    }

    private void writePart(int id, String key, Entry old) {
        int offset = random.nextInt(old.value.length() + 5);
        String part = randomValue();
        StringBuilder value = new StringBuilder(old.value);
        value.setLength(Math.max(value.length(), offset + part.length()));
        value.replace(offset, offset + part.length(), part);
        assertThat(keyspace.database(id).writeString(Slice.of(key), offset, Slice.of(part)))
                .isEqualTo(value.length());
        maps.get(id).put(key, new Entry(value.toString(), old.expiry));
    }

    private void moveOrCopy(int id, String key, long record, String newKey) {
        int target = random.nextInt(DATABASES);
        if (random.nextBoolean()) {
            keyspace.database(id).move(Slice.of(key), keyspace.database(target), Slice.of(newKey));
            maps.get(target).put(newKey, maps.get(id).remove(key));
        } else {
            keyspace.database(target).putCopy(Slice.of(newKey), record);
            maps.get(target).put(newKey, maps.get(id).get(key));
        }
    }

    /** Mostly a few lengths, so that values are overwritten in place; sometimes too long for a record or a page. */
    private String randomValue() {
        int length = switch (random.nextInt(100)) {
            case 0 -> random.nextInt(20_000);
            case 1, 2, 3 -> 1015 + random.nextInt(16);
            default -> 4 * random.nextInt(3);
        };
        return Character.toString('a' + random.nextInt(26)).repeat(length);
    }

    private long randomExpiry() {
        return random.nextBoolean() ? Records.NO_EXPIRY : random.nextLong(Long.MAX_VALUE);
    }
}
