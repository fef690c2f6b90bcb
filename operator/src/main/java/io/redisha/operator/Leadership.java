package io.redisha.operator;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets one replica of the operator act. The others keep their caches filled, and wait for the Lease. */
final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

    /** Short, since a master Service stays on a dead node for this long if the leader was there too. */
    private static final Duration LEASE = Duration.ofSeconds(5);

    private static final Duration RENEW_WITHIN = Duration.ofSeconds(4);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final String identity =
            System.getenv().getOrDefault("HOSTNAME", UUID.randomUUID().toString());
    private final KubernetesClient client;
    private final String leaseName;
    private final Gauge leading;
    private volatile boolean stopping;

    Leadership(KubernetesClient client, String leaseName, PrometheusRegistry registry) {
        this.client = client;
        this.leaseName = leaseName;
        leading = Gauge.builder()
                .name("redisha_operator_leader")
                .help("1 if this replica acts")
                .register(registry);
    }

    LeaderElectionConfiguration election() {
        return LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(leaseName)
                .withIdentity(identity)
                .withLeaseDuration(LEASE)
                .withRenewDeadline(RENEW_WITHIN)
                .withRetryPeriod(RETRY)
                .withLeaderCallbacks(new LeaderCallbacks(() -> leading.set(1), this::end, _ -> {}))
                .build();
    }

    /** Stopping gives the Lease up, so that the standby need not wait for it to run out. */
    void stopOnSignal(Operator operator) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stopping = true;
            operator.stop();
        }));
    }

    /** The SDK would call System.exit next, which never returns inside a shutdown hook. */
    private void end() {
        if (stopping) {
            release();
        } else {
            LOG.error("The Lease could not be renewed in time, so this replica stops");
        }
        Runtime.getRuntime().halt(stopping ? 0 : 1);
    }

    /** The SDK leaves the Lease to run out. The update fails if another replica has taken it meanwhile. */
    void release() {
        try {
            Lease lease = client.leases().withName(leaseName).require();
            if (identity.equals(lease.getSpec().getHolderIdentity())) {
                lease.getSpec().setHolderIdentity("");
                client.resource(lease).update();
            }
        } catch (RuntimeException e) {
            LOG.warn("The Lease could not be given up, and will run out: {}", e.getMessage());
        }
    }
}
