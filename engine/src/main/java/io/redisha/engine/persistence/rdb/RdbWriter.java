package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Snapshot;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.Usage;
import java.util.BitSet;
import java.util.Map;

/** Writes one snapshot as RDB version 11, the newest that both Redis and Valkey read. */
public final class RdbWriter implements Snapshot.Sink {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final Keyspace keyspace;
    private final RdbOutput output;
    private final ValueEncoder values;
    private final Span key = new Span();
    private final BitSet everSelected = new BitSet();
    private int selected = -1;

    public RdbWriter(Keyspace keyspace, ByteSink out) {
        this.keyspace = keyspace;
        output = new RdbOutput(out, BUFFER_BYTES);
        values = new ValueEncoder(keyspace, output);
    }

    /** Call it at the snapshot's instant, since it writes the function libraries. */
    public void begin(Map<String, String> aux) {
        output.writeRaw(Slice.of("REDIS0011"));
        writeAux("redis-ver", "7.2.4");
        writeAux("redis-bits", "64");
        aux.forEach(this::writeAux);
        for (Slice library : keyspace.libraries().all()) {
            output.writeByte(Format.LIBRARY);
            output.writeString(library);
        }
    }

    @Override
    public void accept(int database, long record) {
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
        values.writeValue(record);
    }

    /** Hands over the bytes that wait in the buffer. */
    public void drain() {
        output.drain();
    }

    public void finish() {
        output.writeByte(Format.END);
        output.writeChecksum();
        output.drain();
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

    private void writeAux(String name, String value) {
        output.writeByte(Format.AUX);
        output.writeString(Slice.of(name));
        output.writeString(Slice.of(value));
    }

    private void select(int database) {
        selected = database;
        output.writeByte(Format.SELECT_DATABASE);
        output.writeLength(database);
        if (!everSelected.get(database)) {
            everSelected.set(database);
            // Only a hint, so it does no harm that the sizes may have changed since the snapshot began.
            output.writeByte(Format.RESIZE_DATABASE);
            output.writeLength(keyspace.database(database).size());
            output.writeLength(keyspace.database(database).expiringSize());
        }
    }
}
