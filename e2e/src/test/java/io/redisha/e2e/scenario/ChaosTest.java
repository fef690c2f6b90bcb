package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.chaos.Chaos;
import io.redisha.e2e.chaos.Outcome;
import io.redisha.e2e.chaos.Round;
import io.redisha.e2e.chaos.Strike;
import io.redisha.e2e.chaos.Timeline;
import io.redisha.e2e.client.Anomaly;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnCluster
class ChaosTest {
    @Test
    void aFewRoundsOfChaosBreakNoGuarantee(Cluster cluster, Group group) {
        Expect.powerSwitch(cluster);

        Outcome outcome = Chaos.run(cluster, group, Round.plan(1).limit(3));

        assertThat(outcome.passed()).as(outcome.verdict()).isTrue();
        assertThat(outcome.masters()).hasSizeGreaterThan(1);
        assertThat(outcome.reports()).allMatch(report -> report.reads() > 0);
        assertThat(Timeline.draw(outcome)).contains("master: cache-", "outage: sentinel");
    }

    @Test
    @Slow
    void theCheckerFindsTheLossesOfAnAsynchronousGroup(Cluster cluster, Group group) {
        var partition = new Strike(Strike.Kind.PARTITION, Strike.Role.MASTER, 0);
        group.edit("{replication: {acknowledge: Async}}");

        Outcome outcome = Chaos.run(
                cluster, group, Stream.of(new Round(List.of(partition), Duration.ZERO, Duration.ofSeconds(8))));

        assertThat(outcome.verdict()).contains("FAILED");
        assertThat(outcome.count(Anomaly.Kind.LOST)).isPositive();
        assertThat(outcome.count(Anomaly.Kind.ROLLED_BACK)).isPositive();
        assertThat(Timeline.draw(outcome)).contains(">lost<", ">rolled back<");
        group.edit("{replication: {acknowledge: Quorum}}");
    }
}
