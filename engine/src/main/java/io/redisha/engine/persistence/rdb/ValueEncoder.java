package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.ValueType;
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
        fieldWriter = this::writeField;
        scoredWriter = this::writeScored;
    }

    StreamEncoder streams() {
        return streams;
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
        if (Records.hasType(record, ValueType.STRING)) {
            output.writeString(Records.value(record, view));
            return;
        }
        writeSize(record);
        switch (Records.type(record)) {
            case LIST -> keyspace.lists().forEach(record, elementWriter);
            case SET -> keyspace.sets().forEach(record, elementWriter);
            case SORTED_SET -> keyspace.sortedSets().forEach(record, scoredWriter);
            case HASH -> keyspace.hashes().forEach(record, fieldWriter);
            default -> streams.write(record, streams);
        }
    }

    /** What every value starts with. */
    void writeSize(long record) {
        output.writeLength(
                switch (Records.type(record)) {
                    case STRING -> Records.value(record, view).length();
                    case STREAM -> keyspace.streams().nodeCount(record);
                    case LIST, SET, SORTED_SET, HASH -> keyspace.sizeOf(record);
                });
    }

    void writeField(Bytes field, Bytes value) {
        output.writeString(field);
        output.writeString(value);
    }

    void writeScored(Bytes member, double score) {
        output.writeString(member);
        output.writeLittleEndian(Double.doubleToRawLongBits(score));
    }
}
