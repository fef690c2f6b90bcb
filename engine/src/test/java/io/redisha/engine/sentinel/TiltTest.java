package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Sentinels whose process stands still for a while, in front of nodes that would obey any of them. */
class TiltTest {
    private static final int PAUSE = 3_000;

    @Property(tries = 40, seed = "1")
    void aCandidateThatWakesToOldVotesDoesNotDeposeAMasterThatIsBack(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.silence(world.node(0));
        world.within(2 * World.DOWN_AFTER, () -> candidate(world).isPresent());
        FakeSentinel sleeper = candidate(world).orElseThrow();
        world.run(world.random.nextInt(4));
        Assume.that(sleeper.epochsWon.isEmpty());

        // Its rivals stand still too, or they would do the failover that it must not.
        world.sentinels.forEach(sentinel -> sentinel.pause(PAUSE));
        world.heal();
        world.run(PAUSE + 5_000);
        assertThat(world.promotions()).isZero();
        assertThat(world.master()).isSameAs(world.node(0));
    }

    private static Optional<FakeSentinel> candidate(World world) {
        return world.sentinels.stream()
                .filter(sentinel -> sentinel.group().failover.isInProgress())
                .findFirst();
    }

    @Property(tries = 20, seed = "1")
    void aPauseIsNotTakenForTheOthersSilence(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.maxLatency = 20;
        world.run(world.random.nextInt(200));
        world.sentinels.forEach(sentinel -> sentinel.pause(PAUSE));
        world.run(PAUSE + 200);
        assertThat(world.sentinels)
                .allSatisfy(sentinel -> assertThat(sentinel.channels())
                        .containsSubsequence("+tilt", "-tilt")
                        .doesNotContain("+sdown"));
    }

    @Property(tries = 20, seed = "1")
    void aCrashDuringThePauseIsMetAsQuicklyAsAnyOther(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.sentinels.forEach(sentinel -> sentinel.pause(PAUSE));
        world.node(0).kill();
        world.run(PAUSE);
        world.within(100, world::isSettled);
    }

    @Test
    void aSilentMasterIsFoundOutEvenIfPausesComeMoreOftenThanDownAfter() {
        World world = World.ofPlainNodes(1, 3);
        world.sentinels.forEach(sentinel -> sentinel.set("down-after-milliseconds", "10000"));
        world.silence(world.node(0));
        for (int i = 0; i < 4; i++) {
            world.run(3_000);
            world.sentinels.forEach(sentinel -> sentinel.pause(4_000));
            world.run(4_000);
        }
        assertThat(world.promotions()).isOne();
    }

    @Test
    void aShortPauseIsNoTilt() {
        World world = World.ofPlainNodes(1, 3);
        world.sentinel(0).pause(World.DOWN_AFTER / 2);
        world.run(PAUSE);
        assertThat(world.sentinel(0).channels()).doesNotContain("+tilt");
    }
}
