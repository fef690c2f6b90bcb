package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.api.Units;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

class WriteRateTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration WINDOW = Duration.ofSeconds(30);

    @Test
    void aBurstIsNotThinnedByTheTimeBetweenSamples() {
        var rate = new WriteRate(START, 0);
        rate.observe(START, "a", 0, WINDOW);
        rate.observe(START.plusSeconds(29), "a", 0, WINDOW);

        assertThat(rate.observe(START.plusSeconds(40), "a", 3000, WINDOW)).isEqualTo(100);
    }

    @Test
    void thePeakIsMeasuredOverTheWindowAndKeptForAnHour() {
        var rate = new WriteRate(START, 0);
        var seen = new ArrayList<Long>();
        for (int second : new int[] {0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 3660, 3665, 3675, 3685}) {
            seen.add(rate.observe(START.plusSeconds(second), "a", 900L * Math.min(second, 60), WINDOW));
        }

        assertThat(seen)
                .containsExactly(0L, 300L, 600L, 900L, 900L, 900L, 900L, 900L, 900L, 900L, 900L, 600L, 300L, 0L);
    }

    @Test
    void aKnownPeakOutlivesTheOperatorAndAnotherMastersOffsetIsNoBurst() {
        var rate = new WriteRate(START, 70);
        rate.observe(START, "a", 0, WINDOW);

        assertThat(rate.observe(START.plusSeconds(1), "b", Units.GI, WINDOW)).isEqualTo(70);
    }
}
