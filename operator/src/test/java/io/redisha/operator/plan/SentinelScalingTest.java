package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.api.Crd;
import io.redisha.operator.resources.InForce;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SentinelScalingTest {
    @Property(seed = "1")
    void peersChangeByOneAndEveryPeerHasAPod(
            @ForAll @IntRange(min = 1, max = 9) int from, @ForAll @IntRange(min = 1, max = 9) int to) {
        Scene scene = scaling(from, to);

        for (int turn = 0; turn < 10; turn++) {
            InForce before = scene.inForce;
            scene.admit();
            assertThat(scene.inForce.peers()).isBetween(before.peers() - 1, before.peers() + 1);
            assertThat(scene.inForce.sentinels())
                    .isGreaterThanOrEqualTo(Math.max(before.peers(), scene.inForce.peers()));
        }

        assertThat(List.of(scene.inForce.peers(), scene.inForce.sentinels())).containsOnly(to);
    }

    @Test
    void aNewSentinelIsListedOnlyOnceItAnswersAndNothingRestartsMeanwhile() {
        Scene scene = scaling(3, 5);
        scene.sentinels.get(3).powerOff();
        scene.sentinels.get(3).revision = Scene.OLD;
        scene.admit();

        assertThat(List.of(scene.inForce.peers(), scene.inForce.sentinels())).containsExactly(3, 5);
        assertThat(scene.next().cause().reason()).isEqualTo("ScalingSentinels");
    }

    @Test
    void theNextOneGoesOnlyWhenAllHaveTheLastList() {
        Scene scene = scaling(5, 3);
        scene.admit();
        scene.sentinels.getFirst().drift.put("peers", "all five");
        scene.admit();

        assertThat(List.of(scene.inForce.peers(), scene.inForce.sentinels())).containsExactly(4, 5);
        assertThat(scene.situation().settings().liveOnSentinel()).containsEntry("quorum", "3");
    }

    private static Scene scaling(int from, int to) {
        var scene = new Scene("sentinel: {replicas: %d}".formatted(Math.max(from, to)));
        scene.inForce = new Scene("sentinel: {replicas: %d}".formatted(from)).inForce;
        scene.resource.setSpec(
                Crd.resource("sentinel: {replicas: %d}".formatted(to)).getSpec());
        return scene;
    }
}
