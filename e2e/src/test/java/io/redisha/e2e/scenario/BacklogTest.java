package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.Info;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The shared group declares a reconnectTime of 30s and a writeRate of 2Mi. */
@OnCluster
class BacklogTest {
    private static final long MI = 1 << 20;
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
    void aReplicaThatMissedTheDeclaredWindowResumesByPartialSync(Cluster cluster, Group group) {
        assertThat(syncsAfterMissing(30 * 2 * MI, cluster, group)).isEqualTo(new Syncs(1, 0));
    }

    @Test
    void aReplicaThatMissedMoreThanTheBacklogResumesByOneFullSync(Cluster cluster, Group group) {
        assertThat(syncsAfterMissing(PAST_THE_BACKLOG, cluster, group)).isEqualTo(new Syncs(0, 1));
    }

    private static Syncs syncsAfterMissing(long bytes, Cluster cluster, Group group) {
        Pod master = group.master();
        Pod replica = group.replicas().getFirst();
        Info before = group.info(master.ip());
        String marker = UUID.randomUUID().toString();

        try (Fault _ = cluster.network().partition(List.of(master), List.of(replica))) {
            // Or the connection would outlive so short a partition, and nothing would need resuming.
            assertThat(group.call(replica.ip(), "CLIENT", "KILL", "TYPE", "master"))
                    .isEqualTo("1");
            group.client().churn(bytes);
            group.call(master.ip(), "SET", "marker", marker);
            assertThat(group.call(replica.ip(), "GET", "marker")).isNotEqualTo(marker);
        }
        eventually("the replica to catch up")
                .until(() -> group.call(replica.ip(), "GET", "marker").equals(marker));
        group.awaitHealthy();

        Info after = group.info(master.ip());
        eventually("the status to count the sync")
                .until(() -> group.get("{.status.backlog.partialSyncs} {.status.backlog.fullSyncs}")
                        .equals(after.text("sync_partial_ok") + " " + after.text("sync_full")));
        return new Syncs(
                after.number("sync_partial_ok") - before.number("sync_partial_ok"),
                after.number("sync_full") - before.number("sync_full"));
    }
}
