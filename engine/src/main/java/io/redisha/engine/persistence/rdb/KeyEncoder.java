package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.store.Encoder;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.Usage;
import java.util.BitSet;

/** Writes keys as a snapshot has them: each after its database, its expiry and what eviction knows of it. */
final class KeyEncoder implements Encoder {
    private static final int UNKNOWN_DATABASE = -1;

    private final Keyspace keyspace;
    private final RdbOutput output;
    private final ValueEncoder values;
    private final Span key = new Span();
    private final BitSet unhinted = new BitSet();
    private int selected = UNKNOWN_DATABASE;

    KeyEncoder(Keyspace keyspace, RdbOutput output) {
        this.keyspace = keyspace;
        this.output = output;
        values = new ValueEncoder(keyspace, output);
    }

    /** States each database's size before its first key, so that a reader can make room. */
    KeyEncoder withSizeHints() {
        unhinted.set(0, keyspace.databaseCount());
        return this;
    }

    @Override
    public void writeKey(int database, long record) {
        writeName(database, record);
        values.writeValue(record);
    }

    @Override
    public void writeHead(int database, long record) {
        writeName(database, record);
        values.writeSize(record);
    }

    @Override
    public void writeRaw(Bytes bytes) {
        selected = UNKNOWN_DATABASE;
        output.writeRaw(bytes);
    }

    @Override
    public void writeElement(Bytes element) {
        output.writeString(element);
    }

    @Override
    public void writeField(Bytes field, Bytes value) {
        values.writeField(field, value);
    }

    @Override
    public void writeScored(Bytes member, double score) {
        values.writeScored(member, score);
    }

    @Override
    public void writeStream(long stream, StreamRuns runs) {
        values.streams().write(stream, runs);
    }

    @Override
    public void writeStreamNode(StreamId base, Bytes listpack) {
        values.streams().writeNode(base, listpack);
    }

    @Override
    public void writePending(long entry) {
        values.streams().writePending(entry);
    }

    @Override
    public void writeOwned(StreamId id) {
        values.streams().writeFixedId(id);
    }

    @Override
    public long writtenBytes() {
        return output.writtenBytes();
    }

    @Override
    public void drain() {
        selected = UNKNOWN_DATABASE;
        output.drain();
    }

    private void writeName(int database, long record) {
        if (database != selected) {
            select(database);
        }
        long expiry = Records.expiry(record);
        if (expiry != Records.NO_EXPIRY) {
            output.writeByte(Format.EXPIRY_MILLIS);
            output.writeLittleEndian(expiry);
        }
        writeUsage(record);
        values.writeType(record);
        output.writeString(Records.key(record, key));
    }

    private void writeUsage(long record) {
        Usage usage = keyspace.usage();
        switch (usage.measure()) {
            case NONE -> {}
            case RECENCY -> {
                output.writeByte(Format.IDLE);
                output.writeLength(usage.idleMillis(record) / 1000);
            }
            case FREQUENCY -> {
                output.writeByte(Format.FREQUENCY);
                output.writeByte(usage.frequency(record));
            }
        }
    }

    private void select(int database) {
        selected = database;
        output.writeByte(Format.SELECT_DATABASE);
        output.writeLength(database);
        if (unhinted.get(database)) {
            unhinted.clear(database);
            // Only a hint, so it does no harm that the sizes may have changed since the snapshot began.
            output.writeByte(Format.RESIZE_DATABASE);
            output.writeLength(keyspace.database(database).size());
            output.writeLength(keyspace.database(database).expiringSize());
        }
    }
}
