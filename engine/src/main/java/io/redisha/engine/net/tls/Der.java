package io.redisha.engine.net.tls;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** One ASN.1 value, as far as the envelopes of private keys need it. Malformed input gives a runtime exception. */
@SuppressWarnings("ArrayRecordComponent") // Values are never compared or shared.
record Der(int tag, byte[] content) {
    static final int INTEGER = 0x02;
    static final int OCTETS = 0x04;
    static final int SEQUENCE = 0x30;

    private static final int LONG_LENGTH = 0x80;

    static Der parse(byte[] bytes) {
        return read(ByteBuffer.wrap(bytes));
    }

    static Der sequence(Der... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (Der part : parts) {
            content.writeBytes(part.encoded());
        }
        return new Der(SEQUENCE, content.toByteArray());
    }

    List<Der> parts() {
        List<Der> parts = new ArrayList<>();
        for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
            parts.add(read(rest));
        }
        return parts;
    }

    Der part(int index) {
        return parts().get(index);
    }

    int integer() {
        return new BigInteger(content).intValueExact();
    }

    String hex() {
        return HexFormat.of().formatHex(content);
    }

    byte[] encoded() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        int lengthBytes = Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(content.length), Byte.SIZE);
        if (content.length >= LONG_LENGTH) {
            out.write(LONG_LENGTH + lengthBytes);
        }
        for (int i = Math.max(lengthBytes, 1) - 1; i >= 0; i--) {
            out.write(content.length >> (Byte.SIZE * i));
        }
        out.writeBytes(content);
        return out.toByteArray();
    }

    private static Der read(ByteBuffer in) {
        int tag = Byte.toUnsignedInt(in.get());
        int length = Byte.toUnsignedInt(in.get());
        if (length >= LONG_LENGTH) {
            byte[] digits = new byte[length - LONG_LENGTH];
            in.get(digits);
            length = new BigInteger(1, digits).intValueExact();
        }
        if (length > in.remaining()) {
            throw new IllegalArgumentException("a value is cut off");
        }
        byte[] content = new byte[length];
        in.get(content);
        return new Der(tag, content);
    }
}
