package io.redisha.operator.api;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Quantities and durations, in the forms that the CRD admits. */
public final class Units {
    public static final long KI = 1L << 10;
    public static final long MI = 1L << 20;
    public static final long GI = 1L << 30;

    private static final List<String> SUFFIXES = List.of("", "Ki", "Mi", "Gi", "Ti");
    private static final Map<String, Long> MILLIS = Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);
    private static final Pattern DURATION_PART = Pattern.compile("([0-9.]+)(ms|s|m|h)");

    private Units() {}

    public static long bytes(Quantity quantity) {
        return quantity.getNumericalAmount().setScale(0, RoundingMode.CEILING).longValueExact();
    }

    public static Duration duration(String text) {
        return Duration.ofMillis(DURATION_PART
                .matcher(text)
                .results()
                .map(part -> new BigDecimal(part.group(1))
                        .multiply(new BigDecimal(Objects.requireNonNull(MILLIS.get(part.group(2))))))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .longValue());
    }

    /** In the largest binary unit that is exact, which is how the API server writes a quantity back. */
    public static String format(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, SUFFIXES.size() - 1);
        return (bytes >> (10 * unit)) + SUFFIXES.get(unit);
    }

    public static long roundUp(long bytes, long unit) {
        return Math.ceilDiv(bytes, unit) * unit;
    }
}
