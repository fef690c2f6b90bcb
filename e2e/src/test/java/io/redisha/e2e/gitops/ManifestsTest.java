package io.redisha.e2e.gitops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestsTest {
    private static final Path DEPLOY = Folders.CHECKOUT.resolve("deploy");
    static final Command CHART =
            tool("helm").with("template", "redisha", Folders.CHECKOUT + "/charts/redisha", "--namespace=ops");

    @TempDir
    Path overlay;

    @Test
    void thePlainManifestsAreTheCharts() throws IOException {
        assertThat(Files.readString(DEPLOY.resolve("operator.yaml")).strip())
                .as("deploy/operator.yaml, which `make manifests` writes")
                .isEqualTo(new Command(List.of(Folders.CHECKOUT + "/hack/render-manifests.sh")).run());
    }

    @Test
    void anOverlayMovesTheOperatorAndAllOfItsImages() throws IOException {
        String built = kustomize("""
                resources: [%s]
                namespace: ops
                images:
                  - {name: redisha/operator, newName: registry.example.com/operator}
                  - {name: redisha/engine, newName: registry.example.com/engine}
                """.formatted(overlay.relativize(DEPLOY)));

        assertThat(built)
                .contains("name: redishas.redisha.io", "name: redishabackups.redisha.io")
                .contains("image: registry.example.com/operator:", "value: registry.example.com/engine:")
                .doesNotContain("redisha/operator", "redisha/engine", "redisha-system");
    }

    @Test
    void theHealthChecksJoinArgoCdsSettings() throws IOException {
        Files.writeString(
                overlay.resolve("argo.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}}");

        assertThat(kustomize("{resources: [argo.yaml], components: [%s]}"
                        .formatted(overlay.relativize(DEPLOY.resolve("argocd")))))
                .contains("health.redisha.io_RedisHA: |", "health.redisha.io_RedisHABackup: |")
                .endsWith("name: argocd-cm");
    }

    @Test
    void chosenNamespacesLeaveOnlyTheRightToLookAtNodesClusterWide() {
        List<String> objects =
                List.of(CHART.with("--set=watchNamespaces={a,b}").run().split("\n---\n", -1));

        assertThat(objects)
                .filteredOn(object -> object.contains("kind: ClusterRoleBinding"))
                .singleElement()
                .asString()
                .contains("name: redisha-operator-nodes");
        assertThat(Stream.of("a", "b"))
                .allMatch(name -> objects.stream()
                        .anyMatch(object -> object.contains("kind: RoleBinding")
                                && object.contains("namespace: \"" + name + "\"")));
    }

    @ParameterizedTest
    @CsvSource({
        "replica=2, replica",
        "image.pullPolicy=Sometimes, pullPolicy",
        "watchNamespaces={Shop}, watchNamespaces"
    })
    void aWrongValueIsRefusedByName(String value, String named) {
        assertThatThrownBy(() -> CHART.with("--set", value).run()).hasMessageMatching("(?s).*schema.*" + named + ".*");
    }

    private String kustomize(String kustomization) throws IOException {
        Files.writeString(overlay.resolve("kustomization.yaml"), kustomization);
        return tool("kubectl").with("kustomize", overlay.toString()).run();
    }

    private static Command tool(String name) {
        return new Command(List.of(Folders.TOOLS + "/kubernetes-client/bin/" + name));
    }
}
