package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnCluster
class RestartTest {
    private final String value = UUID.randomUUID().toString();

    /** No sentinel may take the master for down by its silence, which is when Redis loses everything. */
    @Test
    void aMasterThatReturnsEmptyDoesNotWipeItsReplicas(Namespace namespace) {
        try (Group group = Group.apply(namespace, Testbed.manifest("cache", "{sentinel: {downAfter: 10m}}"))) {
            writeEverywhere(group);
            Pod master = group.master();
            String claim = "persistentvolumeclaim/data-" + master.name();
            String volume = namespace.get(claim, "{.spec.volumeName}");

            namespace.kubectl("delete", claim, "--wait=false").run();
            group.delete(List.of(master));
            group.awaitHealthy();

            assertThat(namespace.get(claim, "{.spec.volumeName}")).isNotEqualTo(volume);
            assertThat(group.master().name()).isNotEqualTo(master.name());
            assertEveryNodeHasTheValue(group);
        }
    }

    @Test
    void aGroupWhosePodsAreAllDeletedReturnsWithItsData(Group group) {
        writeEverywhere(group);

        group.delete(Stream.concat(group.dataPods().stream(), group.sentinelPods().stream())
                .toList());
        group.awaitHealthy();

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
        assertThat(group.dataPods())
                .extracting(pod -> group.call(pod.ip(), "GET", "precious"))
                .containsOnly(value);
    }
}
