package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Crashes, restarts, pauses and partitions at random moments. A failure names the seed that replays it. */
class RandomFaultsTest {
    @Property(tries = 40, seed = "1")
    void eachEpochHasOneLeaderAndTheGroupSettlesOnceFaultsStop(@ForAll long seed) {
        World world = runFaults(seed, FakeSentinel::startFromFile);
        assertThat(world.sentinels.stream().flatMap(sentinel -> sentinel.epochsWon.stream()))
                .isNotEmpty()
                .doesNotHaveDuplicates();
        assertSettlesForGood(world);
    }

    @Property(tries = 40, seed = "1")
    void theGroupSettlesEvenIfSentinelsForgetEverything(@ForAll long seed) {
        assertSettlesForGood(runFaults(seed, FakeSentinel::startWithoutState));
    }

    private static World runFaults(long seed, Consumer<FakeSentinel> restart) {
        Random random = new Random(seed);
        World world = World.ofMembers(seed, 1 + random.nextInt(4));
        world.maxLatency = 1 + random.nextInt(30);
        world.addDeclaredSentinels(random.nextBoolean() ? 3 : 5);
        world.within(5_000, world::isSettled);
        for (int step = 0; step < 25; step++) {
            FakeNode node = world.agreedMaster()
                    .filter(_ -> random.nextBoolean())
                    .orElse(world.node(random.nextInt(world.nodes.size())));
            FakeSentinel sentinel = world.sentinel(random.nextInt(world.sentinels.size()));
            switch (random.nextInt(9)) {
                case 0 -> node.kill();
                case 1 -> {
                    node.kill();
                    node.startFromSnapshot();
                }
                case 2 -> sentinel.kill();
                case 3 -> {
                    sentinel.kill();
                    restart.accept(sentinel);
                }
                case 4 -> world.partition(node, sentinel);
                case 5 -> node.offset += node.isMaster ? 100 : 0;
                case 6 -> sentinel.pause(random.nextInt(4_000));
                default -> repair(world, restart);
            }
            world.run(random.nextInt(random.nextBoolean() ? 60 : 2_000));
        }
        repair(world, restart);
        return world;
    }

    private static void repair(World world, Consumer<FakeSentinel> restart) {
        world.heal();
        world.nodes.stream().filter(node -> !node.running).forEach(FakeNode::startEmpty);
        world.sentinels.stream().filter(sentinel -> !sentinel.running).forEach(restart);
    }

    private static void assertSettlesForGood(World world) {
        world.run(15_000);
        assertThat(world.isSettled()).withFailMessage(world::transcript).isTrue();
        int promotions = world.promotions();
        world.run(5_000);
        assertThat(world.promotions()).isEqualTo(promotions);
        assertThat(world.sentinels)
                .noneMatch(sentinel -> sentinel.group().master().isDown());
    }
}
