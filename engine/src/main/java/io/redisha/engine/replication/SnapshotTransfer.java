package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.resp.InputBuffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Finds a snapshot's bytes on the link from a master, in one of three forms.
 *
 * <pre>
 * $length      snapshot
 * $EOF:mark    snapshot | mark
 * $CRC32C:mark snapshot | its CRC-32C (4 bytes) | mark</pre>
 *
 * The last is only for a replica that asks for it. Its snapshot states no CRC-64, which processors are far slower at.
 */
final class SnapshotTransfer {
    static final String MARKED = "$EOF:";
    static final String CHECKED = "$CRC32C:";
    static final String CHECKED_CAPABILITY = "crc32c";

    private final boolean checked;
    private final CRC32C checksum = new CRC32C();
    private final byte[] endMark;
    private long remainingBytes;
    private boolean damaged;

    /** @throws NumberFormatException if the line has none of the forms */
    SnapshotTransfer(String header) {
        checked = header.startsWith(CHECKED);
        boolean marked = checked || header.startsWith(MARKED);
        endMark = marked ? header.substring(header.indexOf(':') + 1).getBytes(UTF_8) : new byte[0];
        remainingBytes = marked ? Long.MAX_VALUE : Long.parseLong(header.substring(1));
        if (remainingBytes < 0 || (marked && endMark.length == 0)) {
            throw new NumberFormatException("the snapshot would have no end");
        }
    }

    /** Whether the transfer has a checksum of its own. */
    boolean isChecked() {
        return checked;
    }

    /** Whether all the bytes have come and do not match that checksum. */
    boolean isDamaged() {
        return damaged;
    }

    /** Moves the snapshot's bytes from the input to the sink, and returns whether they have all come. */
    boolean take(InputBuffer input, ByteSink sink) {
        int trailerBytes = (checked ? Integer.BYTES : 0) + endMark.length;
        if (input.size() < trailerBytes) {
            return false;
        }
        // The last bytes may be the start of the trailer, so they wait for the next read.
        int count = (int) Math.min(remainingBytes, input.size() - trailerBytes);
        if (checked) {
            checksum.update(input.array(), input.start(), count);
        }
        sink.write(input.array(), input.start(), count);
        input.consume(count);
        remainingBytes -= count;
        if (endMark.length > 0
                && Arrays.equals(
                        endMark, 0, endMark.length, input.array(), input.end() - endMark.length, input.end())) {
            damaged = checked && ByteBuffer.wrap(input.array()).getInt(input.start()) != (int) checksum.getValue();
            input.consume(trailerBytes);
            remainingBytes = 0;
        }
        return remainingBytes == 0;
    }
}
