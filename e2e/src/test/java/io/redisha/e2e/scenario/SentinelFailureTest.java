package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.chaos.Chaos;
import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
@Slow
class SentinelFailureTest {
    private static final int REPLACEMENTS = 20;

    @Test
    void aFailoverIsAsQuickAfterSentinelsWereReplacedTwentyTimes(Cluster cluster, Group group) {
        long firstMillis = outageOfACrash(cluster, group);

        Expect.noLostWrite(group, () -> {
            for (int count = 0; count < REPLACEMENTS; count++) {
                group.delete(List.of(group.sentinelPods().get(count % 3)));
                group.awaitHealthy();
            }
        });

        assertThat(group.sentinelPods())
                .allSatisfy(pod -> assertThat(view(group, pod)).contains("num-other-sentinels, 2,"));
        // A vote that waited for a sentinel that is gone would cost seconds.
        assertThat(outageOfACrash(cluster, group)).isLessThan(firstMillis + 500);
    }

    @Test
    void clientsGoOnWhenTwoOfThreeSentinelsAreLostAndTheStatusSaysThatFailoverIsImpossible(
            Cluster cluster, Group group) {
        Pod master = group.master();

        List<WriteReport> reports = Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.nodes().cordon(cluster.nodes().names())) {
                group.delete(group.sentinelPods().subList(0, 2));
                Expect.condition(group, "Degraded", "FailoverImpossible");
                assertThat(group.condition("Ready", "status")).isEqualTo("True");
                group.awaitWrites(Route.values());
            }
        });

        assertThat(group.master()).isEqualTo(master);
        assertThat(reports).allMatch(report -> report.outageMillis() < 2_000);
    }

    @Test
    void sentinelsAndLinksGoOnWorkingWhileDnsIsDown(Cluster cluster, Group group) {
        Pod master = group.master();
        List<Pod> sentinels = group.sentinelPods();

        Expect.noLostWrite(group, () -> {
            // Nodes learn each other's addresses every 5 s, and DNS may not have had them at first.
            Chaos.pause(Duration.ofSeconds(12));
            try (Fault _ = cluster.network().silenceDns(group.members())) {
                // Longer than any cache of names lasts.
                Expect.throughout(Duration.ofSeconds(35), () -> {
                    sentinels.forEach(pod -> assertThat(view(group, pod)).contains("flags, master,"));
                    assertThat(group.info(master.ip()).number("connected_slaves"))
                            .isEqualTo(2);
                });
                group.awaitWrites(Route.values());

                try (Fault _ = cluster.processes().freeze(group.namespace(), master)) {
                    Changes.awaitOtherMaster(group, master);
                    group.awaitWrites(Route.values());
                }
            }
        });
    }

    private static long outageOfACrash(Cluster cluster, Group group) {
        Pod master = group.master();
        List<WriteReport> reports =
                Expect.noLostWrite(group, () -> cluster.processes().kill(group.namespace(), master));
        return Expect.outageMillis(reports, Route.SENTINEL);
    }

    private static String view(Group group, Pod sentinel) {
        return group.client().call(sentinel.ip(), Group.SENTINEL_PORT, "SENTINEL", "MASTER", "mymaster");
    }
}
