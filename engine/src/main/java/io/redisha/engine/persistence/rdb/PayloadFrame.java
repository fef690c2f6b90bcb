package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;

/** What follows the content of a {@code DUMP} or a {@code FUNCTION DUMP}: an RDB version, and a checksum of it all. */
final class PayloadFrame {
    private static final int FOOTER_BYTES = Short.BYTES + Long.BYTES;

    private PayloadFrame() {}

    static void finish(RdbOutput output) {
        output.writeByte(Format.VERSION);
        output.writeByte(0);
        output.writeChecksum();
        output.drain();
    }

    /** Checks the footer, points the input at the content, and returns the version. */
    static int open(Slice payload, RdbInput input) {
        int start = payload.offset();
        int end = start + payload.length();
        if (payload.length() >= FOOTER_BYTES) {
            input.point(payload.array(), end - FOOTER_BYTES, end);
            int version = (int) input.readUnsigned(Short.BYTES);
            if (Dialect.ofPayload(version) != null
                    && input.readUnsigned(Long.BYTES) == Crc64.update(0, payload.array(), start, end - Long.BYTES)) {
                input.point(payload.array(), start, end - FOOTER_BYTES);
                return version;
            }
        }
        throw new PayloadException("DUMP payload version or checksum are wrong");
    }
}
