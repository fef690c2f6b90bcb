package io.redisha.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContextProviderTest {
    private Command user;

    @BeforeEach
    void writeKubeconfig(@TempDir Path folder) throws IOException {
        Path kubeconfig = Files.writeString(folder.resolve("config"), """
                apiVersion: v1
                kind: Config
                current-context: production
                clusters:
                  - {name: production, cluster: {server: "https://production.example.com"}}
                  - {name: staging, cluster: {server: "https://staging.example.com"}}
                users:
                  - {name: production, user: {token: production-token}}
                  - {name: staging, user: {token: staging-token}}
                contexts:
                  - {name: production, context: {cluster: production, user: production}}
                  - {name: staging, context: {cluster: staging, user: staging}}
                """);
        user = Command.of("env", "KUBECONFIG=" + kubeconfig);
    }

    @Test
    void programsSeeTheNamedContextAndNoOther() {
        Command inside = new ContextProvider("staging", user).inside();

        assertThat(inside.with("kubectl", "config", "view", "--raw").run())
                .contains("current-context: staging", "staging.example.com", "staging-token")
                .doesNotContain("production");
    }

    @Test
    void anUnknownContextIsRefusedRatherThanReplacedByTheCurrentOne() {
        assertThatThrownBy(() -> new ContextProvider("stagging", user))
                .isInstanceOf(Command.Failed.class)
                .hasMessageContaining("cannot locate context stagging");
    }
}
