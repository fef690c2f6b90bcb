package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.Units;
import io.redisha.operator.resources.InForce;
import io.redisha.operator.topology.Tally;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusReportTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private final Scene scene = new Scene("{}");

    @Test
    void anIdleGroupIsWrittenOnce() {
        assertThat(update(0, 0).map(RedisHAStatus::summary)).contains("Healthy");

        scene.nodes.forEach(node -> node.offset = 1400);
        scene.node(1).lag = 1;
        assertThat(update(1000, 1)).isEmpty();
    }

    @Test
    void figuresOfABusyGroupWaitButFactsDoNot() {
        update(0, 0);
        scene.node(0).offset = 50 * Units.MI;
        assertThat(update(5, Units.MI)).isEmpty();
        assertThat(update(20, Units.MI).orElseThrow().backlog())
                .isEqualTo(new RedisHAStatus.Backlog("60Mi", "1Mi", 60L, 0, 0));

        scene.promote(1);
        assertThat(update(21, Units.MI).map(RedisHAStatus::master)).contains("cache-1");
    }

    @Test
    void aMasterWithoutReplicasIsNotReadyAndThatIsNews() {
        RedisHAStatus before = update(0, 0).orElseThrow();
        scene.node(1).powerOff();
        scene.node(2).powerOff();
        RedisHAStatus after = update(60, 0).orElseThrow();

        assertThat(after.condition("Ready").orElseThrow().lastTransitionTime()).isEqualTo("2030-01-01T00:01:00Z");
        assertThat(after.condition("Stalled").orElseThrow().lastTransitionTime())
                .isEqualTo("2030-01-01T00:00:00Z");
        assertThat(News.between(before, after).bad())
                .extracting(Cause::reason)
                .containsExactly("NotEnoughReplicas", "FailoverImpossible");
    }

    @Test
    void withOneSentinelLeftWritesGoOnButFailoverIsImpossible() {
        scene.sentinels.get(0).powerOff();
        scene.sentinels.get(1).powerOff();
        RedisHAStatus status = update(0, 0).orElseThrow();

        assertThat(status.condition("Ready").orElseThrow().status()).isEqualTo("True");
        assertThat(status.summary()).isEqualTo("FailoverImpossible");
    }

    @Test
    void aBacklogThatIsOutrunSaysWhatToDeclare() {
        var condition = update(0, 3 * Units.MI)
                .orElseThrow()
                .condition("BacklogSufficient")
                .orElseThrow();

        assertThat(condition.status()).isEqualTo("False");
        assertThat(condition.message()).endsWith("writeRate to 4Mi");
    }

    @Test
    void syncsAreCountedAtOnce() {
        update(0, 0);
        scene.node(0).tally = new Tally(2, 1, 0, false, -1);

        assertThat(update(1, 0).orElseThrow().backlog()).isEqualTo(new RedisHAStatus.Backlog("60Mi", "0", null, 2, 1));
    }

    @Test
    void aPausedGroupIsNeitherChangedNorShownAsInProgress() {
        InForce before = scene.inForce;
        scene.node(0).drift.put("min-replicas-to-write", "0");
        scene.node(1).revision = Scene.OLD;
        scene.edit("{paused: true, replicas: 5, maxMemory: 1Gi, sentinel: {replicas: 5}}");
        RedisHAStatus status = update(0, 0).orElseThrow();

        assertThat(scene.inForce).isEqualTo(before);
        assertThat(scene.next()).isEqualTo(new Step.Paused());
        assertThat(status.summary()).isEqualTo("Paused");
        assertThat(status.condition("Reconciling").orElseThrow().status()).isEqualTo("False");
    }

    private Optional<RedisHAStatus> update(int second, long writeRate) {
        var report = new StatusReport(
                scene.resource,
                scene.situation(),
                scene.recovery(),
                scene.next(),
                Optional.empty(),
                writeRate,
                START.plusSeconds(second));
        Optional<RedisHAStatus> update = report.update();
        update.ifPresent(scene.resource::setStatus);
        return update;
    }
}
