package io.redisha.engine.config;

import java.math.BigDecimal;
import java.util.List;

/** What is recorded about the time that commands take. */
public final class TimingSettings {
    public final Setting<Long> slowMicros;
    public final Setting<Long> slowLogEntries;
    public final Setting<Long> spikeMillis;
    public final Setting<Boolean> histograms;
    public final Setting<List<Double>> percentiles;

    TimingSettings(Registry registry) {
        slowMicros = registry.live("slowlog-log-slower-than", Format.atLeast(-1), 10_000L);
        slowLogEntries = registry.live("slowlog-max-len", Format.atLeast(0), 128L);
        spikeMillis = registry.live("latency-monitor-threshold", Format.atLeast(0), 0L);
        histograms = registry.live("latency-tracking", Format.YES_NO, true);
        percentiles = registry.live(
                "latency-tracking-info-percentiles",
                new Format<>(
                        (arguments, _) -> Format.words(arguments).stream()
                                .map(TimingSettings::percentile)
                                .toList(),
                        values -> Format.join(
                                values.stream().map(TimingSettings::print).toList())),
                List.of(50.0, 99.0, 99.9));
    }

    public static String print(double percentile) {
        return BigDecimal.valueOf(percentile).stripTrailingZeros().toPlainString();
    }

    private static double percentile(String text) {
        double value = Double.parseDouble(text);
        if (value >= 0 && value <= 100) {
            return value;
        }
        throw new IllegalArgumentException("a percentile must be between 0 and 100");
    }
}
