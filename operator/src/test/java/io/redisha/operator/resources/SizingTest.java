package io.redisha.operator.resources;

import static io.redisha.operator.api.Units.GI;
import static io.redisha.operator.api.Units.MI;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Quantity;
import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.ReplicationSpec;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class SizingTest {
    @Test
    void thirtySecondsAtTwoMebibytesGiveABacklogOf120() {
        Sizing sizing = sizing("replication: {reconnectTime: 30s, writeRate: 2Mi}");

        assertThat(sizing.settings()).containsEntry("repl-backlog-size", Long.toString(120 * MI));
    }

    @Test
    void theDefaultPodIsAsTheManualSays() {
        Sizing sizing = sizing("{}");

        assertThat(List.of(sizing.backlog(), sizing.replicaBuffer(), sizing.heap(), sizing.direct(), sizing.pod()))
                .containsExactly(60 * MI, 93 * MI, 163 * MI, 128 * MI, 768 * MI);
    }

    @Property(seed = "1")
    void thePodHoldsEverythingAtItsLimitAndNoReplicaIsDroppedInsideTheBacklog(
            @ForAll @LongRange(min = 16 * MI, max = 1024 * GI) long data,
            @ForAll @IntRange(min = 1, max = 600) int seconds,
            @ForAll @LongRange(min = 1024, max = 16 * MI) long rate,
            @ForAll @IntRange(min = 2, max = 12) int halves) {
        var replication = new ReplicationSpec(
                seconds + "s",
                new Quantity(Long.toString(rate)),
                halves / 2.0,
                null,
                "4s",
                ReplicationSpec.Acknowledge.QUORUM);
        Sizing sizing = Sizing.of(data, replication);

        assertThat(2 * sizing.backlog()).isGreaterThanOrEqualTo(seconds * rate * halves);
        assertThat(sizing.replicaBuffer()).isGreaterThanOrEqualTo(sizing.backlog() + sizing.largestRequest());
        assertThat(sizing.heap()).isGreaterThan(2 * sizing.largestRequest());
        assertThat(sizing.pod())
                .isGreaterThan(data + sizing.replicaBuffer() + sizing.heap() + sizing.direct() + 70 * MI);
    }

    private static Sizing sizing(String specYaml) {
        RedisHASpec spec = Crd.resource(specYaml).getSpec();
        return Sizing.of(spec.maxMemoryBytes(), spec.replication());
    }
}
