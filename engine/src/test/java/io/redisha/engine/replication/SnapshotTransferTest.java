package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.redisha.engine.resp.InputBuffer;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTransferTest {
    /** CRC-32C's published check value is that of these digits. */
    private static final String DIGITS = "313233343536373839";

    private static final String CHECKED = DIGITS + "e3069283" + "6d61726b";

    @ParameterizedTest
    @CsvSource({"$9, " + DIGITS, "$EOF:mark, " + DIGITS + "6d61726b", "$CRC32C:mark, " + CHECKED})
    void findsTheSnapshotInPiecesOfAnySize(String header, String hex) {
        byte[] wire = HexFormat.of().parseHex(hex);
        for (int piece = 1; piece <= wire.length; piece++) {
            SnapshotTransfer transfer = new SnapshotTransfer(header);

            assertThat(receive(transfer, wire, piece)).isEqualTo("123456789");
            assertThat(transfer.isDamaged()).isFalse();
        }
    }

    @Test
    void noticesAnyChangedBitBeforeTheMark() {
        for (int bit = 0; bit < Byte.SIZE * 13; bit++) {
            byte[] wire = HexFormat.of().parseHex(CHECKED);
            wire[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            SnapshotTransfer transfer = new SnapshotTransfer("$CRC32C:mark");

            receive(transfer, wire, 3);

            assertThat(transfer.isDamaged()).as("bit %d", bit).isTrue();
        }
    }

    private static String receive(SnapshotTransfer transfer, byte[] wire, int piece) {
        InputBuffer input = new InputBuffer();
        ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
        for (int at = 0; at < wire.length; at += piece) {
            input.append(Unpooled.wrappedBuffer(wire, at, Math.min(piece, wire.length - at)));
            assertThat(transfer.take(input, snapshot::write)).isEqualTo(at + piece >= wire.length);
        }
        assertThat(input.size()).isZero();
        return snapshot.toString(US_ASCII);
    }
}
