package io.redisha.engine.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DoublesTest {
    @ParameterizedTest
    @CsvSource({
        "1, 1",
        "+1.50, 1.5",
        "-.5, -0.5",
        "5., 5",
        "007, 7",
        "1E3, 1000",
        "-0, -0",
        "0e999, 0",
        "INF, inf",
        "-Infinity, -inf",
        "0x10, 16",
        "0X1.8p1, 3",
        "0xfd, 253",
        "0x0, 0",
        "0.1, 0.1",
        "0.000001, 0.000001",
        "0.0000001, 1e-7",
        "0.0012345678, 0.0012345678",
        "0.00012345678, 1.2345678e-4",
        "1e18, 1000000000000000000",
        "1e19, 1e+19",
        "12345678901234567890, 12345678901234567000",
        "12345.1234567, 1.23451234567e+4",
        "4.9e-324, 5e-324",
        "1.7976931348623157e308, 1.7976931348623157e+308",
        "1e23, 99999999999999990000000"
    })
    void printsWhatItReadsAsRedisDoes(String typed, String printed) {
        assertThat(new Scratch().real(Doubles.parse(Slice.of(typed)))).hasToString(printed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " 1",
                "1 ",
                "+",
                ".",
                "--1",
                "+-1",
                "1e",
                "1f",
                "1d",
                "nan",
                "NaN",
                "infinit",
                "0x",
                "0x.",
                "0x1p",
                "1e309",
                "1e-400",
                "0x1p-2000",
                "1,5",
                "1\0",
                "1_0"
            })
    void refusesWhatIsNotAScore(String typed) {
        assertThatThrownBy(() -> Doubles.parse(Slice.of(typed))).isInstanceOf(NumberFormatException.class);
    }

    @Test
    void takesMoreForTheEndOfARange() {
        assertThat(Doubles.parseLeniently(Slice.of("("), 1)).isZero();
        assertThat(Doubles.parseLeniently(Slice.of("( \t2"), 1)).isEqualTo(2);
        assertThat(Doubles.parseLeniently(Slice.of("3\0x"), 0)).isEqualTo(3);
        assertThat(Doubles.parseLeniently(Slice.of("-1e999"), 0)).isEqualTo(Double.NEGATIVE_INFINITY);
        assertThatThrownBy(() -> Doubles.parseLeniently(Slice.of(" "), 0)).isInstanceOf(NumberFormatException.class);
    }

    @Test
    void everyDoubleReadsBackAsItself() {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 100_000; i++) {
            assertReadsBack(Double.longBitsToDouble(random.nextLong(Double.doubleToLongBits(Double.MAX_VALUE))));
            assertReadsBack(-random.nextInt(1_000_000) / 1000.0);
        }
        for (double power = Double.MIN_VALUE; Double.isFinite(power); power *= 2) {
            assertReadsBack(power);
            assertReadsBack(Math.nextDown(power));
        }
    }

    private static void assertReadsBack(double value) {
        byte[] room = new byte[Doubles.MAX_LENGTH];
        Slice text = new Slice().set(room, 0, Doubles.write(value, room, 0));
        assertThat(Double.parseDouble(text.toString())).isEqualTo(value);
        assertThat(Doubles.parse(text)).isEqualTo(value);
    }
}
