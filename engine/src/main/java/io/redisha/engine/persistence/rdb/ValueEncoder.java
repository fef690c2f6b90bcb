package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;

/** Writes values in the plain encodings, which need no staging and which a reader packs as it likes. */
final class ValueEncoder {
    private final Keyspace keyspace;
    private final RdbOutput output;
    private final StreamEncoder streams;
    private final Span view = new Span();

    // Bound once, so that a key allocates nothing.
    private final Consumer<Bytes> elementWriter;
    private final BiConsumer<Bytes, Bytes> fieldWriter;
    private final ObjDoubleConsumer<Bytes> scoredWriter;

    ValueEncoder(Keyspace keyspace, RdbOutput output) {
        this.keyspace = keyspace;
        this.output = output;
        streams = new StreamEncoder(keyspace.streams(), output);
        elementWriter = output::writeString;
        fieldWriter = (field, value) -> {
            output.writeString(field);
            output.writeString(value);
        };
        scoredWriter = (member, score) -> {
            output.writeString(member);
            output.writeLittleEndian(Double.doubleToRawLongBits(score));
        };
    }

    void writeType(long record) {
        output.writeByte(
                switch (Records.type(record)) {
                    case STRING -> Format.STRING;
                    case LIST -> Format.LIST;
                    case SET -> Format.SET;
                    case SORTED_SET -> Format.SORTED_SET;
                    case HASH -> Format.HASH;
                    case STREAM -> Format.STREAM;
                });
    }

    void writeValue(long record) {
        switch (Records.type(record)) {
            case STRING -> output.writeString(Records.value(record, view));
            case LIST -> {
                writeSize(record);
                keyspace.lists().forEach(record, elementWriter);
            }
            case SET -> {
                writeSize(record);
                keyspace.sets().forEach(record, elementWriter);
            }
            case SORTED_SET -> {
                writeSize(record);
                keyspace.sortedSets().forEach(record, scoredWriter);
            }
            case HASH -> {
                writeSize(record);
                keyspace.hashes().forEach(record, fieldWriter);
            }
            case STREAM -> streams.write(record);
        }
    }

    private void writeSize(long record) {
        output.writeLength(keyspace.sizeOf(record));
    }
}
