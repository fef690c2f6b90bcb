package io.redisha.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Detached collections of one type. Closing checks that freeing them gives back every byte. */
final class CollectionFixture implements AutoCloseable {
    final Keyspace keyspace = new Keyspace(1, new Random(1));

    private final ValueType type;
    private final long startBytes = keyspace.usedBytes();
    private final List<Long> records = new ArrayList<>();

    CollectionFixture(ValueType type) {
        this.type = type;
    }

    static String text(Bytes bytes) {
        return new String(bytes.toArray(), UTF_8);
    }

    long create() {
        records.add(keyspace.createDetached(Slice.of("key"), type, Records.NO_EXPIRY));
        return records.getLast();
    }

    long copyOf(long record) {
        long copy = create();
        keyspace.typeOf(record).copy(record, copy);
        return copy;
    }

    long usedBytes() {
        return keyspace.usedBytes() - startBytes;
    }

    @Override
    public void close() {
        try (keyspace) {
            records.forEach(keyspace::free);
            assertThat(usedBytes()).as("bytes leaked").isZero();
        }
    }
}
