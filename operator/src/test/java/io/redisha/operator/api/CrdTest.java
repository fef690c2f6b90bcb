package io.redisha.operator.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CrdTest {
    static List<Crd> crds() {
        return List.of(Crd.GROUP, Crd.BACKUP);
    }

    @ParameterizedTest
    @MethodSource("crds")
    void committedCopiesMatchTheClasses(Crd crd) throws IOException {
        for (Path copy : crd.copies()) {
            if (System.getProperty("crd.update") != null) {
                Files.writeString(copy, crd.yaml());
            }
            assertThat(copy)
                    .as("run: mvn -pl operator test -Dtest=CrdTest -Dcrd.update")
                    .hasContent(crd.yaml());
        }
    }

    @ParameterizedTest
    @MethodSource("crds")
    void everyFieldIsDescribed(Crd crd) {
        assertThat(crd.schema().findValues("properties")).isNotEmpty();
        assertDescribed("", crd.schema());
    }

    @Test
    void anEmptySpecIsASafeGroupOfThree() {
        RedisHASpec spec = Crd.resource("{}").getSpec();

        assertThat(spec.replicas()).isEqualTo(3);
        assertThat(spec.minReplicasToWrite()).isEqualTo(1);
        assertThat(spec.sentinel().quorumAmong(spec.sentinel().replicas())).isEqualTo(2);
        assertThat(spec.storage().ephemeral()).isFalse();
        assertThat(spec.storage().fsync()).isEqualTo(StorageSpec.Fsync.ALWAYS);
        assertThat(spec.storage().whenDeleted()).isEqualTo(WhenDeleted.RETAIN);
        assertThat(spec.volumeBytes()).isEqualTo(2 * Units.GI);
    }

    @Test
    void theStatusThatTheApiServerGivesANewResourceCountsAsNone() {
        var resource = new KubernetesSerialization()
                .unmarshal("{\"status\": " + Crd.GROUP.schema().at("/properties/status/default") + "}", RedisHA.class);

        assertThat(Crd.GROUP
                        .schema()
                        .at("/properties/status/default/observedGeneration")
                        .asLong())
                .isNegative();
        assertThat(resource.getStatus()).isNull();
    }

    @Test
    void settingsTakeNumbersAndAnyLetterCase() {
        assertThat(Crd.resource("config: {Databases: 32, TIMEOUT: '5'}")
                        .getSpec()
                        .settings())
                .isEqualTo(Map.of("databases", "32", "timeout", "5"));
    }

    private static void assertDescribed(String path, JsonNode schema) {
        for (var field : schema.path("properties").properties()) {
            String name = path + "." + field.getKey();
            assertThat(field.getValue().path("description").asText()).as(name).isNotBlank();
            assertDescribed(name, field.getValue());
            assertDescribed(name, field.getValue().path("items"));
        }
    }
}
