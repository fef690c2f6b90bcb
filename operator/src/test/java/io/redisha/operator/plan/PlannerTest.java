package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.resources.Component;
import io.redisha.operator.topology.NodeReport.Activity;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.PodState.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private final Scene scene = new Scene("{}");

    @Test
    void aHealthyGroupIsLeftAlone() {
        assertThat(scene.next()).isEqualTo(new Step.Idle());
    }

    @Test
    void changedSettingsArePutBackEvenWhileTheReplicasAreDown() {
        scene.node(1).powerOff();
        scene.node(2).powerOff();
        scene.node(0).drift.putAll(Map.of("min-replicas-to-write", "0", "repl-backlog-size", "1"));
        scene.admit();

        assertThat(scene.next())
                .isEqualTo(new Step.Configure(
                        scene.node(0).pod(), Map.of("min-replicas-to-write", "1", "repl-backlog-size", "62914560")));
    }

    @Test
    void configThatAClientChangesIsPutBackButNotWhatTheEngineMerelyRewrites() {
        var group = new Scene("config: {maxmemory-clients: 1kb}");
        Map<String, String> config = group.inForce.config();
        var reported = Map.of("maxmemory-clients", "1024");
        group.nodes.forEach(node -> {
            node.drift.putAll(reported);
            group.ledger.applied().put(node.name, new Ledger.Applied(config, reported));
        });
        assertThat(group.next()).isEqualTo(new Step.Idle());

        group.node(1).drift.put("maxmemory-clients", "0");
        assertThat(group.next()).isEqualTo(new Step.ApplyConfig(group.node(1).pod(), "cache-1", config));
    }

    @Test
    void aSentinelIsRetunedLive() {
        scene.sentinels.getLast().drift.put("quorum", "1");

        assertThat(scene.next())
                .isEqualTo(new Step.Tune(scene.sentinels.getLast().pod(), Map.of("quorum", "2")));
    }

    @Test
    void aRolloutRestartsTheMasterLastAfterOneSwitchover() {
        scene.actors().forEach(actor -> actor.revision = Scene.OLD);
        var history = new ArrayList<String>();

        for (Step step = scene.next(); !(step instanceof Step.Idle) && history.size() < 10; step = scene.next()) {
            if (step instanceof Step.Restart(PodState pod)) {
                history.add(pod.name());
                scene.actors()
                        .filter(actor -> actor.name.equals(pod.name()))
                        .forEach(actor -> actor.revision = Scene.NEW);
            } else {
                history.add(step.cause().reason());
                scene.promote(1);
            }
        }

        assertThat(history)
                .containsExactly(
                        "cache-sentinel-0",
                        "cache-sentinel-1",
                        "cache-sentinel-2",
                        "cache-1",
                        "cache-2",
                        "SwitchingOver",
                        "cache-0");
    }

    @Test
    void noDataPodRestartsBeforeTheSentinelsRevisionIsKnown() {
        scene.actors().forEach(actor -> actor.revision = Scene.OLD);
        scene.revisions = Map.of(Component.DATA, Scene.NEW);

        assertThat(scene.next().cause().reason()).isEqualTo("Applying");
    }

    @Test
    void aRolloutWaitsForASyncingReplica() {
        scene.node(2).revision = Scene.OLD;
        scene.node(1).activity = Activity.SYNCING;

        assertThat(scene.next()).isInstanceOf(Step.Wait.class);
        assertThat(scene.next().cause().message()).endsWith("cache-1 is Syncing");
    }

    @Test
    void aRolloutWaitsUntilARestartedReplicaVotesAndThatIsCommitted() {
        scene.node(2).revision = Scene.OLD;
        scene.node(1).voter = false;
        assertThat(scene.next().cause().message()).endsWith("cache-1 is Joining");

        scene.node(1).voter = true;
        scene.node(0).settled = false;
        assertThat(scene.next()).isInstanceOf(Step.Wait.class);

        scene.node(0).settled = true;
        assertThat(scene.next()).isEqualTo(new Step.Restart(scene.node(2).pod()));
    }

    @Test
    void aSilentPodIsKeptWhileTheMasterCannotCommitWithoutIt() {
        var pair = new Scene("{replicas: 2, replication: {minReplicasToWrite: 1}}");
        pair.node(1).revision = Scene.OLD;
        pair.node(1).powerOff();

        assertThat(pair.next()).isInstanceOf(Step.Wait.class);
    }

    @Test
    void theAcknowledgementModeIsSetOnTheMasterFirst() {
        scene.promote(2);
        scene.nodes.forEach(node -> node.drift.put("acknowledge", "async"));

        assertThat(scene.next()).isEqualTo(new Step.Configure(scene.node(2).pod(), Map.of("acknowledge", "quorum")));
    }

    @Test
    void anElectionThatStaysBlockedSaysWhatToDo() {
        scene.node(0).powerOff();
        scene.node(1).blocked = "there is no answer from cache-0";

        assertThat(scene.obstacle()).isEmpty();
        assertThat(Obstacles.first(scene.situation(), Duration.ofMinutes(1))
                        .orElseThrow()
                        .message())
                .contains("cache-1 says: there is no answer from cache-0", "an empty pod will do", "force-promote");

        scene.promote(2);
        assertThat(Obstacles.first(scene.situation(), Duration.ofMinutes(1))).isEmpty();
    }

    @Test
    void aPodThatCannotRunIsReplacedOnceTheSpecIsMended() {
        scene.node(1).powerOff();
        scene.node(1).phase = Phase.CRASHING;
        scene.node(2).powerOff();
        assertThat(scene.next()).isInstanceOf(Step.Wait.class);

        scene.node(1).revision = Scene.OLD;
        assertThat(scene.next()).isEqualTo(new Step.Restart(scene.node(1).pod()));
    }

    @Test
    void aLonePodRestartsOnlyIfItHasAVolume() {
        var durable = new Scene("replicas: 1");
        durable.node(0).revision = Scene.OLD;
        var ephemeral = new Scene("{replicas: 1, storage: {ephemeral: true}}");
        ephemeral.node(0).revision = Scene.OLD;

        assertThat(durable.next()).isEqualTo(new Step.Restart(durable.node(0).pod()));
        assertThat(ephemeral.next()).isEqualTo(new Step.Idle());
        assertThat(ephemeral.obstacle().map(Cause::reason)).contains("RestartWouldLoseData");
    }

    @Test
    void aMemberWhoseNodeIsGoneIsReplacedOnlyWhileAMasterCommitsWithoutIt() {
        var loss = new Surroundings.NodeLoss.OfVolume("data-cache-2", "uid");
        scene.losses.put("cache-2", loss);
        assertThat(scene.next()).isEqualTo(new Step.Idle());

        scene.node(2).activity = null;
        assertThat(scene.next()).as("the master still hears from it").isInstanceOf(Step.Wait.class);

        scene.node(2).powerOff();
        assertThat(scene.next()).isEqualTo(new Step.Replace(scene.node(2).pod(), loss));

        scene.node(1).powerOff();
        assertThat(scene.next()).isInstanceOf(Step.Wait.class);
    }

    @Test
    void aMasterThatNobodyMaySucceedIsNotRestarted() {
        scene.edit("replication: {priorities: [1, 0, 0]}");
        scene.node(0).revision = Scene.OLD;

        assertThat(scene.next()).isEqualTo(new Step.Idle());
        assertThat(scene.obstacle().map(Cause::reason)).contains("NoSuccessor");
    }

    @Test
    void aRolloutThatStopsMovingStallsUntilItMovesAgain() {
        var progress = new Progress();
        Function<Integer, Optional<Cause>> atMinute =
                minute -> progress.overdue(scene.situation(), scene.next(), Instant.EPOCH.plusSeconds(60L * minute));
        assertThat(atMinute.apply(0)).isEmpty();
        scene.node(0).revision = Scene.OLD;
        scene.node(2).revision = Scene.OLD;
        scene.node(1).activity = Activity.SYNCING;

        assertThat(atMinute.apply(60)).isEmpty();
        assertThat(atMinute.apply(70)).isEmpty();
        assertThat(atMinute.apply(71).orElseThrow().message()).endsWith("cache-1 is Syncing");
        scene.node(2).revision = Scene.NEW;
        assertThat(atMinute.apply(72)).isEmpty();
    }

    @Property(seed = "1")
    void aRunningPodIsRestartedOnlyIfAllOthersAreUpAndItIsNotTheMaster(
            @ForAll @IntRange(max = 63) int outdated,
            @ForAll @IntRange(max = 7) int down,
            @ForAll @IntRange(max = 7) int alsoDown) {
        var group = new Scene("{}");
        List<Scene.Actor> actors = group.actors().toList();
        for (int i = 0; i < actors.size(); i++) {
            actors.get(i).revision = (outdated >> i & 1) == 1 ? Scene.OLD : Scene.NEW;
            if (i == down || i == alsoDown) {
                actors.get(i).powerOff();
            }
        }

        switch (group.next()) {
            case Step.Restart(PodState pod) -> {
                assertThat(pod.name()).isNotEqualTo("cache-0");
                assertThat(pod.revision()).isEqualTo(Scene.OLD);
                assertThat(actors).allMatch(actor -> actor.activity != null || actor.name.equals(pod.name()));
            }
            case Step.Switchover _ -> assertThat(actors).allMatch(actor -> actor.activity != null);
            default ->
                assertThat(outdated == 0 || Math.min(down, alsoDown) < actors.size())
                        .isTrue();
        }
    }
}
