package io.redisha.engine.store;

import java.util.random.RandomGenerator;

public final class Hashes implements CollectionType {
    Hashes(Allocator allocator, Records records, HashIndex index, RandomGenerator random) {}

    @Override
    public void create(long record) {}

    @Override
    public long size(long record) {
        return 0;
    }

    @Override
    public void copy(long fromRecord, long toRecord) {}

    @Override
    public void free(long record) {}

    @Override
    public String encoding(long record) {
        return "";
    }
}
