package io.redisha.engine.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongsTest {
    @Property(seed = "1")
    void writesAndReadsWhatTheJdkDoes(@ForAll long value) {
        assertRoundTrip(value);
    }

    @Test
    void countsDigitsRightAroundEveryPowerOfTen() {
        for (int exponent = 0; exponent <= 18; exponent++) {
            long power = BigInteger.TEN.pow(exponent).longValueExact();
            for (long value = power - 1; value <= power + 1; value++) {
                assertRoundTrip(value);
                assertRoundTrip(-value);
            }
        }
    }

    @Property(seed = "1")
    void refusesWhatNeedsMoreThan64Bits(
            @ForAll @BigRange(min = "9223372036854775808", max = "999999999999999999999") BigInteger large) {
        refusesAnythingButTheCanonicalForm(large.toString());
        refusesAnythingButTheCanonicalForm(large.not().toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "-", "+1", "01", "00", "-0", "-01", " 1", "1 ", "1.0", "1e3", "--1", "1/", "1:", "\u0661"})
    void refusesAnythingButTheCanonicalForm(String text) {
        assertThatThrownBy(() -> Longs.parse(Slice.of(text))).isInstanceOf(NumberFormatException.class);
    }

    private static void assertRoundTrip(long value) {
        byte[] array = new byte[3 + Longs.MAX_LENGTH];
        Slice written = new Slice().set(array, 3, Longs.write(value, array, 3) - 3);
        assertThat(written).hasToString(Long.toString(value));
        assertThat(Longs.parse(written)).isEqualTo(value);
    }
}
