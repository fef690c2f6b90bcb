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
import io.redisha.e2e.group.MasterFault;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnCluster
class FailoverTest {
    @ParameterizedTest
    @EnumSource
    void writersFollowAndLoseNothingWhenTheMasterEnds(MasterFault fault, Cluster cluster, Group group) {
        Pod old = group.master();

        Expect.noLostWrite(group, () -> fault.inflict(cluster, group.namespace(), old));

        String successor = group.master().name();
        assertThat(successor).isNotEqualTo(old.name());
        assertThat(group.answerers(group.masterService(), 20)).containsOnly(successor);
        String occasion = fault == MasterFault.KILL ? "(lost its process|stopped answering)" : "was deleted";
        Expect.failoverEvent(group, old.name() + " " + occasion + ". " + successor + " took over");
    }

    /** The writers still reach it, which is when Redis acknowledges writes that it then throws away. */
    @Test
    void aMasterThatIsCutOffFromItsGroupLosesNoWrite(Cluster cluster, Group group) {
        Pod old = group.master();
        List<Pod> others = Stream.concat(group.replicas().stream(), group.sentinelPods().stream())
                .toList();

        Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.partition(List.of(old), others)) {
                eventually("a replica to take over")
                        .until(() -> !group.master().name().equals(old.name()));
                group.awaitWrites(Route.values());
            }
        });
    }

    @Test
    void allClientsFollowWhenTheNodeOfTheMasterAndOfTheOperatorsLeaderLosesPower(Cluster cluster, Group group) {
        assumeTrue(cluster.powerSwitch().isPresent(), cluster.providerName() + " cannot cut a node's power");
        assertThat(cluster.nodes())
                .as("the nodes of the data pods")
                .containsExactlyInAnyOrderElementsOf(
                        group.dataPods().stream().map(Pod::node).toList());
        String doomed =
                eventually("a leader").until(cluster::leader, Pod::ready).node();
        Pod old = moveMasterTo(doomed, group);
        List<Pod> survivors = group.replicas();
        group.moveClientTo(survivors.getFirst().node());

        List<WriteReport> reports = Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.powerSwitch().orElseThrow().powerOff(old.node())) {
                eventually("a replica to take over")
                        .until(() -> survivors.stream()
                                .anyMatch(pod -> group.info(pod.ip()).isMaster()));
                group.awaitWrites(Route.values());
                assertThat(cluster.leader().node()).isNotEqualTo(doomed);
            }
        });

        IO.println("With the master's and the leader's node off: " + reports);
        assertThat(group.master().name()).isNotEqualTo(old.name());
        Expect.schedulable(group, doomed);
    }

    private static Pod moveMasterTo(String node, Group group) {
        Pod wanted = group.dataPods().stream()
                .filter(pod -> pod.node().equals(node))
                .findFirst()
                .orElseThrow();
        Changes.moveMaster(group, wanted);
        return wanted;
    }
}
