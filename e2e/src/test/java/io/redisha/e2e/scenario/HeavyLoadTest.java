package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each must fit in the memory limit that the operator derives. */
@OnCluster
@Slow
class HeavyLoadTest {
    private static final long MI = 1 << 20;
    private static final Duration CHURN = Duration.ofMinutes(Integer.getInteger("churn.minutes", 5));
    private static final List<Integer> LONGEST_VALUES = List.of(200, 2_000, 50_000, 1_000_000);

    @Test
    void tenThousandConnectionsAreHeld(Namespace namespace) {
        try (Group group = Group.apply(namespace, Testbed.manifest("cache", "{config: {maxclients: 10100}}"))) {
            Pod master = group.master();
            group.client().usePool(master.ip(), 10_000);

            Expect.noLostWrite(group, () -> {
                for (int pass = 0; pass < 2; pass++) {
                    assertThat(group.client().setOnEachOfPool("crowded")).containsOnly("OK");
                }
                assertThat(group.info(master.ip()).number("connected_clients")).isGreaterThan(10_000);
            });

            assertUndisturbed(group, master);
        }
    }

    @Test
    void clientsThatNeverReadCostTheOthersNothing(Namespace namespace) {
        try (Group group = Group.apply(namespace, Testbed.manifest("cache", "{}"))) {
            Pod master = group.master();
            group.call(master.ip(), "SETRANGE", "large", "1000000", "x");
            group.client().usePool(master.ip(), 200);

            Expect.noLostWrite(group, () -> {
                group.client().getOnEachOfPoolAndNeverRead("large", 500);
                Expect.throughout(Duration.ofSeconds(15), () -> {
                    assertThat(group.call(master.ip(), "GET", "large")).hasSize(1_000_001);
                    group.client().churn(MI);
                });
            });

            assertUndisturbed(group, master);
        }
    }

    /** Sizes shift, so freed memory must be reused in other shapes. The heap takes two minutes to reach its size. */
    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void churnAtMaxMemoryLeaksNothing(Cluster cluster, Namespace namespace) {
        String spec = "{maxMemory: 64Mi, config: {maxmemory-policy: allkeys-lru}}";
        try (Group group = Group.apply(namespace, Testbed.manifest("cache", spec))) {
            Pod master = group.master();
            Instant end = Instant.now().plus(CHURN);
            List<Long> peaks = new ArrayList<>();

            while (peaks.size() < 4 || Instant.now().isBefore(end)) {
                LONGEST_VALUES.forEach(longest -> group.client().fill(64 * MI, longest));
                peaks.add(cluster.processes().peakResidentKibibytes(namespace, master));
            }

            IO.println("The master's peak resident KiB after each %d MiB: %s"
                    .formatted(64 * LONGEST_VALUES.size(), peaks));
            assertThat(peaks.getLast()).isLessThan(peaks.get(peaks.size() / 2) * 11 / 10);
            assertUndisturbed(group, master);
        }
    }

    private static void assertUndisturbed(Group group, Pod master) {
        assertThat(group.master()).isEqualTo(master);
        assertThat(group.members()).allMatch(pod -> group.namespace().restarts(pod) == 0);
    }
}
