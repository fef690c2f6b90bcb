package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.net.Address;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Groups that behave as plain Redis does. Times are simulated. */
class FailoverTest {
    private static final int QUICKLY = 80;

    @Property(tries = 10, seed = "1")
    void sentinelsDiscoverTheReplicasAndEachOther(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        for (FakeSentinel sentinel : world.sentinels) {
            assertThat(Views.master(sentinel.group()))
                    .containsEntry("flags", "master")
                    .containsEntry("num-slaves", 2)
                    .containsEntry("num-other-sentinels", 2)
                    .containsEntry("config-epoch", 0L);
        }
    }

    @Property(tries = 40, seed = "1")
    void aCrashedMasterIsReplacedLongBeforeDownAfter(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.node(0).kill();
        world.within(QUICKLY, world::isSettled);
        world.run(15_000);
        assertThat(world.promotions()).isOne();
    }

    @Property(tries = 20, seed = "1")
    void aSilentMasterIsReplacedCloseToDownAfter(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.run(world.random.nextInt(200));
        world.silence(world.node(0));
        world.run(World.DOWN_AFTER * 8 / 10);
        assertThat(world.sentinel(0).channels()).doesNotContain("+sdown");
        world.within(
                World.DOWN_AFTER * 2 / 10 + QUICKLY, () -> world.agreedMaster().orElse(world.node(0)) != world.node(0));

        world.heal();
        world.within(1_500, world::isSettled);
        assertThat(world.promotions()).isOne();
    }

