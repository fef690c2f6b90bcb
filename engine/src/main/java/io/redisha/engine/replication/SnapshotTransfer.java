package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.resp.InputBuffer;
import java.util.Arrays;

/** Finds a snapshot's bytes on the link from a master: {@code $length} or {@code $EOF:mark}, then the snapshot. */
final class SnapshotTransfer {
    private static final String MARKED = "$EOF:";

    private final byte[] endMark;
    private long remainingBytes;

    /** @throws NumberFormatException if the line is neither form */
    SnapshotTransfer(String header) {
        boolean marked = header.startsWith(MARKED);
        endMark = marked ? header.substring(MARKED.length()).getBytes(UTF_8) : new byte[0];
        remainingBytes = marked ? Long.MAX_VALUE : Long.parseUnsignedLong(header.substring(1));
    }

    /** Moves the snapshot's bytes from the input to the sink, and returns whether they have all come. */
    boolean take(InputBuffer input, ByteSink sink) {
        if (input.size() < endMark.length) {
            return false;
        }
        // The last bytes may be the start of the mark, so they wait for the next read.
        int count = (int) Math.min(remainingBytes, input.size() - endMark.length);
        sink.write(input.array(), input.start(), count);
        input.consume(count);
        remainingBytes -= count;
        if (endMark.length > 0
                && Arrays.equals(endMark, 0, endMark.length, input.array(), input.start(), input.end())) {
            input.consume(endMark.length);
            remainingBytes = 0;
        }
        return remainingBytes == 0;
    }
}
