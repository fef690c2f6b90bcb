package io.redisha.engine.resp;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.redisha.engine.fuzz.Inputs;
import io.redisha.engine.fuzz.Target;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Replies mean the same however they arrive, and the counter finds the same ends. */
public final class ReplyFuzzer implements Target {
    private record Outcome(List<Reply> replies, String error) {}

    @Override
    public List<byte[]> seeds() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RespWriter out = new RespWriter(bytes::write);
        out.ok().error("ERR no").integer(-7).nil().nilArray();
        out.array(2).strings(List.of("a", "")).array(0).drain();
        return List.of(bytes.toByteArray());
    }

    @Override
    public boolean accepts(byte[] input) {
        Outcome whole = parse(List.of(input));

        assertThat(parse(Inputs.pieces(input))).isEqualTo(whole);
        assertThat(count(Inputs.pieces(input))).isEqualTo(count(List.of(input)));
        assertThat(count(List.of(input))).isGreaterThanOrEqualTo(whole.replies().size());
        return whole.error() == null;
    }

    private static Outcome parse(List<byte[]> pieces) {
        InputBuffer input = new InputBuffer();
        ReplyParser parser = new ReplyParser(input);
        List<Reply> replies = new ArrayList<>();
        try {
            for (byte[] piece : pieces) {
                input.append(Unpooled.wrappedBuffer(piece));
                Stream.generate(parser::take).takeWhile(Objects::nonNull).forEach(replies::add);
            }
            return new Outcome(replies, null);
        } catch (IllegalArgumentException e) {
            return new Outcome(replies, e.getMessage());
        }
    }

    private static int count(List<byte[]> pieces) {
        ReplyCounter counter = new ReplyCounter();
        int count = 0;
        for (byte[] piece : pieces) {
            for (int at = 0; at < piece.length; count += counter.hasEnded() ? 1 : 0) {
                at = counter.advance(piece, at, piece.length);
            }
        }
        return count;
    }
}
