package io.redisha.engine.persistence.log;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The form of a segment: a line that gives the version, then frames, then perhaps zeros. A frame is
 *
 * <pre>kind (1 byte) | payload's length (3) | synced bytes (8) | payload's CRC-32C (4) | header's (4) | payload</pre>
 *
 * The synced bytes are how much of the file was on disk when the frame was written. The header's checksum also covers
 * its position in the file, so that a value which holds a log is never taken for a frame.
 */
final class Frame {
    static final String FORMAT_NAME = "redisha-log/";
    static final String FIRST_LINE = FORMAT_NAME + "1\n";
    static final int HEADER_BYTES = 20;
    static final byte START = 'S';
    static final byte DATA = 'D';
    static final byte HISTORY = 'H';
    static final byte VOTER = 'V';

    /** Empty. It follows each sync, so that damage to the last frames that were synced is not taken for a torn end. */
    static final byte SYNCED = 'K';

    private static final int SYNCED_AT = 4;
    private static final int PAYLOAD_SUM_AT = 12;
    private static final int HEADER_SUM_AT = 16;
    private static final int LENGTH_BITS = 24;

    private Frame() {}

    /** Fills in the header at an index, for the payload that follows it. */
    static void seal(byte[] bytes, int at, byte kind, int length, long position, long syncedBytes) {
        ByteBuffer.wrap(bytes)
                .putInt(at, kind << LENGTH_BITS | length)
                .putLong(at + SYNCED_AT, syncedBytes)
                .putInt(at + PAYLOAD_SUM_AT, payloadSum(bytes, at, length))
                .putInt(at + HEADER_SUM_AT, headerSum(bytes, at, position));
    }

    static boolean isHeader(byte[] bytes, int at, long position) {
        return bytes[at] >= 'A'
                && bytes[at] <= 'Z'
                && length(bytes, at) <= Entry.Data.MAX_BYTES
                && ByteBuffer.wrap(bytes).getInt(at + HEADER_SUM_AT) == headerSum(bytes, at, position);
    }

    static boolean hasItsPayload(byte[] bytes, int at) {
        return ByteBuffer.wrap(bytes).getInt(at + PAYLOAD_SUM_AT) == payloadSum(bytes, at, length(bytes, at));
    }

    static int length(byte[] bytes, int at) {
        return ByteBuffer.wrap(bytes).getInt(at) & ((1 << LENGTH_BITS) - 1);
    }

    static long syncedBytes(byte[] bytes, int at) {
        return ByteBuffer.wrap(bytes).getLong(at + SYNCED_AT);
    }

    private static int payloadSum(byte[] bytes, int at, int length) {
        CRC32C sum = new CRC32C();
        sum.update(bytes, at + HEADER_BYTES, length);
        return (int) sum.getValue();
    }

    private static int headerSum(byte[] bytes, int at, long position) {
        CRC32C sum = new CRC32C();
        sum.update(bytes, at, HEADER_SUM_AT);
        return (int) sum.getValue() ^ Long.hashCode(position);
    }
}
