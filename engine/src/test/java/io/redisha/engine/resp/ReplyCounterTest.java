package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ReplyCounterTest {
    private static final List<String> LINES = List.of(
            "+OK", "+", "-ERR no-1 $3", ":-12", ",-1.5e10", "_", "#t", "$-1", "*-1", "(123456789012345678901234");
    private static final List<String> PAYLOADS = List.of("", "a", "\r\n", "*2\r\n$1\r\n", "x".repeat(300));

    @Property(seed = "1", tries = 300)
    void findsTheEndOfEachReplyHoweverTheBytesAreSplit(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder stream = new StringBuilder();
        List<Integer> ends = new ArrayList<>();
        while (ends.size() < 20) {
            ends.add(stream.append(reply(random, 3)).length());
        }
        byte[] bytes = stream.toString().getBytes(ISO_8859_1);
        ReplyCounter counter = new ReplyCounter();
        List<Integer> found = new ArrayList<>();
        int at = 0;
        while (at < bytes.length) {
            at = counter.advance(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(1 << random.nextInt(10))));
            if (counter.hasEnded()) {
                found.add(at);
            }
        }
        assertThat(found).isEqualTo(ends);
    }

    private static String reply(Random random, int depth) {
        int kind = random.nextInt(depth == 0 ? 2 : 3);
        if (kind == 0) {
            return LINES.get(random.nextInt(LINES.size())) + "\r\n";
        }
        if (kind == 1) {
            String payload = PAYLOADS.get(random.nextInt(PAYLOADS.size()));
            return "$=!".charAt(random.nextInt(3)) + Integer.toString(payload.length()) + "\r\n" + payload + "\r\n";
        }
        char type = "*~>%".charAt(random.nextInt(4));
        int count = random.nextInt(4);
        return type + Integer.toString(count) + "\r\n"
                + IntStream.range(0, type == '%' ? 2 * count : count)
                        .mapToObj(_ -> reply(random, depth - 1))
                        .collect(Collectors.joining());
    }
}
