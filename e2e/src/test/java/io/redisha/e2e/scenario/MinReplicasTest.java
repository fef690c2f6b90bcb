package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
class MinReplicasTest {
    @Test
    void aMasterThatHasLostItsReplicasRefusesWritesAndServesReads(Cluster cluster, Group group) {
        Pod master = group.master();
        group.call(master.ip(), "SET", "kept", "yes");

        try (Fault _ = cluster.partition(List.of(master), group.replicas())) {
            eventually("writes to be refused")
                    .untilAsserted(() -> assertThatThrownBy(() -> group.call(master.ip(), "SET", "probe", "x"))
                            .hasMessageContaining("NOREPLICAS"));
            assertThat(group.call(master.ip(), "GET", "kept")).isEqualTo("yes");
            eventually("the status to say so")
                    .until(() -> group.get("{.status.conditions[?(@.type=='Ready')].status}")
                            .equals("False"));
        }

        group.awaitHealthy();
        assertThat(group.call(group.masterService(), "SET", "probe", "x")).isEqualTo("OK");
    }

    @Test
    void theOperatorPutsTheSettingBack(Group group) {
        List<Pod> pods = group.dataPods();
        for (Pod pod : pods) {
            assertThat(group.call(pod.ip(), "CONFIG", "SET", "min-replicas-to-write", "0"))
                    .isEqualTo("OK");
        }

        eventually("the setting to return")
                .untilAsserted(() -> assertThat(pods)
                        .extracting(pod -> group.call(pod.ip(), "CONFIG", "GET", "min-replicas-to-write"))
                        .containsOnly("[min-replicas-to-write, 1]"));
    }
}
