package io.redisha.operator.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Quantity;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class UnitsTest {
    @Test
    void durationsTakeFractionsAndSeveralUnits() {
        assertThat(Units.duration("1m30s")).hasSeconds(90);
        assertThat(Units.duration("1.5s")).hasMillis(1500);
        assertThat(Units.duration("250ms")).hasMillis(250);
    }

    @Test
    void quantitiesTakeBinaryDecimalAndNoUnits() {
        assertThat(Stream.of("1.5Gi", "2M", "4k", "1024").map(text -> Units.bytes(new Quantity(text))))
                .containsExactly(1536 * Units.MI, 2_000_000L, 4_000L, 1024L);
    }

    @Property(seed = "1")
    void formattedBytesReadBackTheSame(
            @ForAll @LongRange(max = 1 << 20) long count, @ForAll @IntRange(max = 40) int shift) {
        assertThat(Units.bytes(new Quantity(Units.format(count << shift)))).isEqualTo(count << shift);
    }
}
