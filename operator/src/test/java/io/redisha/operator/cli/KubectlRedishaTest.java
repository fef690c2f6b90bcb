package io.redisha.operator.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class KubectlRedishaTest {
    @Test
    void anApiServerThatCannotBeReachedIsNamedAsTheCause() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
            Config config = Config.empty();
            config.setMasterUrl("http://127.0.0.1:" + notListening.getLocalPort());
            config.setRequestRetryBackoffLimit(0);

            try (Group group =
                    new Group(new KubernetesClientBuilder().withConfig(config).build(), "shop", "cache")) {
                assertThat(KubectlRedisha.explain(catchException(group::resource)))
                        .isEqualTo("cannot reach the API server: java.net.ConnectException");
            }
        }
    }
}
