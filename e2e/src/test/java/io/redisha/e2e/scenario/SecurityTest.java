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
import java.util.function.BiFunction;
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

        // An earlier test may have cut the power of one's node.
        Group.eventually("both replicas of the operator")
                .untilAsserted(
                        () -> assertThat(operator.pods()).filteredOn(Pod::ready).hasSize(2));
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

    @Test
    void theApplicationCannotChangeTheGroupAndItsChoiceOfEventsOutlivesTheMaster(Group group) {
        String password = new Secrets(group.namespace()).get("cache-auth", "password");
        BiFunction<Integer, String, String> application = (port, command) -> group.client()
                .callAs(
                        "default",
                        password,
                        port == DATA_PORT ? group.masterService() : group.sentinelService(),
                        port,
                        command.split(" "));

        for (String command : List.of(
                "FAILOVER",
                "CONFIG SET acknowledge async",
                "ACL SETUSER default +@all",
                "PUBLISH __sentinel__:hello x")) {
            assertThatThrownBy(() -> application.apply(DATA_PORT, command)).hasMessageContaining("NOPERM");
        }
        for (String command : List.of(
                "SENTINEL FAILOVER mymaster",
                "SENTINEL SET mymaster quorum 1",
                "SHUTDOWN",
                "PUBLISH __sentinel__:hello x")) {
            assertThatThrownBy(() -> application.apply(SENTINEL_PORT, command)).hasMessageContaining("NOPERM");
        }
        assertThat(application.apply(DATA_PORT, "CONFIG GET master*")).isEqualTo("[]");
        assertThat(application.apply(DATA_PORT, "CLIENT LIST"))
                .contains("user=redisha-replication", "user=redisha-sentinel", "user=redisha-operator");

        assertThat(application.apply(DATA_PORT, "CONFIG SET notify-keyspace-events gxE"))
                .isEqualTo("OK");
        Changes.moveMaster(group, group.replicas().getFirst());
        assertThat(application.apply(DATA_PORT, "CONFIG GET notify-keyspace-events"))
                .contains("gxE");
        group.call(group.masterService(), "CONFIG", "SET", "notify-keyspace-events", "");
    }

    private static void assertRequiresPassword(Group group, Pod pod, int port) {
        assertThatThrownBy(() -> group.client().callWithoutPassword(pod.ip(), port, "INFO"))
                .hasMessageContaining("NOAUTH");
        assertThatThrownBy(() -> group.client().callWithoutPassword(pod.ip(), port, "AUTH", "wrong"))
                .hasMessageContaining("WRONGPASS");
        assertThat(group.client().call(pod.ip(), port, "PING")).isEqualTo("PONG");
    }
}
