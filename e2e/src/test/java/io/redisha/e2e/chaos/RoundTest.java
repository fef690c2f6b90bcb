package io.redisha.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.chaos.Strike.Kind;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RoundTest {
    @Test
    void theSeedDecidesThePlan() {
        assertThat(rounds(1)).isEqualTo(rounds(1)).isNotEqualTo(rounds(2));
    }

    @Test
    void everyKindComesEarlyAndNoRoundLosesTwoVolumes() {
        LongStream.rangeClosed(1, 200).mapToObj(RoundTest::rounds).forEach(rounds -> {
            assertThat(rounds.stream()
                            .flatMap(round -> round.strikes().stream())
                            .limit(Kind.values().length))
                    .extracting(Strike::kind)
                    .containsExactlyInAnyOrder(Kind.values());
            assertThat(rounds)
                    .allSatisfy(round ->
                            assertThat(round.strikes()).extracting(Strike::kind).doesNotHaveDuplicates());
        });
    }

    private static List<Round> rounds(long seed) {
        return Round.plan(seed).limit(40).toList();
    }
}
