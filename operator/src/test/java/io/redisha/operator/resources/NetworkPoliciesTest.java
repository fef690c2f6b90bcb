package io.redisha.operator.resources;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.redisha.operator.api.Crd;
import java.util.List;
import org.junit.jupiter.api.Test;

class NetworkPoliciesTest {
    private static final Names NAMES = new Names("shop", "cache", "cluster.local");

    @Test
    void thereIsNoneUnlessItIsAskedFor() {
        assertThat(Crd.resource("{}").getSpec().networkPolicy()).isNull();
    }

    @Test
    void emptyListsAdmitOnlyTheGroupAndTheOperator() {
        assertThat(rules("{clients: [], monitoring: []}")).singleElement().satisfies(rule -> {
            assertThat(rule.getFrom()).hasSize(2);
            assertThat(rule.getFrom().getFirst().getPodSelector().getMatchLabels())
                    .isEqualTo(NAMES.labels());
            assertThat(rule.getFrom().getLast().getNamespaceSelector().getMatchLabels())
                    .containsValue("system");
            assertThat(rule.getFrom().getLast().getPodSelector().getMatchLabels())
                    .containsValue("redisha-operator");
        });
    }

    @Test
    void monitoringReachesOnlyTheMetrics() {
        NetworkPolicyIngressRule rule =
                rules("{monitoring: [{ipBlock: {cidr: 10.0.0.0/8}}]}").getLast();

        assertThat(rule.getFrom())
                .extracting(peer -> peer.getIpBlock().getCidr())
                .containsExactly("10.0.0.0/8");
        assertThat(rule.getPorts())
                .extracting(port -> port.getPort().getIntVal())
                .containsExactly(8080);
    }

    private static List<NetworkPolicyIngressRule> rules(String yaml) {
        var spec = Crd.resource("networkPolicy: " + yaml).getSpec().networkPolicy();
        return NetworkPolicies.of(spec, NAMES, "system", new ObjectMeta())
                .getSpec()
                .getIngress();
    }
}
