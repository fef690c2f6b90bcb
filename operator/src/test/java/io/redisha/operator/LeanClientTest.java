package io.redisha.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeanClientTest {
    @ParameterizedTest
    @CsvSource({"Pod, 0", "PersistentVolumeClaim, 0", "Service, 1"})
    void onlyWhatTheOperatorAppliesKeepsItsManagedFields(String kind, int kept) {
        HasMetadata object = LeanClient.serialization().unmarshal("""
                        {"apiVersion": "v1", "kind": "%s", "metadata": {"name": "a", "managedFields": [{"manager": "b"}]}}
                        """.formatted(kind));

        assertThat(object.getMetadata().getName()).isEqualTo("a");
        assertThat(object.getMetadata().getManagedFields()).hasSize(kept);
        assertThat(object.getMetadata().getAdditionalProperties()).isEmpty();
    }
}
