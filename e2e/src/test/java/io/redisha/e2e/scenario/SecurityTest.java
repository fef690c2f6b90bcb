package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.DATA_PORT;
import static io.redisha.e2e.group.Group.SENTINEL_PORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
class SecurityTest {
    @Test
    void podsRunWhereTheRestrictedLevelIsEnforced(Cluster cluster, Group group) {
        Namespace operator = cluster.namespace(Cluster.OPERATOR_NAMESPACE);
        for (Namespace namespace : List.of(group.namespace(), operator)) {
            assertThatThrownBy(() -> namespace
                            .kubectl("run", "plain", "--image=none", "--dry-run=server")
                            .run())
                    .hasMessageContaining("violates PodSecurity \"restricted");
        }

        assertThat(operator.pods()).filteredOn(Pod::ready).hasSize(1);
        assertThat(group.dataPods()).filteredOn(Pod::ready).hasSize(3);
        assertThat(group.sentinelPods()).filteredOn(Pod::ready).hasSize(3);
    }

    @Test
    void everyNodeAndSentinelRequiresThePassword(Group group) {
        assertThat(group.dataPods()).hasSize(3).allSatisfy(pod -> assertRequiresPassword(group, pod, DATA_PORT));
        assertThat(group.sentinelPods())
                .hasSize(3)
                .allSatisfy(pod -> assertRequiresPassword(group, pod, SENTINEL_PORT));
    }

    private static void assertRequiresPassword(Group group, Pod pod, int port) {
        assertThatThrownBy(() -> group.client().callWithoutPassword(pod.ip(), port, "INFO"))
                .hasMessageContaining("NOAUTH");
        assertThatThrownBy(() -> group.client().callWithoutPassword(pod.ip(), port, "AUTH", "wrong"))
                .hasMessageContaining("WRONGPASS");
        assertThat(group.client().call(pod.ip(), port, "PING")).isEqualTo("PONG");
    }
}
