package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyParserTest {
    private final InputBuffer input = new InputBuffer();
    private final ReplyParser parser = new ReplyParser(input);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 1000})
    void readsEveryTypeInPiecesOfAnySize(int pieceLength) {
        String wire = "+OK~-ERR no~:-7~$4~a~b~$0~~$-1~*-1~*2~*0~*1~:1~".replace("~", "\r\n");
        List<Reply> replies = new ArrayList<>();
        for (int at = 0; at < wire.length(); at += pieceLength) {
            receive(wire.substring(at, Math.min(wire.length(), at + pieceLength)));
            for (Reply reply = parser.take(); reply != null; reply = parser.take()) {
                replies.add(reply);
            }
        }
        assertThat(replies)
                .containsExactly(
                        new Reply.Text("OK"),
                        new Reply.Failure("ERR no"),
                        new Reply.Int(-7),
                        new Reply.Text("a\r\nb"),
                        new Reply.Text(""),
                        new Reply.Nil(),
                        new Reply.Nil(),
                        new Reply.Array(
                                List.of(new Reply.Array(List.of()), new Reply.Array(List.of(new Reply.Int(1))))));
        assertThat(input.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"HTTP/1.1 400\r\n", "\r\n", ":x\r\n", "$9999999999\r\n", ":12\n", "$1\r\nabc\r\n", "*+1\r\n"})
    void refusesWhatIsNotResp2(String wire) {
        receive(wire);
        assertThatIllegalArgumentException().isThrownBy(parser::take);
    }

    @Test
    void refusesEndlessNesting() {
        receive("*1\r\n".repeat(100_000));
        assertThatIllegalArgumentException().isThrownBy(parser::take);
    }

    @Test
    void refusesAReplyThatOutgrowsItsLimit() {
        receive("*2147483647\r\n$2147483647\r\n");
        assertThat(parser.take()).isNull();
        receive("x".repeat(ReplyParser.MAX_REPLY_BYTES));
        assertThatIllegalArgumentException().isThrownBy(parser::take).withMessageContaining("longer than");
    }

    private void receive(String text) {
        input.append(Unpooled.wrappedBuffer(text.getBytes(UTF_8)));
    }
}
