package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.chaos.Chaos;
import io.redisha.e2e.chaos.Outcome;
import io.redisha.e2e.chaos.Round;
import io.redisha.e2e.chaos.Strike;
import io.redisha.e2e.chaos.Strike.Kind;
import io.redisha.e2e.chaos.Strike.Role;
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
        Outcome outcome = Chaos.run(
                cluster,
                group,
                Stream.of(
                        round(4, new Strike(Kind.FREEZE, Role.MASTER, 0), new Strike(Kind.DELETE, Role.SENTINEL, 0)),
                        round(4, new Strike(Kind.PARTITION, Role.MASTER, 0))));

        assertThat(outcome.passed()).as(outcome.verdict()).isTrue();
        assertThat(outcome.masters()).hasSizeGreaterThan(1);
        assertThat(outcome.reports()).allMatch(report -> report.reads() > 0);
        assertThat(Timeline.draw(outcome)).contains("master: cache-", "outage: sentinel");
    }

    @Test
    @Slow
    void theCheckerFindsTheLossesOfAnAsynchronousGroup(Cluster cluster, Group group) {
        group.edit("{replication: {acknowledge: Async}}");

        Outcome outcome = Chaos.run(cluster, group, Stream.of(round(8, new Strike(Kind.PARTITION, Role.MASTER, 0))));

        assertThat(outcome.verdict()).contains("FAILED");
        assertThat(outcome.count(Anomaly.Kind.LOST)).isPositive();
        assertThat(outcome.count(Anomaly.Kind.ROLLED_BACK)).isPositive();
        assertThat(Timeline.draw(outcome)).contains(">lost<", ">rolled back<");
        group.edit("{replication: {acknowledge: Quorum}}");
    }

    private static Round round(int seconds, Strike... strikes) {
        return new Round(List.of(strikes), Duration.ofMillis(500), Duration.ofSeconds(seconds));
    }
}
