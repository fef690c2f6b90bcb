package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.chaos.Chaos;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.Info;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The write rate and the reconnect time are those that the shared group declares. */
@OnCluster
class BacklogTest {
    private static final long MI = 1 << 20;
    private static final long WRITE_RATE = 2 * MI;
    private static final int RECONNECT_SECONDS = 30;
    static final long PAST_THE_BACKLOG = 130 * MI;

    private record Syncs(long partial, long full) {}

    @Test
    void everyNodeHasTheBacklogThatTheSpecImplies(Group group) {
        assertThat(group.dataPods())
                .extracting(pod -> group.info(pod.ip()).number("repl_backlog_size"))
                .containsExactly(120 * MI, 120 * MI, 120 * MI);
        assertThat(group.get("{.status.backlog.size}")).isEqualTo("120Mi");
    }

    @Test
    void aReplicaCutOffForTheReconnectTimeAtTheWriteRateResumesByPartialSync(Cluster cluster, Group group) {
        Syncs syncs = syncsAfterMissing(cluster, group, () -> {
            for (int second = 0; second < RECONNECT_SECONDS; second++) {
                group.client().churn(WRITE_RATE);
                Chaos.pause(Duration.ofSeconds(1));
            }
        });

        assertThat(syncs).isEqualTo(new Syncs(1, 0));
    }

    @Test
    void aReplicaThatMissedMoreThanTheBacklogResumesByOneFullSync(Cluster cluster, Group group) {
        assertThat(syncsAfterMissing(cluster, group, () -> group.client().churn(PAST_THE_BACKLOG)))
                .isEqualTo(new Syncs(0, 1));
    }

    private static Syncs syncsAfterMissing(Cluster cluster, Group group, Runnable writes) {
        Pod master = group.master();
        Pod replica = group.replicas().getFirst();
        Info before = group.info(master.ip());
        String marker = UUID.randomUUID().toString();

        Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.network().partition(List.of(master), List.of(replica))) {
                // Or the connection could outlive the partition, and nothing would need resuming.
                assertThat(group.call(replica.ip(), "CLIENT", "KILL", "TYPE", "master"))
                        .isEqualTo("1");
                writes.run();
                group.call(master.ip(), "SET", "marker", marker);
                assertThat(group.call(replica.ip(), "GET", "marker")).isNotEqualTo(marker);
            }
            // Polled three times a second, so the writes go on at their rate.
            eventually("the replica to catch up").until(() -> {
                group.client().churn(WRITE_RATE / 3);
                return group.call(replica.ip(), "GET", "marker").equals(marker);
            });
        });

        Info after = group.info(master.ip());
        eventually("the status to count the sync")
                .until(() -> group.get("{.status.backlog.partialSyncs} {.status.backlog.fullSyncs}")
                        .equals(after.text("sync_partial_ok") + " " + after.text("sync_full")));
        return new Syncs(
                after.number("sync_partial_ok") - before.number("sync_partial_ok"),
                after.number("sync_full") - before.number("sync_full"));
    }
}
