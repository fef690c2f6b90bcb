package io.redisha.engine.store;

public final class Lists implements CollectionType {
    Lists(Allocator allocator) {}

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
