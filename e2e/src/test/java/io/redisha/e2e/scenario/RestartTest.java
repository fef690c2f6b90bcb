package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

@OnCluster
class RestartTest {
    private final String value = UUID.randomUUID().toString();

    /** Replicas redial every second, and cluster DNS gives them a replaced pod's address within five. */
    private static final Duration TIME_TO_REDIAL = Duration.ofSeconds(8);

    /** The master is back before any failover, which is when Redis loses everything. */
    @Test
    void anAsynchronousMasterThatReturnsEmptyDoesNotWipeItsReplicas(Cluster cluster, Group group) {
        group.edit("{replication: {acknowledge: Async}}");
        writeEverywhere(group);
        Namespace namespace = group.namespace();
        Pod master = group.master();
        List<Pod> replicas = group.replicas();

        try (Fault _ = cluster.network().partition(group.sentinelPods(), replicas)) {
            namespace
                    .kubectl("delete", "pvc/data-" + master.name(), "--wait=false")
                    .run();
            group.delete(List.of(master));
            eventually("the master's pod to return empty")
                    .until(() -> group.info(namespace.pod(master.name()).ip()).number("master_repl_offset") == 0);

            Expect.throughout(TIME_TO_REDIAL, () -> assertHaveTheValue(replicas, group));
            assertThat(group.dataPods()).noneMatch(pod -> group.info(pod.ip()).isMaster());
        }
        group.awaitHealthy();

        assertThat(group.master().name()).isNotEqualTo(master.name());
        assertEveryNodeHasTheValue(group);
        group.edit("{replication: {acknowledge: Quorum}}");
    }

    @Test
    void aMasterThatCrashesAndReturnsEmptyBeforeAnyFailoverLosesNoWrite(Cluster cluster, Group group) {
        writeEverywhere(group);
        Namespace namespace = group.namespace();
        Pod master = group.master();

        Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.network().partition(group.sentinelPods(), group.replicas())) {
                namespace
                        .kubectl("delete", "pvc/data-" + master.name(), "--wait=false")
                        .run();
                cluster.processes().kill(namespace, master);
                group.delete(List.of(master));
                eventually("the master's pod to return")
                        .until(() -> group.call(namespace.pod(master.name()).ip(), "PING")
                                .equals("PONG"));
                Expect.throughout(
                        TIME_TO_REDIAL,
                        () -> assertThat(group.info(namespace.pod(master.name()).ip())
                                        .isMaster())
                                .isFalse());
            }
        });

        assertEveryNodeHasTheValue(group);
    }

    @Test
    void aGroupWhosePodsAreAllDeletedReturnsWithItsData(Group group) {
        writeEverywhere(group);

        Expect.noLostWrite(group, () -> group.delete(group.members()));

        assertEveryNodeHasTheValue(group);
    }

    @Test
    void aGroupOfOnePodTakesWritesAndKeepsThemOverARestart(Namespace namespace) {
        try (Group group = Group.apply(namespace, Testbed.manifest("solo", "{replicas: 1}"))) {
            writeEverywhere(group);

            group.delete(group.dataPods());
            group.awaitHealthy();

            assertThat(group.dataPods()).hasSize(1);
            assertEveryNodeHasTheValue(group);
            assertThat(group.call(group.masterService(), "DEL", "precious")).isEqualTo("1");
        }
    }

    private void writeEverywhere(Group group) {
        group.call(group.masterService(), "SET", "precious", value);
        eventually("the write to replicate").untilAsserted(() -> assertEveryNodeHasTheValue(group));
    }

    private void assertEveryNodeHasTheValue(Group group) {
        assertHaveTheValue(group.dataPods(), group);
    }

    private void assertHaveTheValue(List<Pod> pods, Group group) {
        assertThat(pods)
                .extracting(pod -> group.call(pod.ip(), "GET", "precious"))
                .containsOnly(value);
    }
}