    @Property(tries = 20, seed = "1")
    void aSecondFailureIsHandledAsQuicklyAsTheFirst(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 4);
        for (int i = 0; i < 3; i++) {
            world.master().kill();
            world.within(QUICKLY, world::isSettled);
        }
        assertThat(world.promotions()).isEqualTo(3);
    }

    @Property(tries = 20, seed = "1")
    void aMasterThatRestartsEmptyIsReplaced(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.node(0).offset = 500;
        world.run(100);
        world.node(0).kill();
        world.node(0).startEmpty();
        // Redis' replicas take up to a second to reconnect.
        world.replicas().forEach(replica -> replica.follow(new Address("nowhere", 1)));
        world.within(QUICKLY, world::isSettled);
        assertThat(world.master()).isNotSameAs(world.node(0));
        assertThat(world.master().offset).isEqualTo(500);
    }

    @Test
    void aLoneMasterThatRestartsStaysTheMaster() {
        World world = World.ofPlainNodes(1, 1);
        world.node(0).kill();
        world.run(3_000);
        world.node(0).startFromSnapshot();
        world.run(500);
        assertThat(Views.master(world.sentinel(0).group())).containsEntry("flags", "master");
        assertThat(world.sentinel(0).machine.currentEpoch()).isZero();
    }

    @Property(tries = 10, seed = "1")
    void twoOfThreeSentinelsAreEnough(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.sentinel(world.random.nextInt(3)).kill();
        world.node(0).kill();
        world.within(QUICKLY, world::isSettled);
    }

    @Test
    void aLoneSurvivorDoesNothingEvenWithAQuorumOfOne() {
        World world = World.ofPlainNodes(1, 3);
        world.sentinel(0).set("quorum", "1");
        world.sentinel(1).kill();
        world.sentinel(2).kill();
        world.node(0).kill();
        world.run(20_000);
        assertThat(world.sentinel(0).channels()).contains("+odown");
        assertThat(world.promotions()).isZero();
    }

    @Test
    void aQuorumAboveTheMajorityIsNeededInFull() {
        World world = World.ofPlainNodes(1, 3);
        world.sentinels.forEach(sentinel -> sentinel.set("quorum", "3"));
        world.sentinel(2).kill();
        world.node(0).kill();
        world.run(5_000);
        assertThat(world.promotions()).isZero();
        world.sentinel(2).startFromFile();
        world.within(400, world::isSettled);
    }

    @Property(tries = 20, seed = "1")
    void theMinoritySideAdoptsTheNewMasterOnceHealed(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.partition(world.node(0), world.sentinel(0));
        world.run(12_000);
        FakeNode promoted = world.master();
        assertThat(promoted).isNotSameAs(world.node(0));
        assertThat(world.sentinel(0).master()).isEqualTo(world.node(0).address);

        world.heal();
        world.within(1_500, world::isSettled);
        assertThat(world.master()).isSameAs(promoted);
    }

    @Property(tries = 30, seed = "1")
    void splitVotesOnASlowNetworkEndInOneFailover(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.maxLatency = 40;
        world.node(0).kill();
        world.within(2_000, world::isSettled);
        world.run(10_000);
        assertThat(world.promotions()).isOne();
    }

    @Property(tries = 30, seed = "1")
    void anotherLeaderFinishesTheWorkOfOneThatDies(@ForAll long seed) {
        World world = World.ofPlainNodes(seed, 3);
        world.node(0).kill();
        world.within(QUICKLY, () -> world.promotions() == 1);
        world.sentinels.stream()
                .filter(sentinel -> !sentinel.epochsWon.isEmpty())
                .forEach(FakeSentinel::kill);
        world.within(500, world::isSettled);
        assertThat(world.promotions()).isOne();
    }

    @Test
    void aReplicaThatDiedWithTheMasterIsPassedOver() {
        World world = World.ofPlainNodes(1, 3);
        world.node(1).priority = 1;
        world.run(1_500);
        world.silence(world.node(1));
        world.node(0).kill();
        world.within(World.DOWN_AFTER + QUICKLY, () -> world.agreedMaster().isPresent());
        assertThat(world.master()).isSameAs(world.node(2));
    }

    @Test
    void replicasThatNeedAFullSyncAreRepointedOneAtATime() {
        assertThat(repointingEvents(1_000)).containsExactly("sent", "done", "sent", "done");
    }

    @Test
    void replicasThatCanResumeAreRepointedTogether() {
        assertThat(repointingEvents(1)).containsExactly("sent", "sent", "done", "done");
    }

    private static List<String> repointingEvents(long backlogStart) {
        World world = World.ofPlainNodes(1, 4);
        world.nodes.forEach(node -> node.backlogStart = backlogStart);
        world.node(0).kill();
        world.run(200);
        return world.sentinels.stream()
                .flatMap(sentinel -> sentinel.channels().stream())
                .filter(channel -> channel.matches(".slave-reconf-(sent|done)"))
                .map(channel -> channel.substring("+slave-reconf-".length()))
                .toList();
    }

    @Test
    void aForcedFailoverHandsOverTheLastWrite() {
        World world = World.ofPlainNodes(1, 3);
        world.node(0).offset = 77;
        assertThat(world.sentinel(1).forceFailover()).isTrue();
        world.within(QUICKLY, () -> world.isSettled() && world.master() != world.node(0));
        assertThat(world.master().offset).isEqualTo(77);
        world.run(10_000);
        assertThat(world.promotions()).isOne();
    }

    @Test
    void replicasAreAnnouncedOnlyOnceTheOldMasterHasStoppedForwarding() {
        World world = World.ofRunningMembers(1, 3);
        FakeNode old = world.master();
        old.forwarding = true;
        world.sentinels.forEach(sentinel -> sentinel.events.clear());
        assertThat(world.sentinel(1).forceFailover()).isTrue();
        world.run(7_000);
        assertThat(world.sentinels)
                .allSatisfy(sentinel -> assertThat(sentinel.channels())
                        .contains("+switch-master")
                        .doesNotContain("+slave"));

        old.forwarding = false;
        world.run(1_500);
        assertThat(world.sentinels)
                .allSatisfy(sentinel -> assertThat(sentinel.channels()).contains("+slave"));
    }

    @Test
    void aForcedFailoverWorksOnAMasterThatCannotHandOver() {
        World world = World.ofPlainNodes(1, 3);
        world.node(0).knowsFailover = false;
        world.sentinel(1).forceFailover();
        world.within(QUICKLY, () -> world.isSettled() && world.master() != world.node(0));
    }

    @Test
    void aForcedFailoverNeedsAReplica() {
        assertThat(World.ofPlainNodes(1, 1).sentinel(0).forceFailover()).isFalse();
    }

    @Test
    void aReplicaPromotedByHandIsTurnedBackOnlyAfterNewsOfAFailoverCouldHaveArrived() {
        World world = World.ofPlainNodes(1, 3);
        world.node(1).promote();
        world.run(7_000);
        assertThat(world.node(1).isMaster).isTrue();
        world.within(3_000, world::isSettled);
        assertThat(world.master()).isSameAs(world.node(0));
    }

    @Test
    void theLeaderPublishesRedisEventsInOrderAndRunsTheScripts() {
        World world = World.ofPlainNodes(1, 3);
        world.node(2).priority = 1;
        for (FakeSentinel sentinel : world.sentinels) {
            sentinel.set("notification-script", "/bin/true");
            sentinel.set("client-reconfig-script", "/bin/echo");
        }
        world.node(0).kill();
        world.run(200);

        FakeSentinel leader = world.sentinels.stream()
                .filter(sentinel -> !sentinel.epochsWon.isEmpty())
                .findFirst()
                .orElseThrow();
        assertThat(leader.channels())
                .containsSubsequence(
                        "+sdown +odown +new-epoch +try-failover +elected-leader +selected-slave".split(" "))
                .containsSubsequence(
                        "+promoted-slave +failover-end +switch-master +slave-reconf-sent +slave-reconf-done"
                                .split(" "));
        for (FakeSentinel sentinel : world.sentinels) {
            String role = sentinel == leader ? "leader" : "observer";
            assertThat(sentinel.scripts)
                    .containsOnlyOnce(List.of("/bin/true", "+switch-master", "mymaster node0 6379 node2 6379"))
                    .containsOnlyOnce(
                            List.of("/bin/echo", "mymaster", role, "start", "node0", "6379", "node2", "6379"));
        }
    }

    @Test
    void aSentinelReplacedAtTheSameAddressCountsOnce() {
        World world = World.ofPlainNodes(1, 3);
        for (int i = 0; i < 5; i++) {
            world.sentinel(2).kill();
            world.sentinel(2).startWithoutState();
            world.run(2_500);
        }
        assertThat(world.sentinel(0).group().electorate.others())
                .extracting(Peer::id)
                .containsExactlyInAnyOrder(
                        world.sentinel(1).self.id(), world.sentinel(2).self.id());
    }
}
