package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Export;
import io.redisha.engine.store.Keyspace;
import java.util.Map;

/** Writes one snapshot in the RDB format, at {@link Format#VERSION}. */
public final class RdbWriter {
    private static final int BUFFER_BYTES = 128 * 1024;
    private static final int ASIDE_BUFFER_BYTES = 8 * 1024;

    private final Keyspace keyspace;
    private final Export.Outlet outlet;
    private final RdbOutput output;

    public RdbWriter(Keyspace keyspace, Export.Outlet outlet) {
        this.keyspace = keyspace;
        this.outlet = outlet;
        output = new RdbOutput(outlet, BUFFER_BYTES);
    }

    /** This is the snapshot's instant. Advance the export until it is complete, and then {@link #finish}. */
    public Export begin(Map<String, String> aux) {
        output.writeRaw(Slice.of("REDIS00" + Format.VERSION));
        writeAux("redis-ver", "7.2.4");
        writeAux("redis-bits", "64");
        aux.forEach(this::writeAux);
        for (Slice library : keyspace.libraries().all()) {
            output.writeByte(Format.LIBRARY);
            output.writeString(library);
        }
        return keyspace.beginExport(
                new KeyEncoder(keyspace, output).withSizeHints(),
                outlet,
                sink -> new KeyEncoder(keyspace, new RdbOutput(sink, ASIDE_BUFFER_BYTES)));
    }

    /** The snapshot will state a checksum of zero, which readers take for none. */
    public void skipChecksum() {
        output.skipChecksum();
    }

    public void finish() {
        output.writeByte(Format.END);
        output.writeChecksum();
        output.drain();
    }

    private void writeAux(String name, String value) {
        output.writeByte(Format.AUX);
        output.writeString(Slice.of(name));
        output.writeString(Slice.of(value));
    }
}
