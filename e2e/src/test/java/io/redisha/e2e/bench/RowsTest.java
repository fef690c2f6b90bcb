package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowsTest {
    @Test
    void aDirectiveHoldsForTheRowsBelowItInItsSection() {
        List<Section> sections = RowFile.parse("""
                [a]
                first | GET k
                pipeline 8
                # A comment.
                transport tls
                second | GET k ;
                  GET l

                [b]
                config maxmemory 1mb
                third | GET k
                """.replace("\n", "\r\n"));

        assertThat(sections.stream().flatMap(section -> section.rows().stream()))
                .extracting(row -> row.name() + " " + row.stepsInBatch() + " " + row.tls())
                .containsExactly("a: first 32 false", "a: second 4 true", "b: third 32 false");
        assertThat(sections).extracting(Section::settings).containsExactly(Map.of(), Map.of("maxmemory", "1mb"));
    }

    @Test
    void aBadLineIsQuotedWithItsFault() {
        assertThatThrownBy(() -> RowFile.parse("[a]\nrow | GET {key}"))
                .hasMessage("Cannot read the line `row | GET {key}`: there is no placeholder {key}");
        assertThatThrownBy(() -> RowFile.parse("[a]\npipeline 0")).hasMessageEndingWith("0 is no positive number");
        assertThatThrownBy(() -> RowFile.parse("pipeline 1")).hasMessageEndingWith("it is in no section");
    }

    @Test
    void placeholdersAreFilledInForEachStep() throws IOException {
        Requests requests = new Requests(17, Map.of("sha", "abc".getBytes(UTF_8)));
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        int commands = requests.send(Template.parse("A {c}:{n} \"x ; {y}\" ; B {$sha} 2* {i}{<1}"), 2, out);

        assertThat(commands).isEqualTo(4);
        assertThat(out.toString(UTF_8).replace("\r\n", " "))
                .isEqualTo("*3 $1 A $4 17:0 $7 x ; {y} *4 $1 B $3 abc $2 00 $2 10 "
                        + "*3 $1 A $4 17:1 $7 x ; {y} *4 $1 B $3 abc $2 00 $2 10 ");

        out.reset();
        requests.send(Template.parse("{2KB}"), 1, out);
        assertThat(out.toString(UTF_8)).matches("\\*1\r\n\\$2048\r\n[a-z]{2048}\r\n");
    }

    @Test
    void repliesAreCountedAcrossReads() throws IOException {
        Replies replies = replies("+OK :-1 *2 $-1 *1 $1 - $300000 " + "-".repeat(300_000) + " *2 $1 a $2 bc ");

        replies.skip(4);

        assertThat(replies.string()).asString(UTF_8).isEqualTo("bc");
        assertThatThrownBy(() -> replies.skip(1)).isInstanceOf(EOFException.class);
    }

    @Test
    void anErrorAtAnyDepthOrANilFailsTheRun() {
        assertThatThrownBy(() -> replies("+OK -OOM ").skip(2)).hasMessage("a reply was an error: OOM");
        assertThatThrownBy(() -> replies("*2 :1 -WRONGTYPE ").skip(1)).hasMessageEndingWith("WRONGTYPE");
        assertThatThrownBy(() -> replies("$-1 ").skip(1)).hasMessageContaining("nil");
        assertThatThrownBy(() -> replies("*-1 ").skip(1)).hasMessageContaining("nil");
    }

    private static Replies replies(String lines) {
        return new Replies(new ByteArrayInputStream(lines.replace(" ", "\r\n").getBytes(UTF_8)));
    }
}
