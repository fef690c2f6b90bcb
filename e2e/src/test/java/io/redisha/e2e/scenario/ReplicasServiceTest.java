package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
class ReplicasServiceTest {
    /** So many miss one of two replicas by chance once in 500 billion times. */
    private static final int CONNECTIONS = 40;

    @Test
    void readsSpreadOverTheReplicasBeforeAndAfterAFailover(Group group) {
        Pod old = group.master();
        assertReadsSettleOn(group.replicas(), group);

        group.delete(List.of(old));
        group.awaitHealthy();

        assertThat(group.replicas()).extracting(Pod::name).contains(old.name());
        assertReadsSettleOn(group.replicas(), group);
    }

    @Test
    void aSyncingReplicaGetsNoReadsUntilItIsInSync(Cluster cluster, Group group) {
        List<Pod> replicas = group.replicas();
        Pod syncing = replicas.getFirst();

        try (Fault _ = Changes.stallFullSync(cluster, group, syncing)) {
            assertReadsSettleOn(List.of(replicas.getLast()), group);
            assertThat(Changes.isSyncing(group, syncing)).isTrue();
        }

        assertReadsSettleOn(replicas, group);
    }

    /** Kubernetes takes a moment to move a Service. After that, no read may stray. */
    private static void assertReadsSettleOn(List<Pod> pods, Group group) {
        Runnable assertion = () -> assertThat(group.answerers(group.replicasService(), CONNECTIONS))
                .containsOnly(pods.stream().map(Pod::name).toArray(String[]::new));
        eventually("the replicas Service to move").untilAsserted(assertion::run);
        assertion.run();
    }
}
