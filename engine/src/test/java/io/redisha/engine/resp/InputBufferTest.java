package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.redisha.engine.bytes.Slice;
import org.junit.jupiter.api.Test;

class InputBufferTest {
    private static final int LARGE = 1_500_000;
    private static final int PACKET = 60_000;

    private final SpareArrays spares = new SpareArrays();

    @Test
    void aLargeArrayServesTheNextConnectionThatNeedsAsMuch() {
        byte[] first = receive('a', LARGE);

        assertThat(receive('b', LARGE / 3)).isNotSameAs(first);
        assertThat(receive('c', 2 * LARGE)).isNotSameAs(first);
        assertThat(receive('d', LARGE)).isSameAs(first);
    }

    @Test
    void sparesGoOnceAPeriodHasPassedWithNoLargeRequest() {
        byte[] first = receive('a', LARGE);
        spares.trim();
        assertThat(receive('b', LARGE)).isSameAs(first);

        spares.trim();
        spares.trim();
        assertThat(receive('c', LARGE)).isNotSameAs(first);
    }

    /** Returns the array in which a new connection's request ended up. */
    private byte[] receive(char letter, int length) {
        String value = String.valueOf(letter).repeat(length);
        byte[] wire = ("*1\r\n$" + length + "\r\n" + value + "\r\n").getBytes(US_ASCII);
        InputBuffer input = new InputBuffer(spares);
        RequestParser parser = new RequestParser();
        Request request = new Request();
        for (int at = 0; !parser.parse(input, input.start(), request); at += PACKET) {
            input.append(Unpooled.wrappedBuffer(wire, at, Math.min(PACKET, wire.length - at)));
        }
        assertThat(request.argument(0).equals(Slice.of(value))).isTrue();
        byte[] array = input.array();
        input.consume(wire.length);
        return array;
    }
}
