package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestParserTest {
    private final Connection connection = new Connection();

    @Property(seed = "1", tries = 300)
    void anySplitOfTheBytesGivesTheSameRequests(@ForAll long seed) {
        Random random = new Random(seed);
        List<List<String>> sent = new ArrayList<>();
        StringBuilder wire = new StringBuilder();
        for (int i = 0; i < 10; i++) {
            boolean inline = random.nextInt(4) == 0;
            List<String> words = IntStream.range(0, random.nextInt(14))
                    .mapToObj(word -> inline ? "w" + random.nextInt() : text(random, random.nextInt(120)))
                    .toList();
            sent.add(words);
            wire.append(inline ? String.join(" ", words) + (random.nextBoolean() ? "\r\n" : "\n") : encode(words));
        }

        Connection split = new Connection().receiveInPieces(wire.toString(), random);

        assertThat(split.requests).isEqualTo(sent);
        assertThat(split.parser.error()).isNull();
        assertThat(split.input.size()).isZero();
    }

    @Property(seed = "1", tries = 2000)
    void anySplitOfDamagedBytesGivesTheSameOutcome(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder wire = new StringBuilder(
                encode(List.of("SET", "key", "a longer value")).repeat(2));
        wire.replace(random.nextInt(wire.length()), wire.length(), text(random, random.nextInt(3)));
        wire.append(encode(List.of("GET", "key")));

        Connection whole = new Connection().receive(wire.toString());
        Connection split = new Connection().receiveInPieces(wire.toString(), random);

        assertThat(split.requests).isEqualTo(whole.requests);
        assertThat(split.parser.error()).isEqualTo(whole.parser.error());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            *x~              | invalid multibulk length
            *~               | invalid multibulk length
            *01~             | invalid multibulk length
            *2147483648~     | invalid multibulk length
            *1~foo~          | expected '$', got 'f'
            *1~$-1~          | invalid bulk length
            *1~$x~           | invalid bulk length
            *1~$1001~        | invalid bulk length
            *1~$1~ab~        | invalid CRLF in request
            set "a b~        | unbalanced quotes in request
            """)
    void namesWhatIsMalformedAfterServingWhatCameBefore(String wire, String error) {
        connection.parser.setLimits(1000, true);
        connection.receive("PING\r\n" + wire.replace("~", "\r\n"));
        assertThat(connection.requests).containsExactly(List.of("PING"));
        assertThat(connection.parser.error()).isEqualTo(error);
    }

    @ParameterizedTest
    @CsvSource({"a, too big inline request", "*, too big mbulk count string", "*1~$, too big bulk count string"})
    void refusesALineThatNeverEnds(String start, String error) {
        connection.receive(start.replace("~", "\r\n") + "1".repeat(60_000));
        assertThat(connection.parser.error()).isNull();
        connection.receive("1".repeat(10_000));
        assertThat(connection.parser.error()).isEqualTo(error);
    }

    @ParameterizedTest
    @CsvSource({"*11~, unauthenticated multibulk length", "*1~$16385~, unauthenticated bulk length"})
    void strangersMaySendOnlySmallRequests(String wire, String error) {
        connection.parser.setLimits(Integer.MAX_VALUE, false);
        connection.receive(wire.replace("~", "\r\n"));
        assertThat(connection.parser.error()).isEqualTo(error);
    }

    @Test
    void anEmptyOrNegativeCountIsABlankRequest() {
        connection.receive("*0\r\n*-10\r\n\r\nPING\r\n");
        assertThat(connection.requests).containsExactly(List.of(), List.of(), List.of(), List.of("PING"));
    }

    @Test
    void aDeclaredLengthTakesNoMemory() {
        connection.receive("*2147483647\r\n$2147483647\r\nabc");
        assertThat(connection.parser.error()).isNull();
        assertThat(connection.requests).isEmpty();
        assertThat(connection.input.capacity()).isLessThan(1024);
    }

    @Test
    void aCopyOutlivesTheInputAndIsSentOnAsAnArray() {
        List<String> words = List.of("SET", "a b", "");
        for (String wire : List.of(encode(words), "SET \"a b\" ''\n")) {
            Request copy = connection.receive("PING\r\n" + wire).request.copy();
            connection.receive("x".repeat(40) + "\n");

            StringBuilder sent = new StringBuilder();
            RespWriter out =
                    new RespWriter((bytes, at, length) -> sent.append(new String(bytes, at, length, ISO_8859_1)));
            copy.writeTo(out);
            out.drain();
            assertThat(wordsOf(copy)).isEqualTo(words);
            assertThat(sent).hasToString(encode(words));
        }
    }

    private static String text(Random random, int length) {
        String alphabet = "\r\n*$-019a \"\0\u00ff";
        StringBuilder text = new StringBuilder();
        random.ints(length, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }

    private static String encode(List<String> words) {
        StringBuilder wire = new StringBuilder("*" + words.size() + "\r\n");
        words.forEach(word -> wire.append("$" + word.length() + "\r\n" + word + "\r\n"));
        return wire.toString();
    }

    private static List<String> wordsOf(Request request) {
        return IntStream.range(0, request.count())
                .mapToObj(i -> new String(request.argument(i).toArray(), ISO_8859_1))
                .toList();
    }

    private static final class Connection {
        final InputBuffer input = new InputBuffer();
        final RequestParser parser = new RequestParser();
        final Request request = new Request();
        final List<List<String>> requests = new ArrayList<>();

        Connection receive(String bytes) {
            input.append(Unpooled.wrappedBuffer(bytes.getBytes(ISO_8859_1)));
            while (parser.parse(input, input.start(), request)) {
                requests.add(wordsOf(request));
                input.consume(request.wire().length());
            }
            return this;
        }

        Connection receiveInPieces(String bytes, Random random) {
            int longest = 1 << random.nextInt(10);
            int at = 0;
            while (at < bytes.length() && parser.error() == null) {
                int end = Math.min(bytes.length(), at + 1 + random.nextInt(longest));
                receive(bytes.substring(at, end));
                at = end;
            }
            return this;
        }
    }
}
