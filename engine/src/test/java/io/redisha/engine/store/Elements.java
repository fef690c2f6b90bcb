package io.redisha.engine.store;

import static io.redisha.engine.store.CollectionFixture.text;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;

/** Numbered elements in a collection of any type, of which a few have allocations of their own. */
record Elements(Keyspace keyspace) {
    long fill(Slice key, ValueType type, int count) {
        long record = keyspace.database(0).putCollection(key, type, Records.NO_EXPIRY);
        for (int i = 0; i < count; i++) {
            add(record, i);
        }
        return record;
    }

    void add(long record, int number) {
        Slice name = name(number);
        switch (Records.type(record)) {
            case LIST -> keyspace.lists().addLast(record, name);
            case SET -> keyspace.sets().add(record, name);
            case HASH -> keyspace.hashes().put(record, Slice.of("f" + number), name);
            case SORTED_SET -> keyspace.sortedSets().put(record, name, number % 7);
            default -> throw new IllegalArgumentException("no elements are defined for this type");
        }
    }

    /** A list loses its first element, whatever the number. */
    void remove(long record, int number) {
        switch (Records.type(record)) {
            case LIST -> keyspace.lists().drop(record, ListEnd.LEFT, 1);
            case SET -> keyspace.sets().remove(record, name(number));
            case HASH -> keyspace.hashes().remove(record, Slice.of("f" + number));
            default -> keyspace.sortedSets().remove(record, name(number));
        }
    }

    List<String> read(long record) {
        List<String> all = new ArrayList<>();
        switch (Records.type(record)) {
            case LIST -> keyspace.lists().forEach(record, element -> all.add(text(element)));
            case SET -> keyspace.sets().forEach(record, member -> all.add(text(member)));
            case HASH -> keyspace.hashes().forEach(record, (field, value) -> all.add(text(field) + text(value)));
            default -> keyspace.sortedSets().forEach(record, (member, score) -> all.add(text(member) + score));
        }
        return all;
    }

    private static Slice name(int number) {
        return Slice.of(number < 10 ? "" + number : "e".repeat(number % 50 == 49 ? 1100 : 10) + number);
    }
}
