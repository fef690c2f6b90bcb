package io.redisha.engine.store;

import static io.redisha.engine.store.CollectionFixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetsTest {
    @AutoClose
    private final CollectionFixture fixture = new CollectionFixture(ValueType.SET);

    private final Sets sets = fixture.keyspace.sets();
    private final long set = fixture.create();

    @ParameterizedTest
    @CsvSource({
        "%d, 20, intset",
        "%d, 512, intset",
        "%d, 3000, hashtable",
        "m%d, 128, listpack",
        "m%d, 400, hashtable",
        "%065d, 9, hashtable"
    })
    void behavesAsASet(String format, int members, String encoding) {
        Random random = new Random(members);
        Set<String> model = new HashSet<>();
        for (int step = 0; step < 1000 + 2 * members; step++) {
            long number = random.nextLong(members) - members / 2;
            String member = format.formatted(number * number * number * number * number);
            Slice name = Slice.of(member);
            assertThat(sets.contains(set, name)).isEqualTo(model.contains(member));
            if (random.nextInt(4) == 0) {
                assertThat(sets.remove(set, name)).isEqualTo(model.remove(member));
            } else {
                assertThat(sets.add(set, name)).isEqualTo(model.add(member));
                assertThat(model.contains(text(sets.name(set, sets.randomEntry(set)))))
                        .isTrue();
            }
            assertThat(sets.size(set)).isEqualTo(model.size());
        }

        assertThat(sets.encoding(set)).isEqualTo(encoding);
        assertThat(new HashSet<>(membersOf(set))).isEqualTo(model).hasSameSizeAs(membersOf(set));
        assertThat(new HashSet<>(membersOf(fixture.copyOf(set)))).isEqualTo(model);
        List<String> scanned = new ArrayList<>();
        sets.visit(set, entry -> scanned.add(text(sets.name(set, entry))));
        assertThat(scanned).isEqualTo(membersOf(set));
    }

    @ParameterizedTest
    @CsvSource({"512, intset", "513, hashtable"})
    void aTableThatWasReservedOutlastsAFirstMemberThatIsANumber(int expected, String encoding) {
        sets.expectAtLeast(set, expected);

        add("7");

        assertThat(sets.encoding(set)).isEqualTo(encoding);
        assertThat(membersOf(set)).containsExactly("7");
    }

    @Test
    void integersOfAnyWidthComeBackInAscendingOrder() {
        add("7", "-32768", "32768", "0", "9223372036854775807", "-2147483649", "-9223372036854775808");

        assertThat(membersOf(set))
                .containsExactly(
                        "-9223372036854775808", "-2147483649", "-32768", "0", "7", "32768", "9223372036854775807");
    }

    @ParameterizedTest
    @ValueSource(strings = {"01", "+1", "-0", " 1", "1 ", "1.0", "", "-", "9223372036854775808"})
    void textThatOnlyLooksLikeAnIntegerKeepsItsSpelling(String member) {
        add("1", "0");
        assertThat(sets.contains(set, Slice.of(member))).isFalse();

        add(member);

        assertThat(membersOf(set)).containsExactly("0", "1", member);
    }

    @Test
    void manyIntegersAndOneWordMakeATable() {
        IntStream.range(0, 300).forEach(i -> add(Integer.toString(i)));

        add("word");

        assertThat(sets.encoding(set)).isEqualTo("hashtable");
        assertThat(membersOf(set)).hasSize(301).contains("0", "299", "word");
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "a, b"})
    void forEachLeavesTheViewOfARunningCommandAlone(String first, String second) {
        add(first, second);
        Bytes held = sets.name(set, sets.find(set, Slice.of(first)));

        assertThat(membersOf(set)).hasSize(2);

        assertThat(text(held)).isEqualTo(first);
    }

    private void add(String... members) {
        for (String member : members) {
            assertThat(sets.add(set, Slice.of(member))).isTrue();
        }
    }

    private List<String> membersOf(long record) {
        List<String> members = new ArrayList<>();
        sets.forEach(record, member -> members.add(text(member)));
        return members;
    }
}
