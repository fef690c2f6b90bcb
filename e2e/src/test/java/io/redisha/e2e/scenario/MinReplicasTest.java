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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnCluster
class MinReplicasTest {
    @Test
    void aMasterThatHasLostItsReplicasRefusesWritesAndServesReads(Cluster cluster, Group group) {
        // After maxLag it would step down.
        group.edit("{replication: {maxLag: 5m}}");
        Pod master = group.master();
        group.call(master.ip(), "SET", "kept", "yes");

        try (Fault _ = cluster.network().partition(List.of(master), group.replicas())) {
            group.call(master.ip(), "CLIENT", "KILL", "TYPE", "replica");
            eventually("writes to be refused")
                    .untilAsserted(() -> assertThatThrownBy(() -> group.call(master.ip(), "SET", "probe", "x"))
                            .hasMessageContaining("NOREPLICAS"));
            assertThat(group.call(master.ip(), "GET", "kept")).isEqualTo("yes");
            eventually("the status to say so")
                    .until(() -> group.condition("Ready", "reason").equals("NotEnoughReplicas"));
        }

        group.edit("{replication: {maxLag: null}}");
        assertThat(group.call(group.masterService(), "SET", "probe", "x")).isEqualTo("OK");
    }

    @ParameterizedTest
    @CsvSource({"min-replicas-to-write, 0, 1", "acknowledge, async, quorum"})
    void theOperatorPutsBackWhatKeepsWritesSafe(String setting, String unsafe, String safe, Group group) {
        for (Pod pod : group.dataPods()) {
            assertThat(group.call(pod.ip(), "CONFIG", "SET", setting, unsafe)).isEqualTo("OK");
        }

        Expect.settingEverywhere(group, setting, safe);
        group.awaitHealthy();
        assertThat(group.info(group.masterService()).number("quorum_w")).isOne();
    }
}
