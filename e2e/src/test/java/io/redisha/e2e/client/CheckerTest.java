package io.redisha.e2e.client;

import static io.redisha.e2e.client.Anomaly.Kind.LOST;
import static io.redisha.e2e.client.Anomaly.Kind.REORDERED;
import static io.redisha.e2e.client.Anomaly.Kind.REPEATED;
import static io.redisha.e2e.client.Anomaly.Kind.ROLLED_BACK;
import static io.redisha.e2e.client.Anomaly.Kind.STORED_THOUGH_REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.client.History.Append;
import io.redisha.e2e.client.History.Outcome;
import io.redisha.e2e.client.History.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckerTest {
    private final List<Append> appends = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();
    private long nowMillis;

    @Test
    void aWriteWithNoAnswerMayBeMissingOrLandLate() {
        acknowledge(1);
        fail(Outcome.UNANSWERED);
        fail(Outcome.UNANSWERED);
        acknowledge(2);
        read(0, 0, 3, 1);

        WriteReport report = check(0, 3, 1);

        assertThat(report.anomalies()).isEmpty();
        assertThat(List.of(report.acknowledged(), report.failed(), report.reads()))
                .containsExactly(2, 2, 1);
    }

    @Test
    void anAcknowledgedWriteThatIsMissingIsLost() {
        acknowledge(1);
        nowMillis = 7;
        acknowledge(2);
        acknowledge(2);

        assertThat(check(0, 2).anomalies()).containsExactly(new Anomaly(LOST, 1, 7));
    }

    @Test
    void aWriteThatIsStoredTwiceIsRepeated() {
        fail(Outcome.UNANSWERED);

        assertThat(check(0, 0).anomalies()).containsExactly(new Anomaly(REPEATED, 0, 0));
    }

    @Test
    void aWriteThatHasLeftItsAcknowledgedPlaceIsReordered() {
        fail(Outcome.UNANSWERED);
        acknowledge(1);

        assertThat(check(0, 1).anomalies()).containsExactly(new Anomaly(REORDERED, 1, 0));
    }

    @Test
    void aWriteBehindOneThatBeganAfterItsAcknowledgementIsReordered() {
        acknowledge(2);
        acknowledge(1);

        assertThat(check(1, 0).anomalies()).containsExactly(new Anomaly(REORDERED, 0, 0));
    }

    @Test
    void aWriteThatWasReadAndIsGoneIsRolledBackOnce() {
        acknowledge(1);
        fail(Outcome.UNANSWERED);
        fail(Outcome.UNANSWERED);
        read(1, 1, 2);
        read(1, 1);
        acknowledge(2);

        assertThat(check(0, 3).anomalies())
                .containsExactly(new Anomaly(ROLLED_BACK, 1, 0), new Anomaly(ROLLED_BACK, 2, 0));
    }

    @Test
    void aWriteThatGotAnErrorMustNotBeStored() {
        fail(Outcome.REFUSED);

        assertThat(check().anomalies()).isEmpty();
        assertThat(check(0).anomalies()).containsExactly(new Anomaly(STORED_THOUGH_REFUSED, 0, 0));
    }

    @Test
    void outagesRunFromTheFirstAcknowledgementUntilTheWriterStops() {
        for (long millis : List.of(5_000L, 5_700L, 5_710L)) {
            nowMillis = millis;
            acknowledge(appends.size() + 1);
        }
        nowMillis = 6_000;

        WriteReport report = check(0, 1, 2);

        assertThat(report.outageMillis()).isEqualTo(700);
        assertThat(report.outages())
                .containsExactly(new WriteReport.Outage(5_000, 5_700), new WriteReport.Outage(5_710, 6_000));
    }

    @Test
    void writesThatWereLostDoNotShortenTheGapBetweenSurvivors() {
        for (int number = 0; number < 10; number++) {
            nowMillis = 100L * number;
            acknowledge(number + 1);
        }
        fail(Outcome.UNANSWERED);
        List<Long> survivors = history().survivorNanos(List.of(9, 0, 8, 4, 4, 10));

        assertThat(survivors).containsExactlyInAnyOrder(0L, nanos(400), nanos(800), nanos(900));
        assertThat(Gap.longest(nanos(350), survivors, nanos(950))).hasMillis(400);
        assertThat(Gap.longest(nanos(450), survivors, nanos(700))).hasMillis(250);
    }

    private void acknowledge(long length) {
        appends.add(new Append(Outcome.ACKNOWLEDGED, nanos(nowMillis), length));
    }

    private void fail(Outcome outcome) {
        appends.add(new Append(outcome, nanos(nowMillis), 0));
    }

    private void read(int from, Integer... numbers) {
        reads.add(new Read(nanos(nowMillis), from, List.of(numbers)));
    }

    private History history() {
        return new History(Route.SENTINEL, "list", appends, reads, nanos(nowMillis), 0);
    }

    private WriteReport check(Integer... stored) {
        return Checker.check(history(), List.of(stored));
    }

    private static long nanos(long millis) {
        return Duration.ofMillis(millis).toNanos();
    }
}
