package io.redisha.e2e.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger();

    @Test
    void onlyAcknowledgedWritesThatAreMissingCountAsLost() {
        ledger.acknowledge(0, millis(0));
        ledger.acknowledge(1, millis(1));
        ledger.fail(); // 2, which happened
        ledger.fail(); // 3, which did not
        ledger.acknowledge(4, millis(2));

        assertThat(ledger.report(Route.SENTINEL, List.of("0", "2", "4"), millis(3)))
                .isEqualTo(new WriteReport(Route.SENTINEL, 3, 2, 1, 1));
    }

    @Test
    void theOutageIsTheLongestGapAfterTheFirstAcknowledgement() {
        ledger.acknowledge(0, millis(5_000));
        ledger.acknowledge(1, millis(5_700));
        ledger.acknowledge(2, millis(5_800));

        assertThat(outageWhenStoppedAt(5_900)).isEqualTo(700);
    }

    @Test
    void anOutageThatNeverEndsLastsUntilTheWriterStops() {
        ledger.acknowledge(0, millis(100));

        assertThat(outageWhenStoppedAt(9_100)).isEqualTo(9_000);
    }

    @Test
    void writesThatWereLostDoNotShortenTheGapBetweenSurvivors() {
        for (int number = 0; number < 10; number++) {
            ledger.acknowledge(number, 100L * number);
        }
        List<Long> survivors = ledger.survivorNanos(List.of("9", "0", "8", "4", "4", "10"));

        assertThat(survivors).containsExactlyInAnyOrder(0L, 400L, 800L, 900L);
        assertThat(Ledger.longestGapNanos(350, survivors, 950)).isEqualTo(400);
        assertThat(Ledger.longestGapNanos(450, survivors, 700)).isEqualTo(250);
    }

    private long outageWhenStoppedAt(long millis) {
        return ledger.report(Route.SENTINEL, List.of(), millis(millis)).outageMillis();
    }

    private static long millis(long millis) {
        return Duration.ofMillis(millis).toNanos();
    }
}
