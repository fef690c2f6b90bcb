package io.redisha.operator.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.redisha.operator.plan.Failovers.Failover;
import io.redisha.operator.plan.Failovers.Occasion;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import org.junit.jupiter.api.Test;

class OperatorMetricsTest {
    private final PrometheusRegistry registry = new PrometheusRegistry();

    @Test
    void aGroupsSeriesAreServedUntilItIsForgotten() throws IOException {
        var metrics = new OperatorMetrics(registry);
        var group = new ResourceID("cache", "shop");
        metrics.of(group).onFailover(new Failover("cache-0", Occasion.SILENT, "cache-1", 1500));

        assertThat(scrape())
                .contains(
                        "redisha_failovers_total{cause=\"silent\",namespace=\"shop\",redisha=\"cache\"} 1",
                        "redisha_failovers_total{cause=\"asked\",namespace=\"shop\",redisha=\"cache\"} 0",
                        "redisha_last_failover_seconds{namespace=\"shop\",redisha=\"cache\"} 1.5",
                        "redisha_peak_write_rate_bytes{");
        metrics.forget(group);
        assertThat(scrape()).doesNotContain("shop");
    }

    private String scrape() throws IOException {
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", new MetricsHandler(registry));
        server.start();
        URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/metrics");
        try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        } finally {
            server.stop(0);
        }
    }
}
