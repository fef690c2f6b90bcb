package io.redisha.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Tests run with every access to memory checked, so a stray load fails them. */
class PrefetcherTest {
    private static final int LARGE = 5000;

    @Test
    void onlyLargeTablesOfNamesTakeEntriesAndOnlyABatchOfThem() {
        try (Keyspace keyspace = new Keyspace(1, new Random(1))) {
            Database database = keyspace.database(0);
            fill(keyspace, "small", 1);
            fill(keyspace, "large", LARGE);
            Prefetcher prefetcher = new Prefetcher();

            for (String kind : new String[] {"hash", "set", "numbers", "scores", "list", "string", "missing"}) {
                assertThat(prefetcher.enter(database, Slice.of("small" + kind))).isFalse();
                boolean entered = prefetcher.enter(database, Slice.of("large" + kind));
                assertThat(entered).as(kind).isEqualTo(kind.matches("hash|set|numbers|scores"));
                int added = 0;
                while (entered && added < LARGE && prefetcher.addEntry(database, Slice.of("m" + 20 * added))) {
                    added++;
                }
                prefetcher.runEntries();
                assertThat(added).isLessThan(LARGE);
            }
        }
    }

    private static void fill(Keyspace keyspace, String prefix, int size) {
        Database database = keyspace.database(0);
        long hash = database.putCollection(Slice.of(prefix + "hash"), ValueType.HASH, Records.NO_EXPIRY);
        long set = database.putCollection(Slice.of(prefix + "set"), ValueType.SET, Records.NO_EXPIRY);
        long numbers = database.putCollection(Slice.of(prefix + "numbers"), ValueType.SET, Records.NO_EXPIRY);
        long scores = database.putCollection(Slice.of(prefix + "scores"), ValueType.SORTED_SET, Records.NO_EXPIRY);
        long list = database.putCollection(Slice.of(prefix + "list"), ValueType.LIST, Records.NO_EXPIRY);
        database.putString(Slice.of(prefix + "string"), Slice.of("text"), Records.NO_EXPIRY);
        for (int i = 0; i < size; i++) {
            Slice name = Slice.of("m" + i);
            keyspace.hashes().put(hash, name, name);
            keyspace.sets().add(set, name);
            keyspace.sets().add(numbers, Slice.of(Integer.toString(i)));
            keyspace.sortedSets().put(scores, name, i);
            keyspace.lists().addLast(list, name);
        }
    }
}
