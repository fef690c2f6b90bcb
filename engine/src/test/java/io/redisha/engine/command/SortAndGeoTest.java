package io.redisha.engine.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SortAndGeoTest {
    @AutoClose
    private final CommandRunner runner = new CommandRunner();

    @Test
    void aPartialSortGivesTheStartOfAFullStableOne() {
        Random random = new Random(1);
        SortBuffer buffer = new SortBuffer();
        for (int round = 0; round < 300; round++) {
            int[] weights = random.ints(random.nextInt(round == 0 ? 20_000 : 200), -20, 20)
                    .toArray();
            buffer.clear();
            for (int weight : weights) {
                buffer.weigh(buffer.add(Slice.of("")), weight);
            }
            int wanted = random.nextInt(weights.length + 1);
            buffer.sort(wanted, (_, _) -> 0);

            assertThat(IntStream.range(0, wanted).map(buffer::itemAt).boxed().toList())
                    .isEqualTo(IntStream.range(0, weights.length)
                            .boxed()
                            .sorted(Comparator.comparingInt(item -> weights[item]))
                            .limit(wanted)
                            .toList());
        }
    }

    @Test
    void aStoredSortIsReplicatedAsItsResult() {
        runner.run("SADD s c a b");
        runner.run("SET w:a z");
        runner.run("SORT s BY w:* ALPHA STORE out");

        assertThat(runner.replicated()).contains("DEL out", "RPUSH out b c a");
    }

    @Test
    void sortRefusesWhatIsNoNumberAndStoresNothing() {
        for (String text : List.of("x", "1e999", "1e-999", "nan", "\"1 \"")) {
            runner.run("DEL l");
            runner.run("RPUSH l 1 " + text);

            assertThat(runner.run("SORT l STORE l")).contains("can't be converted into double");
            assertThat(runner.changedKeys).isEmpty();
        }
    }

    @Test
    void lcsRefusesPastItsLimitAndHandlesOneLongStringBelowIt() {
        runner.run("SETRANGE a 20000 x");
        runner.run("SET b yx");

        assertThat(runner.run("LCS a a")).contains("exceeds proto-max-bulk-len");
        assertThat(List.of(runner.run("LCS a b"), runner.run("LCS b a"))).containsOnly("x");
    }

    @Test
    void degreesAreTheExactValueRoundedHalfToEven() {
        Random random = new Random(1);
        GeoText text = new GeoText();
        for (int i = 0; i < 20_000; i++) {
            // A multiple of 2^-18 can lie halfway between two numbers of 17 decimals.
            double value = i % 2 == 0
                    ? Math.scalb(random.nextDouble(-180, 180), -random.nextInt(30))
                    : Math.scalb((double) random.nextInt(1 << 20), -18);
            BigDecimal expected = new BigDecimal(value).setScale(17, RoundingMode.HALF_EVEN);

            assertThat(text.degrees(value))
                    .hasToString(expected.stripTrailingZeros().toPlainString());
        }
    }
}
