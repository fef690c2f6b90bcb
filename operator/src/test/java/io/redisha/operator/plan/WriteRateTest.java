package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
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
}
