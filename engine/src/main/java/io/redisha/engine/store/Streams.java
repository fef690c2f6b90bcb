package io.redisha.engine.store;

public final class Streams implements CollectionType {
    @Override
    public void create(long record) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long size(long record) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void copy(long fromRecord, long toRecord) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void free(long record) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String encoding(long record) {
        return "stream";
    }

    Streams(Allocator allocator, Records records, HashIndex index) {}
}
