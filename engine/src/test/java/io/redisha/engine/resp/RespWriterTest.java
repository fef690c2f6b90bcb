package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.io.ByteArrayOutputStream;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RespWriterTest {
    private final ByteArrayOutputStream sink = new ByteArrayOutputStream();
    private final RespWriter writer = new RespWriter(sink::write);

    @Test
    void writesResp3TypesInTheirOlderFormsByDefault() {
        writeResp3Types();
        assertThat(written()).isEqualTo("$-1~*-1~*4~*2~*2~$3~1.5~$2~hi~");
    }

    @Test
    void writesResp3TypesOnceAsked() {
        writer.setResp3(true);
        writeResp3Types();
        assertThat(written()).isEqualTo("_~_~%2~~2~>2~,1.5~=6~txt:hi~");
    }

    @Test
    void lengthsCountBytesNotCharacters() {
        writer.bulk("\u00e9\u20ac");
        assertThat(written()).isEqualTo("$5~\u00e9\u20ac~");
    }

    @Test
    void quotedTextCannotEndItsLine() {
        writer.error("ERR a\r\n+OK").status("b\nc");
        assertThat(written()).isEqualTo("-ERR a  +OK~+b c~");
    }

    @Property(seed = "1", tries = 50)
    void repliesOfAnySizeSurviveTheBufferFillingAnywhere(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder expected = new StringBuilder();
        for (int i = 0; i < 3000; i++) {
            long number = random.nextLong() >> random.nextInt(64);
            String text = Integer.toString(i % 10).repeat(random.nextInt(random.nextInt(500) == 0 ? 100_000 : 20));
            writer.ok().integer(number).bulk(number).bulk(text).bulk(Slice.of(text));
            expected.append("+OK~:" + number + "~" + bulk(Long.toString(number)) + bulk(text) + bulk(text));
            assertThat(writer.buffered()).isLessThanOrEqualTo(32 * 1024);
            if (random.nextInt(1000) == 0) {
                writer.drain();
                writer.trim();
            }
        }
        assertThat(written()).isEqualTo(expected.toString());
    }

    private void writeResp3Types() {
        writer.nil().nilArray().map(2).set(2).push(2).real(Slice.of("1.5")).verbatim("hi");
    }

    private static String bulk(String text) {
        return "$" + text.length() + "~" + text + "~";
    }

    /** Takes what was written, with a tilde for each line ending. */
    private String written() {
        writer.drain();
        String text = sink.toString(UTF_8);
        sink.reset();
        return text.replace("\r\n", "~");
    }
}
