package io.redisha.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHAStatus;
import org.junit.jupiter.api.Test;

class StatusPatchesTest {
    @Test
    void aStatusFitsOnlyTheVersionThatItDescribesAndClaimsNoOtherField() {
        RedisHA resource = Crd.resource("{}");
        resource.getMetadata().setResourceVersion("7");
        var status = new KubernetesSerialization().unmarshal("summary: Healthy", RedisHAStatus.class);

        RedisHA patch = StatusPatches.of(resource, status);

        assertThat(patch.getMetadata().getResourceVersion()).isEqualTo("7");
        assertThat(patch.getStatus()).isEqualTo(status);
        assertThat(patch.getSpec()).isNull();
    }
}
