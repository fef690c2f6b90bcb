package io.redisha.operator;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandlers;
import com.sun.net.httpserver.HttpServer;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.redisha.operator.reconcile.BackupReconciler;
import io.redisha.operator.reconcile.OperatorMetrics;
import io.redisha.operator.reconcile.RedisHAReconciler;
import io.redisha.operator.resources.Platform;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "redisha-operator", description = "Runs the RedisHA resources of the current cluster.")
public final class OperatorMain implements Callable<Integer> {
    /** A reconcile waits only for the API server. More threads would cost memory and gain nothing. */
    private static final int RECONCILE_THREADS = 12;

    @Option(
            names = "--engine-image",
            required = true,
            defaultValue = "${env:ENGINE_IMAGE}",
            description = "The image of data pods and sentinels. Default: ENGINE_IMAGE.")
    private String engineImage = "";

    @Option(
            names = "--engine-image-pull-policy",
            defaultValue = "${env:ENGINE_IMAGE_PULL_POLICY:-IfNotPresent}",
            description = "Default: ENGINE_IMAGE_PULL_POLICY, or IfNotPresent.")
    private String pullPolicy = "";

    @Option(
            names = "--operator-image",
            required = true,
            defaultValue = "${env:OPERATOR_IMAGE}",
            description = "This program's own image, which runs backups and restores. Default: OPERATOR_IMAGE.")
    private String operatorImage = "";

    @Option(
            names = "--operator-image-pull-policy",
            defaultValue = "${env:OPERATOR_IMAGE_PULL_POLICY:-IfNotPresent}",
            description = "Default: OPERATOR_IMAGE_PULL_POLICY, or IfNotPresent.")
    private String operatorPullPolicy = "";

    @Option(
            names = "--cluster-domain",
            defaultValue = "${env:CLUSTER_DOMAIN:-cluster.local}",
            description = "Default: CLUSTER_DOMAIN, or cluster.local.")
    private String clusterDomain = "";

    @Option(
            names = "--namespaces",
            split = ",",
            defaultValue = "${env:WATCH_NAMESPACES}",
            description = "The namespaces to serve, with commas between. Default: WATCH_NAMESPACES, or all.")
    private Set<String> namespaces = new HashSet<>();

    @Option(
            names = "--lease",
            defaultValue = "${env:LEASE_NAME:-redisha-operator}",
            description = "The Lease that elects one replica. Default: LEASE_NAME, or redisha-operator.")
    private String lease = "";

    @Option(names = "--http-port", defaultValue = "8080", description = "Serves /readyz and /metrics. Default: 8080.")
    private int httpPort;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new OperatorMain()).execute(args));
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        var registry = new PrometheusRegistry();
        var client = LeanClient.create();
        var leadership = new Leadership(client, lease, registry);
        var operator = new Operator(settings -> settings.withLeaderElectionConfiguration(leadership.election())
                .withKubernetesClient(client)
                .withConcurrentReconciliationThreads(RECONCILE_THREADS)
                .withReconciliationTerminationTimeout(Duration.ofSeconds(5)));
        var platform = new Platform(engineImage, pullPolicy, clusterDomain, operatorImage, operatorPullPolicy);
        operator.register(new RedisHAReconciler(platform, new OperatorMetrics(registry)), this::limit);
        operator.register(new BackupReconciler(platform), this::limit);
        leadership.stopOnSignal(operator);
        operator.start();
        // Only now are the caches filled, so that a rollout of the operator always leaves a replica that can act.
        HttpServer http = HttpServer.create(
                new InetSocketAddress(httpPort), 0, "/readyz", HttpHandlers.of(200, Headers.of(), "ready\n"));
        http.createContext("/metrics", new MetricsHandler(registry));
        http.start();
        Thread.currentThread().join();
        return 0;
    }

    private void limit(ControllerConfigurationOverrider<?> controller) {
        if (!namespaces.isEmpty()) {
            controller.settingNamespaces(namespaces);
        }
    }
}
