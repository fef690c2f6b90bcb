package io.redisha.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeList;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookoutTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @ParameterizedTest
    @CsvSource({"Unknown, 11:54, true", "False, 11:54, true", "Unknown, 11:56, false", "True, 01:00, false"})
    void aNodeIsGoneOnlyOnceItHasBeenUnreadyForLongEnough(String ready, String since, boolean gone) {
        Node node = YAML.unmarshal("""
                status:
                  conditions:
                    - {type: DiskPressure, status: "False", lastTransitionTime: "2030-01-01T00:00:00Z"}
                    - {type: Ready, status: "%s", lastTransitionTime: "2030-01-01T%s:00Z"}
                """.formatted(ready, since), Node.class);

        assertThat(Lookout.isDownSince(node, Instant.parse("2030-01-01T11:55:00Z")))
                .isEqualTo(gone);
    }

    @Test
    void aVolumesAffinitySelectsAtLeastTheNodesThatReachIt() {
        NodeSelectorTerm term = YAML.unmarshal("""
                matchExpressions:
                  - {key: zone, operator: In, values: [a, b]}
                  - {key: rack, operator: Gt, values: ["3"]}
                  - {key: region, operator: In, values: [r]}
                """, NodeSelectorTerm.class);

        assertThat(Lookout.labelSelector(term)).isEqualTo("zone in (a,b),region in (r)");
    }

    @ParameterizedTest
    @CsvSource({"'{}', true", "'{continue: more}', false"})
    void anEmptyPageShowsThatAVolumesNodesAreGoneOnlyIfItIsTheLast(String metadata, boolean whole) {
        NodeList page = YAML.unmarshal("items: []\nmetadata: " + metadata, NodeList.class);

        assertThat(Lookout.isWhole(page)).isEqualTo(whole);
    }
}
