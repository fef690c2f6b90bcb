package io.redisha.operator.plan;

import static io.redisha.operator.api.Units.MI;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.resources.InForce;
import io.redisha.operator.resources.Sizing;
import io.redisha.operator.topology.PodMemory;
import io.redisha.operator.topology.PodState.Phase;
import io.redisha.operator.topology.Tally;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MemoryPlanTest {
    private final Scene scene = new Scene("{}");

    @Test
    void everyPodGrowsInPlaceBeforeAnyLimitRises() {
        grow();
        Sizing wanted = scene.inForce.sizing();

        for (Scene.Actor node : scene.nodes) {
            assertThat(limit()).isEqualTo(256 * MI);
            assertThat(scene.next()).isEqualTo(new Step.Resize(node.pod(), wanted.limit(), wanted.limit()));
            node.memory = new PodMemory(node.memory.sizing(), Scene.SHAPE, wanted.limit(), wanted.limit(), false);
            assertThat(scene.next()).isEqualTo(new Step.Resized(node.pod(), wanted, Scene.NEW));
            node.sizeFor(wanted);
            node.revision = Scene.NEW;
        }

        assertThat(limit()).isEqualTo(512 * MI);
        assertThat(scene.next()).isEqualTo(new Step.Idle());
    }

    @Test
    void scriptsGetMoreMemoryOnlyOnceEveryPodHasGrown() {
        scene.edit("config: {script-max-memory: 64mb}");
        scene.nodes.forEach(node -> node.revision = Scene.OLD);

        for (Scene.Actor node : scene.nodes) {
            assertThat(scene.next()).isEqualTo(new Step.Resize(node.pod(), 800 * MI, 800 * MI));
            node.sizeFor(scene.inForce.sizing());
            node.revision = Scene.NEW;
        }

        assertThat(scene.next()).isEqualTo(new Step.TrySetting(scene.node(0).pod(), "script-max-memory", "64mb"));
    }

    @Test
    void scriptsGetNoMoreMemoryThanAStatedLimitHolds() {
        scene.edit("{config: {script-max-memory: 64mb}, pod: {resources: {limits: {memory: 768Mi}}}}");

        assertThat(scene.next()).isEqualTo(new Step.Idle());
        assertThat(scene.obstacle().map(Cause::reason)).contains("MemoryTooSmall");
    }

    @Test
    void scriptsAreGivenLessMemoryBeforeThePodsShrink() {
        var large = new Scene("config: {script-max-memory: 64mb}");
        large.edit("config: {script-max-memory: 40mb}");
        large.nodes.forEach(node -> node.revision = Scene.OLD);

        assertThat(large.next()).isEqualTo(new Step.TrySetting(large.node(0).pod(), "script-max-memory", "40mb"));
    }

    @Test
    void memoryThatIsAskedForIsAwaitedAndIfDeniedComesByARestart() {
        grow();
        scene.nodes.forEach(node -> ask(node, false));
        assertThat(scene.next()).isInstanceOf(Step.Wait.class);
        assertThat(scene.next().cause().reason()).isEqualTo("Resizing");

        ask(scene.node(2), true);
        assertThat(scene.next()).isEqualTo(new Step.Restart(scene.node(2).pod()));
    }

    @Test
    void aRequestThatTheSpecTookBackIsWithdrawn() {
        grow();
        ask(scene.node(1), true);
        scene.edit("{}");
        scene.nodes.forEach(node -> node.revision = Scene.NEW);

        assertThat(scene.next()).isEqualTo(new Step.Resize(scene.node(1).pod(), 768 * MI, 768 * MI));
    }

    @Test
    void aPodThatDiffersInMoreThanMemoryRestarts() {
        grow();
        scene.nodes.forEach(node -> node.memory = new PodMemory(node.memory.sizing(), "", 1, 1, false));

        assertThat(scene.next()).isEqualTo(new Step.Restart(scene.node(1).pod()));
    }

    @Test
    void aGrowthThatFitsNoNodeCanBeTakenBackEvenIfTheDataIsAtItsLimit() {
        Sizing first = scene.inForce.sizing();
        scene.nodes.forEach(node -> node.usedMemory = 257 * MI);
        scene.edit("maxMemory: 900Gi");
        scene.node(1).sizeFor(scene.inForce.sizing());
        scene.node(1).powerOff();
        scene.node(1).phase = Phase.PENDING;

        scene.edit("{}");
        assertThat(scene.inForce.sizing()).isEqualTo(first);
        assertThat(scene.obstacle()).isEmpty();
    }

    @Test
    void memoryIsNotLoweredBelowDataThatCannotBeEvicted() {
        scene.node(0).usedMemory = 100 * MI;
        scene.edit("maxMemory: 64Mi");
        assertThat(limit()).isEqualTo(256 * MI);
        assertThat(scene.obstacle().map(Cause::reason)).contains("DataTooLarge");

        scene.edit("maxMemory: 128Mi");
        assertThat(limit()).isEqualTo(128 * MI);
    }

    @Test
    void aCacheEvictsAndCompactsBeforeItsPodsShrinkOrAnyRestarts() {
        var cache = new Scene("config: {maxmemory-policy: allkeys-lru}");
        cache.nodes.forEach(node -> {
            node.usedMemory = 200 * MI;
            node.revision = Scene.OLD;
            cache.ledger.applied().put(node.name, new Ledger.Applied(cache.inForce.config(), Map.of()));
        });
        cache.edit("{maxMemory: 64Mi, config: {maxmemory-policy: allkeys-lru}}");
        assertThat(cache.inForce.maxMemoryBytes()).isEqualTo(64 * MI);
        assertThat(cache.obstacle()).isEmpty();
        assertThat(cache.next()).isInstanceOf(Step.Wait.class);

        cache.nodes.forEach(node -> node.usedMemory = 65 * MI);
        for (Scene.Actor node : cache.nodes) {
            cache.admit();
            assertThat(cache.inForce.sizing().data()).isEqualTo(256 * MI);
            var compact = (Step.Compact) cache.next();
            assertThat(compact.node()).isEqualTo(node.pod());
            cache.ledger.compactions().put(compact.occasion(), compact.finished());
            node.tally = new Tally(0, 0, 1, false, -1);
        }
        cache.admit();

        assertThat(cache.inForce.sizing().data()).isEqualTo(64 * MI);
        assertThat(cache.next()).isEqualTo(new Step.Restart(cache.node(1).pod()));
    }

    @Test
    void aCacheThatRunsOutOfKeysToEvictKeepsItsPodsAndSaysSo() {
        var cache = new Scene("config: {maxmemory-policy: volatile-lru}");
        cache.nodes.forEach(node -> node.usedMemory = 200 * MI);
        cache.edit("{maxMemory: 64Mi, config: {maxmemory-policy: volatile-lru}}");
        cache.node(0).full = true;
        cache.admit();

        assertThat(cache.inForce.sizing().data()).isEqualTo(256 * MI);
        assertThat(cache.obstacle().map(Cause::reason)).contains("DataTooLarge");
        assertThat(Conditions.ready(cache.topology()).cause().reason()).isEqualTo("OutOfMemory");
    }

    @Test
    void aLimitThatIsTooLowChangesNothing() {
        InForce before = scene.inForce;
        scene.edit("{maxMemory: 1Gi, pod: {resources: {limits: {memory: 1Gi}}}}");

        assertThat(scene.inForce).isEqualTo(before);
        assertThat(scene.obstacle().map(Cause::reason)).contains("MemoryTooSmall");
    }

    private void grow() {
        scene.edit("maxMemory: 512Mi");
        scene.nodes.forEach(node -> node.revision = Scene.OLD);
    }

    private void ask(Scene.Actor node, boolean denied) {
        node.memory = new PodMemory(
                node.memory.sizing(), Scene.SHAPE, scene.inForce.sizing().limit(), node.memory.grantedLimit(), denied);
    }

    private long limit() {
        return Long.parseLong(
                scene.situation().memory().liveSettings(scene.inForce).get("maxmemory"));
    }
}
