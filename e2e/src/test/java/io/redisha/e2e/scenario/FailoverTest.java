package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
class FailoverTest {
    @Test
    void writersAndTheMasterServiceFollowWhenTheMastersPodIsDeleted(Group group) {
        Pod old = group.master();
        group.client().startWriters();
        group.awaitWrites(Route.values());

        group.delete(List.of(old));
        group.awaitWrites(Route.values());
        group.awaitHealthy();

        String successor = group.master().name();
        assertThat(successor).isNotEqualTo(old.name());
        assertThat(group.answerers(group.masterService(), 20)).containsOnly(successor);
        // A master that is told to stop lets its replicas catch up first.
        assertThat(group.client().stopWriters()).extracting(WriteReport::lost).containsExactly(0, 0);
    }

    /** The operator may be on the same node, so only Sentinel's clients are sure to follow while it is off. */
    @Test
    void sentinelClientsFollowWhenTheMastersNodeLosesPower(Cluster cluster, Group group) {
        assumeTrue(cluster.powerSwitch().isPresent(), cluster.providerName() + " cannot cut a node's power");
        Pod old = group.master();
        List<Pod> survivors = group.replicas();
        assertThat(cluster.nodes())
                .as("the nodes of the data pods")
                .containsExactlyInAnyOrderElementsOf(
                        group.dataPods().stream().map(Pod::node).toList());
        group.moveClientTo(survivors.getFirst().node());
        group.client().startWriters();
        group.awaitWrites(Route.values());

        try (Fault _ = cluster.powerSwitch().orElseThrow().powerOff(old.node())) {
            eventually("a replica to take over")
                    .until(() -> survivors.stream()
                            .anyMatch(pod -> group.info(pod.ip()).isMaster()));
            group.awaitWrites(Route.SENTINEL);
        }
        group.awaitHealthy();
        group.awaitWrites(Route.values());
        group.client().stopWriters();

        assertThat(group.master().name()).isNotEqualTo(old.name());
    }
}
