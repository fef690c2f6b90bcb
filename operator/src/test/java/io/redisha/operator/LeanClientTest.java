package io.redisha.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.FieldsV1;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeanClientTest {
    private static final String SERVICE = """
            {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a", "managedFields": [
              {"manager": "b", "fieldsV1": {"f:spec": {"f:ports": {"k:{\\"port\\":1}": {".": {}}}}}}]}}
            """;

    @Test
    void packedFieldsReadCopyAndPrintAsPlainOnesDo() {
        KubernetesSerialization lean = LeanClient.serialization();
        var plain = new KubernetesSerialization();
        Service packed = lean.unmarshal(SERVICE);
        Service expected = plain.unmarshal(SERVICE);

        for (Service service : List.of(packed, lean.clone(packed))) {
            assertThat(fields(service)).isInstanceOf(LeanClient.PackedFields.class);
            assertThat(fields(service).getAdditionalProperties())
                    .isEqualTo(fields(expected).getAdditionalProperties());
            assertThat(lean.asJson(service)).isEqualTo(plain.asJson(expected));
            assertThat(service.toBuilder().build()).isEqualTo(expected);
        }
    }

    private static FieldsV1 fields(Service service) {
        return service.getMetadata().getManagedFields().getFirst().getFieldsV1();
    }
}
