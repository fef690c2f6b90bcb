package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What {@code FUNCTION DUMP} gives: the source of each library. */
public final class PayloadOfLibraries {
    private static final int BUFFER_BYTES = 4096;

    private PayloadOfLibraries() {}

    public static byte[] write(Collection<byte[]> sources) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RdbOutput output = new RdbOutput(bytes::write, BUFFER_BYTES);
        for (byte[] source : sources) {
            output.writeByte(Format.LIBRARY);
            output.writeString(Slice.of(source));
        }
        PayloadFrame.finish(output);
        return bytes.toByteArray();
    }

    /** @throws PayloadException if it is damaged or holds anything else */
    public static List<byte[]> read(Slice payload) {
        RdbInput input = new RdbInput();
        PayloadFrame.open(payload, input);
        StringRoom room = new StringRoom();
        List<byte[]> sources = new ArrayList<>();
        while (input.remaining() > 0) {
            int opcode = input.readByte();
            if (opcode != Format.LIBRARY) {
                throw new PayloadException(
                        opcode == Format.LIBRARY_BEFORE_RELEASE
                                ? "Pre-GA function format not supported"
                                : "given type is not a function");
            }
            try {
                sources.add(input.readString(room).toArray());
            } catch (Refusal | RdbInput.Incomplete e) {
                throw new PayloadException("failed loading the given functions payload");
            }
        }
        return sources;
    }
}
