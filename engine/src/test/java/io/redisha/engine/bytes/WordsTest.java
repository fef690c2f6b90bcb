package io.redisha.engine.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    @Test
    void splitsAtAnyWhiteSpace() {
        assertThat(split(" set\tkey   value\r")).hasValue(List.of("set", "key", "value"));
        assertThat(split(" \t")).hasValue(List.of());
    }

    @Test
    void doubleQuotesTakeEscapes() {
        assertThat(split("\"a b\" \"\\x41\\n\\\"\\\\\\q\" \"\" \"\\xZ1\\x4\""))
                .hasValue(List.of("a b", "A\n\"\\q", "", "xZ1x4"));
    }

    @Test
    void singleQuotesEscapeOnlyThemselves() {
        assertThat(split("'it\\'s' '\\n\\x41' '\"'")).hasValue(List.of("it's", "\\n\\x41", "\""));
    }

    @Test
    void aQuoteMayOpenInsideAWord() {
        assertThat(split("a\"b c\" d\\n")).hasValue(List.of("ab c", "d\\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"", "'a", "\"a\\\"", "\"a\\", "\"a\"b", "'a''b'"})
    void refusesUnbalancedQuotes(String line) {
        assertThat(split(line)).isEmpty();
    }

    @Property(seed = "1")
    void readsBackWhatItQuoted(
            @ForAll @Size(max = 4) List<@CharRange(to = '\u00ff') @StringLength(max = 8) String> words) {
        String line = words.stream().map(Words::quote).collect(joining(" "));
        assertThat(line).doesNotContain("\n", "\r");
        assertThat(split(line)).hasValue(words);
    }

    private static Optional<List<String>> split(String text) {
        byte[] line = text.getBytes(UTF_8);
        List<String> words = new ArrayList<>();
        Words.Sink sink = (array, offset, length) -> words.add(new String(array, offset, length, UTF_8));
        return Words.split(line, 0, line.length, new byte[line.length], sink) ? Optional.of(words) : Optional.empty();
    }
}
