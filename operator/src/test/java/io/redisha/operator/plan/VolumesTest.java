package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.topology.Damage;
import io.redisha.operator.topology.DiskReport;
import io.redisha.operator.topology.NodeReport.Activity;
import io.redisha.operator.topology.PodState.Phase;
import org.junit.jupiter.api.Test;

class VolumesTest {
    private final Scene scene = new Scene("{}");

    @Test
    void aDamagedMemberIsRebuiltWhileAMasterCommitsWithoutIt() {
        Scene.Actor node = damage(scene.node(1), "t1");
        assertThat(scene.next()).isEqualTo(new Step.SetAside(node.pod(), "t1"));
        assertThat(scene.obstacle()).isEmpty();

        node.damage = new Damage("t1", "t1");
        assertThat(scene.next()).isInstanceOf(Step.Wait.class);

        node.damage = new Damage(null, "t1");
        node.phase = Phase.RUNNING;
        node.activity = Activity.LOADING;
        assertThat(scene.next()).isInstanceOf(Step.Wait.class);

        node.activity = Activity.SYNCING;
        assertThat(scene.next()).isEqualTo(new Step.SetAside(node.pod(), null));
    }

    @Test
    void aNameThatMayBeUsedUpIsReplacedAfterAnotherExit() {
        Scene.Actor node = damage(scene.node(1), "t2");
        node.damage = new Damage("t2", "t1");

        assertThat(scene.next()).isEqualTo(new Step.SetAside(node.pod(), "t2"));
    }

    @Test
    void damagedFilesStayWhileNoMasterCommits() {
        damage(scene.node(1), "t1");
        scene.node(2).powerOff();

        assertThat(scene.next()).isInstanceOf(Step.Wait.class);
        assertThat(scene.obstacle().orElseThrow().reason()).isEqualTo("DataDamaged");
    }

    @Test
    void theAdviceForADamagedSeedWarnsOfAnEmptyGroup() {
        var solo = new Scene("{replicas: 1}");
        damage(solo.node(0), "t1").trouble = "exited with code 65: /data/dump.rdb.seed: bad checksum";

        assertThat(solo.obstacle().orElseThrow().message()).contains("the whole group would start empty");
    }

    @Test
    void theOnlyCopyWaitsForAPerson() {
        var solo = new Scene("{replicas: 1}");
        damage(solo.node(0), "t1");

        assertThat(solo.next()).isInstanceOf(Step.Wait.class);
        assertThat(solo.obstacle().orElseThrow().message())
                .contains("cache-0 exited with code 65: bad checksum")
                .endsWith("kubectl -n shop annotate --overwrite pod cache-0 redisha.io/set-aside=t1");
    }

    @Test
    void aFullVolumeStallsTheGroupAndOnTheMasterMakesItUnready() {
        scene.node(1).disk = new DiskReport("No space left on device", true);
        assertThat(scene.obstacle().orElseThrow().reason()).isEqualTo("VolumeFull");
        assertThat(scene.situation().ailing()).containsOnlyKeys("cache-1");
        assertThat(Conditions.ready(scene.topology()).holds()).isTrue();

        scene.promote(1);
        assertThat(Conditions.ready(scene.topology()).cause().reason()).isEqualTo("VolumeFull");
    }

    @Test
    void aFailedCompactionIsReportedWhileWritesStillSucceed() {
        scene.node(0).disk = new DiskReport("Input/output error", false);

        assertThat(scene.obstacle().orElseThrow().reason()).isEqualTo("VolumeFailing");
        assertThat(Conditions.ready(scene.topology()).holds()).isTrue();
    }

    private static Scene.Actor damage(Scene.Actor node, String exit) {
        node.powerOff();
        node.phase = Phase.CRASHING;
        node.trouble = "exited with code 65: bad checksum";
        node.damage = new Damage(exit, null);
        return node;
    }
}
