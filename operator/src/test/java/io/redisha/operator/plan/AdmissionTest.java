package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.topology.NodeReport.Activity;
import io.redisha.operator.topology.PodState.Phase;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private final Scene scene = new Scene("{}");

    @Test
    void scalingUpAsksForNoReplicaThatIsNotThereYet() {
        var lone = new Scene("replicas: 1");
        lone.edit("replicas: 3");
        assertThat(lone.inForce.replicas()).isEqualTo(3);
        assertThat(lone.inForce.minReplicasToWrite()).isZero();

        scene.inForce = lone.inForce;
        scene.admit();
        assertThat(scene.inForce.minReplicasToWrite()).isEqualTo(1);
    }

    @Test
    void scalingDownFirstMovesTheMasterToAPodThatStays() {
        var five = new Scene("replicas: 5");
        five.promote(4);
        five.node(3).drift.put("replica-priority", "100");
        five.edit("replicas: 3");
        assertThat(five.next()).isEqualTo(new Step.Configure(five.node(3).pod(), Map.of("replica-priority", "0")));

        five.node(3).drift.clear();
        five.admit();
        assertThat(five.inForce.replicas()).isEqualTo(5);
        assertThat(five.next()).isInstanceOf(Step.Switchover.class);

        five.promote(1);
        five.admit();
        assertThat(five.inForce.members()).isEqualTo(3);
    }

    @Test
    void podsAreRemovedOnlyOnceTheyNoLongerVote() {
        var five = new Scene("replicas: 5");
        five.edit("replicas: 3");
        five.admit();
        assertThat(five.inForce.members()).isEqualTo(3);
        assertThat(five.inForce.replicas()).isEqualTo(5);

        five.node(3).voter = false;
        five.node(4).voter = false;
        five.node(0).settled = false;
        five.admit();
        assertThat(five.inForce.replicas()).isEqualTo(5);

        five.node(0).settled = true;
        five.admit();
        assertThat(five.inForce.replicas()).isEqualTo(3);
    }

    @Test
    void scalingUpNeverMakesWritesDependOnEveryVoter() {
        var five = new Scene("replicas: 5");
        five.inForce = scene.inForce;
        five.node(3).voter = false;
        five.node(4).voter = false;
        five.admit();
        assertThat(five.inForce.minReplicasToWrite()).isEqualTo(1);

        five.node(3).voter = true;
        five.admit();
        assertThat(five.inForce.minReplicasToWrite()).isEqualTo(2);
    }

    @Test
    void aSpecMayAskForEveryReplica() {
        scene.edit("replication: {minReplicasToWrite: 2}");

        assertThat(scene.inForce.minReplicasToWrite()).isEqualTo(2);
    }

    @Test
    void scalingDownToOneEndsTheQuorumBeforeAnyPodGoes() {
        scene.edit("replicas: 1");
        assertThat(scene.inForce.minReplicasToWrite()).isZero();
        assertThat(scene.inForce.members()).isEqualTo(3);

        scene.admit();
        assertThat(scene.inForce.replicas()).isEqualTo(1);
    }

    @Test
    void scalingDownWaitsForThePodsThatStay() {
        var five = new Scene("replicas: 5");
        five.node(1).activity = Activity.SYNCING;
        five.edit("replicas: 3");

        assertThat(five.inForce.replicas()).isEqualTo(5);
        assertThat(five.next().cause().reason()).isEqualTo("ScalingDown");
    }

    @Test
    void aRefusedSettingNeverReachesThePodsAndIsReported() {
        scene.edit("config: {timeuot: 5}");
        assertThat(scene.next()).isEqualTo(new Step.TrySetting(scene.node(0).pod(), "timeuot", "5"));

        scene.ledger.verdicts().put(Map.entry("timeuot", "5"), Verdict.ofError("ERR Unknown option"));
        scene.admit();
        assertThat(scene.inForce.config()).isEmpty();
        assertThat(scene.obstacle())
                .contains(new Cause("ConfigRefused", "The engine refuses spec.config.timeuot: ERR Unknown option"));
    }

    @Test
    void aLiveSettingRestartsNothingUntilItIsRemoved() {
        scene.ledger.verdicts().put(Map.entry("timeout", "5"), new Verdict.Live());
        scene.edit("config: {timeout: 5}");
        assertThat(scene.inForce.configRevision()).isZero();
        assertThat(scene.next())
                .isEqualTo(new Step.ApplyConfig(scene.node(0).pod(), "cache-0", Map.of("timeout", "5")));

        scene.edit("{}");
        scene.admit();
        assertThat(scene.inForce.configRevision()).isEqualTo(1);
    }

    @Test
    void aStartUpSettingBringsARollout() {
        scene.ledger.verdicts().put(Map.entry("databases", "32"), Verdict.ofError("ERR can't set immutable config"));
        scene.edit("config: {databases: 32}");

        assertThat(scene.inForce.config()).containsEntry("databases", "32");
        assertThat(scene.inForce.configRevision()).isEqualTo(1);
    }

    @Test
    void aGroupThatNeverStartedTakesTheMendedConfigUntried() {
        var broken = new Scene("config: {timeout: soon}");
        broken.nodes.forEach(node -> {
            node.activity = null;
            node.phase = Phase.CRASHING;
        });
        broken.edit("config: {timeout: 5}");

        assertThat(broken.inForce.config()).containsEntry("timeout", "5");
        assertThat(broken.inForce.configRevision()).isEqualTo(1);
    }
}
