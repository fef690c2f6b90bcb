package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
@Slow
class SyncFailureTest {
    private static final long MI = 1 << 20;

    /** The liveness probe gives up after six failures, 10 s apart. */
    private static final Duration LONGER_THAN_THE_PROBES = Duration.ofSeconds(80);

    @Test
    void aRolloutWaitsForAPodWhoseFullSyncBreaksAndOutlastsTheProbes(Cluster cluster, Namespace namespace) {
        try (Group group = Group.apply(namespace, Testbed.manifest("cache", "{}"))) {
            Pod master = group.master();
            List<Pod> before = group.dataPods();

            Expect.noLostWrite(group, () -> {
                Pod restarted;
                Fault stall;
                try (Fault _ = cluster.nodes().cordon(cluster.nodes().names())) {
                    group.patch("{pod: {labels: {edition: second}}}");
                    restarted = eventually("the first pod to wait for a node")
                            .until(
                                    () -> before.stream()
                                            .filter(pod -> namespace
                                                    .pod(pod.name())
                                                    .node()
                                                    .isEmpty())
                                            .findFirst()
                                            .orElseThrow(),
                                    _ -> true);
                    group.client().churn(BacklogTest.PAST_THE_BACKLOG);
                    cluster.network().giveNextPod(restarted.node(), restarted.ip());
                    stall = cluster.network().stallTransfers(master, restarted);
                }
                try (stall) {
                    eventually("its full sync").until(() -> Changes.isSyncing(group, restarted));
                    group.call(master.ip(), "CLIENT", "KILL", "TYPE", "replica");
                    Expect.throughout(LONGER_THAN_THE_PROBES, () -> {
                        assertThat(namespace.pod(restarted.name()).ready()).isFalse();
                        assertThat(namespace.get("pods", "{..labels.edition}")).isEqualTo("second");
                    });
                    assertThat(namespace.restarts(restarted)).isZero();
                    assertThat(group.condition("Reconciling", "message")).contains(restarted.name());
                }
            });

            assertThat(namespace.get("pods", "{..labels.edition}")).isEqualTo("second second second");
        }
    }

    @Test
    void aLoadThatOutlastsTheProbesCausesNoRestart(Cluster cluster, Namespace namespace) {
        int keys = 80;
        long microsForEach = LONGER_THAN_THE_PROBES.dividedBy(keys).toNanos() / 1_000;
        String spec = "{sentinel: {replicas: 1}, config: {key-load-delay: %d}}".formatted(microsForEach);
        try (Group group = Group.apply(namespace, Testbed.manifest("cache", spec))) {
            Pod replica = group.replicas().getFirst();
            group.call(
                    group.masterService(), "EVAL", "for i = 1, ARGV[1] do redis.call('SET', i, i) end", "0", "" + keys);
            eventually("the keys to arrive")
                    .until(() -> group.call(replica.ip(), "DBSIZE").equals("" + keys));
            group.call(replica.ip(), "BGREWRITEAOF");
            eventually("them to be in its snapshot")
                    .until(() -> group.info(replica.ip()).number("aof_rewrite_in_progress") == 0);

            Expect.noLostWrite(group, () -> {
                cluster.processes().kill(namespace, replica);
                eventually("it to load").until(() -> group.info(replica.ip()).number("loading") == 1);
                Expect.throughout(
                        LONGER_THAN_THE_PROBES.minusSeconds(10),
                        () -> assertThat(group.info(replica.ip()).number("loading"))
                                .isOne());
            });

            assertThat(namespace.restarts(replica)).isOne();
        }
    }

    @Test
    void aFullSyncAtMaxMemoryUnderWritesKillsNoPod(Namespace namespace) {
        String spec = "{config: {maxmemory-policy: allkeys-lru}, replication: {writeRate: 8Mi, reconnectTime: 4s}}";
        try (Group group = Group.apply(namespace, Testbed.manifest("cache", spec))) {
            Pod master = group.master();
            Pod replica = group.replicas().getFirst();
            group.client().fill(300 * MI, 2_000);
            assertThat(group.info(master.ip()).number("evicted_keys")).isPositive();
            long fullSyncs = group.info(master.ip()).number("sync_full");

            // The writers' lists are the keys that were used last, so they are not evicted.
            Expect.noLostWrite(group, () -> {
                namespace
                        .kubectl("delete", "pvc/data-" + replica.name(), "--wait=false")
                        .run();
                group.delete(List.of(replica));
                eventually("the sync to end").until(() -> {
                    group.client().fill(4 * MI, 2_000);
                    return namespace.pod(replica.name()).ready();
                });
            });

            assertThat(group.info(master.ip()).number("sync_full")).isEqualTo(fullSyncs + 1);
            assertThat(group.dataPods()).allMatch(pod -> namespace.restarts(pod) == 0);
        }
    }
}
