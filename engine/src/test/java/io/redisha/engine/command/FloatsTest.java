package io.redisha.engine.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.bytes.Slice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FloatsTest {
    /** The sums are those of Redis 7.2 on x86-64. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            0.1,                    0.2,     0.3
            10.50,                  0.1,     10.6
            5.0e3,                  2.0E+2,  5200
            1000.1,                 0.2,     1000.29999999999999999
            1,                      -1,      0
            -1e-20,                 0,       0
            1e-17,                  0,       0.00000000000000001
            1e30,                   1,       1000000000000000000024696061952
            18446744073709551616,   1,       18446744073709551616
            18446744073709551616,   3,       18446744073709551620
            +.5,                    5.,      5.5
            0x1.8p1,                -0X10,   -13
            1e-4950,                1,       1
            0e999999999999,         -0,      0
            """)
    void addsAsRedisDoes(String a, String b, String sum) {
        assertThat(sum(a, b)).isEqualTo(sum);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " 1",
                "1 ",
                "1\0",
                ".",
                "e5",
                "1e",
                "1f",
                "1d",
                "0x",
                "--1",
                "nan",
                "infinit",
                "1.2e4932",
                "1e-4952",
                "1e999999999",
                "1e-999999999",
                "1e99999999999999999999",
                "0x1p16384"
            })
    void refusesWhatIsNotANumberInRange(String text) {
        assertThatThrownBy(() -> sum(text, "0")).isSameAs(CommandException.NOT_A_FLOAT);
    }

    @ParameterizedTest
    @CsvSource({"inf, 1", "1, -Infinity", "inf, -inf", "inf, -1e4932", "1e4932, 1e4932"})
    void refusesASumThatIsNotFinite(String a, String b) {
        assertThatThrownBy(() -> sum(a, b)).hasMessage("ERR increment would produce NaN or Infinity");
    }

    @Test
    void readsBackTheLargestSumButNothingMuchLonger() {
        String largest = sum("-1.1e4932", "0");
        assertThat(largest).hasSize(4934);
        assertThat(sum(largest, "1")).isEqualTo(largest);
        assertThatThrownBy(() -> sum("0".repeat(5120), "0")).isSameAs(CommandException.NOT_A_FLOAT);
    }

    private static String sum(String a, String b) {
        return Floats.sum(
                        Floats.parse(Slice.of(a), CommandException.NOT_A_FLOAT),
                        Floats.parse(Slice.of(b), CommandException.NOT_A_FLOAT))
                .toString();
    }
}
