package io.redisha.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class LeadershipTest {
    @Test
    void aLeaderGivesUpTheLeaseThatItHasRead() throws IOException {
        assertThat(writesOfARelease(own -> own))
                .singleElement()
                .asString()
                .contains("\"holderIdentity\":\"\"", "\"resourceVersion\":\"7\"", "2030-01-01T00:00:00.000000Z");
    }

    @Test
    void aLeaseThatAnotherReplicaHasTakenIsLeftAlone() throws IOException {
        assertThat(writesOfARelease(own -> "not-" + own)).isEmpty();
    }

    private static List<String> writesOfARelease(UnaryOperator<String> holder) throws IOException {
        var writes = new CopyOnWriteArrayList<String>();
        HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + api.getAddress().getPort() + "/");
        config.setNamespace("system");
        try (var client = new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(LeanClient.serialization())
                .build()) {
            var leadership = new Leadership(client, "leader", new PrometheusRegistry());
            byte[] lease = """
            {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease",
             "metadata": {"namespace": "system", "name": "leader", "resourceVersion": "7"},
             "spec": {"holderIdentity": "%s", "renewTime": "2030-01-01T00:00:00.000000Z"}}""".formatted(
                    holder.apply(leadership.election().getIdentity().orElseThrow())).getBytes(UTF_8);
            api.createContext("/apis/coordination.k8s.io/v1/namespaces/system/leases/leader", exchange -> {
                if (exchange.getRequestMethod().equals("PUT")) {
                    writes.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                }
                exchange.sendResponseHeaders(200, lease.length);
                exchange.getResponseBody().write(lease);
                exchange.close();
            });
            api.start();
            leadership.release();
        } finally {
            api.stop(0);
        }
        return writes;
    }
}
