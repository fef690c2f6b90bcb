package io.redisha.operator.topology;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SnapshotStreamTest {
    private static final String MARK = "0123456789".repeat(4);
    private static final String HEADER = "\n\n$EOF:" + MARK + "\r\n";

    @Property(seed = "1", tries = 100)
    void theSnapshotComesOutWholeInWhateverPiecesItArrives(
            @ForAll byte[] pattern,
            @ForAll @IntRange(max = 1000) int repeats,
            @ForAll @IntRange(min = 1, max = 99_999) int piece)
            throws IOException {
        String snapshot = new String(pattern, ISO_8859_1).repeat(repeats);

        assertThat(read(HEADER + snapshot + MARK, piece)).isEqualTo(snapshot);
    }

    @Test
    void aReplyThatIsCutAtAnyByteFails() {
        String reply = HEADER + "REDIS0011" + MARK;
        for (int length = 0; length < reply.length(); length++) {
            String cut = reply.substring(0, length);
            assertThatThrownBy(() -> read(cut, 7)).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void aRefusalIsQuoted() {
        assertThatThrownBy(() -> read("-NOMASTERLINK no master\r\n", 99))
                .hasMessageContaining("NOMASTERLINK no master");
    }

    private static String read(String reply, int piece) throws IOException {
        var link = new ByteArrayInputStream(reply.getBytes(ISO_8859_1)) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, piece));
            }
        };
        return new String(SnapshotStream.afterSync(link).readAllBytes(), ISO_8859_1);
    }
}
