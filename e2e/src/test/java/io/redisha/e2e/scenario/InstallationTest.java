package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.MasterFault;
import org.junit.jupiter.api.Test;

@OnCluster
class InstallationTest {
    private static final String AS_OPERATOR = "--as=system:serviceaccount:redisha-system:redisha-operator";

    @Test
    void theApiServerTakesThePlainManifests(Cluster cluster) {
        assertThat(cluster.namespace(Cluster.OPERATOR_NAMESPACE)
                        .kubectl("apply", "--server-side", "--force-conflicts", "--dry-run=server", "--output=name")
                        .with("--kustomize", Folders.CHECKOUT.resolve("deploy").toString())
                        .run())
                .contains("redishas.redisha.io", "deployment.apps/redisha-operator");
    }

    @Test
    void anOperatorThatIsConfinedToANamespaceServesItAndHasNoRightsInOthers(Cluster cluster, Group group) {
        Namespace operator = cluster.namespace(Cluster.OPERATOR_NAMESPACE);
        Pod old = group.master();
        try (Fault _ = cluster::install) {
            cluster.install("--set=watchNamespaces={" + group.namespace().name() + "}");
            eventually("two replicas on two nodes")
                    .untilAsserted(() -> assertThat(operator.pods())
                            .allMatch(Pod::ready)
                            .extracting(Pod::node)
                            .hasSize(2)
                            .doesNotHaveDuplicates());
            assertThatThrownBy(() -> cluster.namespace("default")
                            .kubectl("get", "secret", "any", AS_OPERATOR)
                            .run())
                    .hasMessageContaining("Forbidden");

            Pod leader = eventually("a new replica to lead").until(cluster::leader, Pod::ready);
            Expect.noLostWrite(group, () -> {
                operator.kubectl("delete", "pod", leader.name(), "--wait=false").run();
                MasterFault.DELETE.inflict(cluster, group.namespace(), old);
            });

            assertThat(group.master().name()).isNotEqualTo(old.name());
        }
        // Or the next test would begin with a healthy status and nobody watching the group.
        eventually("the restored operator to take the group up").untilAsserted(() -> {
            Pod leader = cluster.leader();
            assertThat(leader).matches(Pod::ready);
            assertThat(group.call(group.masterService(), "CLIENT", "LIST")).contains(" addr=" + leader.ip() + ":");
        });
    }
}
