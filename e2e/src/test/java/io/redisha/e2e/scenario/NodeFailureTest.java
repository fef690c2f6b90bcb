package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.client.History;
import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnCluster
@Slow
class NodeFailureTest {
    private static final long DOWN_AFTER_MILLIS = 2_000;

    @Test
    void aClientOnTheMastersCutOffNodeGetsNoAcknowledgementAndIsDisconnected(Cluster cluster, Group group) {
        Pod old = group.master();
        group.moveClientTo(old.node());
        List<Pod> pods = Stream.concat(group.members().stream(), Stream.of(group.clientPod()))
                .toList();
        List<Pod> inside =
                pods.stream().filter(pod -> pod.node().equals(old.node())).toList();
        List<Pod> outside = pods.stream().filter(pod -> !inside.contains(pod)).toList();

        Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.network().partition(inside, outside)) {
                assertThatThrownBy(() -> group.call(old.ip(), "SET", "stranded", "yes"))
                        .hasMessageContaining("Unexpected end of stream");
                List<Integer> acknowledged = acknowledged(group);
                Changes.awaitOtherMaster(group, old);
                Expect.throughout(
                        Duration.ofSeconds(5),
                        () -> assertThat(acknowledged(group)).isEqualTo(acknowledged));
            }
        });

        assertThat(group.call(old.ip(), "EXISTS", "stranded")).isEqualTo("0");
    }

    @Test
    void theNodeOfTheMasterAndOfTheOperatorsLeaderLosesPowerAndStaysOff(Cluster cluster, Group group) {
        Expect.powerSwitch(cluster);
        String doomed =
                eventually("a leader").until(cluster::leader, Pod::ready).node();
        Pod old = Changes.moveMasterTo(doomed, group);
        group.moveClientTo(group.replicas().getFirst().node());

        List<WriteReport> reports = Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.nodes().powerOff(doomed)) {
                group.awaitWrites(Route.values());
                assertThat(cluster.leader().node()).isNotEqualTo(doomed);
                assertThat(Expect.condition(group, "Degraded", "FailoverImpossible"))
                        .contains(old.name());
            }
        });

        IO.println("With the master's and the leader's node off: " + reports);
        assertThat(group.master().name()).isNotEqualTo(old.name());
        assertThat(Expect.outageMillis(reports, Route.SENTINEL)).isLessThan(DOWN_AFTER_MILLIS + 500);
        assertThat(Expect.outageMillis(reports, Route.MASTER_SERVICE)).isLessThan(10_000);
    }

    /** The client's node goes last, once it has handed over what was acknowledged. */
    @Test
    void everyNodeLosesPowerAndReturns(Cluster cluster, Group group) {
        Expect.powerSwitch(cluster);
        String masterNode = group.master().node();
        List<String> others = group.replicas().stream().map(Pod::node).toList();
        group.moveClientTo(masterNode);
        group.client().startWriters();
        group.awaitWrites(Route.values());

        Fault first = cluster.nodes().powerOff(others.getFirst());
        Fault second = cluster.nodes().powerOff(others.getLast());
        List<History> histories = group.client().haltWriters();
        Fault.all(List.of(first, second, cluster.nodes().powerOff(masterNode))).close();

        group.moveClientTo(masterNode);
        group.awaitHealthy();
        assertThat(Expect.noAnomaly(group.client().check(histories))).allMatch(report -> report.acknowledged() >= 100);
        assertThat(group.condition("PossibleDataLoss", "status")).isEqualTo("False");
    }

    @Test
    void aDrainWaitsWhileAnotherReplicaSyncs(Cluster cluster, Group group) {
        Pod syncing = group.replicas().getFirst();
        Pod drained = group.replicas().getLast();
        Command drain = group.namespace()
                .kubectl("drain", drained.node(), "--pod-selector=app.kubernetes.io/component=data")
                .with("--delete-emptydir-data");

        Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.nodes().cordon(List.of(drained.node()))) {
                try (Fault _ = Changes.stallFullSync(cluster, group, syncing)) {
                    eventually("the syncing pod to be unready")
                            .until(() -> !group.namespace().pod(syncing.name()).ready());
                    assertThatThrownBy(drain.with("--timeout=8s")::run).hasMessageContaining("disruption budget");
                    assertThat(group.namespace().pod(drained.name())).isEqualTo(drained);
                }
                assertThat(drain.with("--timeout=2m").run()).contains(drained.name() + " evicted");
            }
        });
    }

    private static List<Integer> acknowledged(Group group) {
        return Stream.of(Route.values()).map(group.client()::acknowledged).toList();
    }
}
