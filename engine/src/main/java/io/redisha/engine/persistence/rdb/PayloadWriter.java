package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Keyspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes values as {@code DUMP} gives them. */
public final class PayloadWriter {
    private static final int BUFFER_BYTES = 16 * 1024;
    private static final int STAGED_BYTES = 256 * 1024;

    private final RdbOutput output = new RdbOutput(this::accept, BUFFER_BYTES);
    private final ValueEncoder values;
    private final Slice view = new Slice();
    private byte[] staged = {};
    private long length;

    /** Set for the second pass over a large value. */
    private @Nullable RespWriter target;

    public PayloadWriter(Keyspace keyspace) {
        values = new ValueEncoder(keyspace, output);
    }

    /** A bulk string starts with its length. A large value is therefore encoded twice, which keeps it off the heap. */
    public void writeBulk(long record, RespWriter out) {
        length = 0;
        encode(record);
        if (length <= STAGED_BYTES) {
            out.bulk(view.set(staged, 0, (int) length));
            return;
        }
        out.raw(Slice.of("$" + length + "\r\n"));
        target = out;
        try {
            encode(record);
        } finally {
            target = null;
        }
        out.raw(Slice.of("\r\n"));
    }

    private void encode(long record) {
        output.restart();
        values.writeType(record);
        values.writeValue(record);
        PayloadFrame.finish(output);
    }

    private void accept(byte[] bytes, int offset, int count) {
        if (target != null) {
            target.raw(view.set(bytes, offset, count));
            return;
        }
        long end = length + count;
        if (end <= STAGED_BYTES) {
            if (end > staged.length) {
                staged = Arrays.copyOf(staged, (int) Math.min(STAGED_BYTES, 2 * end));
            }
            System.arraycopy(bytes, offset, staged, (int) length, count);
        }
        length = end;
    }
}
