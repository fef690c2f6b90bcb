package io.redisha.engine.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            *,        '',    true
            '',       '',    true
            '',       a,     false
            ?,        '',    false
            a,        A,     false
            [c-a],    b,     true
            [^a-c],   d,     true
            [\\]],    ],     true
            [],       a,     false
            [ab,      b,     true
            a\\,      a\\,   true
            \\?,      a,     false
            ??,       \u00e9, true
            """)
    void followsRedisInTheCorners(String pattern, String text, boolean matches) {
        assertThat(matches(pattern, text)).isEqualTo(matches);
    }

    @Property(seed = "1", tries = 5000)
    void agreesWithARegularExpression(
            @ForAll("elements") List<String> elements,
            @ForAll @Chars({'a', 'b', 'c', '*'}) @StringLength(max = 6) String text) {
        List<String> translated = elements.stream()
                .map(element -> switch (element) {
                    case "*" -> ".*";
                    case "?" -> ".";
                    default -> element;
                })
                .toList();
        assertThat(matches(String.join("", elements), text)).isEqualTo(text.matches(String.join("", translated)));
    }

    @Provide
    Arbitrary<List<String>> elements() {
        return Arbitraries.of("*", "?", "a", "b", "[ab]", "[^a]", "[b-c]", "\\*")
                .list()
                .ofMaxSize(5);
    }

    @Test
    void manyStarsNeitherOverflowTheStackNorTakeForever() {
        assertThat(matches("a*".repeat(50_000) + "b", "a".repeat(100_000))).isFalse();
    }

    private static boolean matches(String pattern, String text) {
        return Glob.matches(Slice.of(pattern), Slice.of(text));
    }
}
