package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.net.Address;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Groups with declared members and peers, whose nodes never start as master. Times are simulated. */
class MembersTest {
    @Property(tries = 60, seed = "1")
    void aNewGroupOfAnySizeGetsExactlyOneMaster(@ForAll long seed) {
        World world = World.ofMembers(seed, 1 + Math.floorMod(seed, 5));
        world.addDeclaredSentinels(3);
        world.within(200, world::isSettled);
        world.run(10_000);
        assertThat(world.promotions()).isOne();
    }

    @Test
    void withNoReplicaThatStayedUpEveryMemberIsAwaitedAndTheNewestDataWins() {
        World world = World.ofMembers(1, 3);
        world.node(0).offset = 900;
        world.node(2).generation = 1;
        world.node(2).offset = 400;
        world.node(2).kill();
        world.addDeclaredSentinels(3);
        world.run(20_000);
        world.node(2).startFromSnapshot();
        world.node(2).loading = true;
        world.run(3_000);
        assertThat(world.promotions()).isZero();

        world.node(2).loading = false;
        world.within(200, world::isSettled);
        assertThat(world.master()).isSameAs(world.node(2));
    }

    @Property(tries = 30, seed = "1")
    void aMasterThatReturnsEmptyIsFailedAwayFromAndThenFollows(@ForAll long seed) {
        World world = World.ofRunningMembers(seed, 3);
        FakeNode first = world.master();
        first.offset = 500;
        world.run(50);
        first.kill();
        first.startEmpty();
        world.within(100, world::isSettled);
        assertThat(world.master()).isNotSameAs(first);
        assertThat(world.nodes).allMatch(node -> node.offset == 500);
    }

    @Property(tries = 10, seed = "1")
    void theOnlyMemberIsPromotedAgainAfterEachRestart(@ForAll long seed) {
        World world = World.ofRunningMembers(seed, 1);
        for (int i = 0; i < 3; i++) {
            world.node(0).kill();
            world.run(world.random.nextInt(3_000));
            world.node(0).startFromSnapshot();
            world.within(400, world::isSettled);
            world.run(100);
        }
        assertThat(world.promotions()).isEqualTo(4);
    }

    @Property(tries = 10, seed = "1")
    void aReturningReplicaIsRepointedPromptly(@ForAll long seed) {
        World world = World.ofRunningMembers(seed, 3);
        world.run(15_000);
        FakeNode replica = world.replicas().getFirst();
        replica.kill();
        world.run(5_000);
        replica.startFromSnapshot();
        world.within(300, world::isSettled);
    }

    @Property(tries = 30, seed = "1")
    void sentinelsThatAllLostTheirStateAdoptTheMaster(@ForAll long seed) {
        World world = World.ofRunningMembers(seed, 3);
        FakeNode master = world.master();
        world.sentinels.forEach(FakeSentinel::kill);
        world.sentinels.forEach(FakeSentinel::startWithoutState);
        world.within(200, world::isSettled);
        world.run(10_000);
        assertThat(world.master()).isSameAs(master);
        assertThat(world.promotions()).isOne();
    }

    @Property(tries = 20, seed = "1")
    void ofTwoMastersTheNewerWinsEvenIfTheOtherIsTheFirstGuess(@ForAll long seed) {
        World world = World.ofMembers(seed, 3);
        world.node(0).promote();
        world.node(0).offset = 900;
        world.node(1).generation = 1;
        world.node(1).promote();
        world.node(1).offset = 400;
        world.node(2).follow(world.node(1).address);
        world.run(10);
        world.addDeclaredSentinels(3);
        world.within(200, world::isSettled);
        assertThat(world.master()).isSameAs(world.node(1));
        assertThat(world.nodes).allMatch(node -> node.offset == 400);
    }

    @Test
    void aDeposedMasterThatReturnsAsItsSuccessorDiesIsNotAdopted() {
        World world = World.ofRunningMembers(1, 3);
        FakeNode deposed = world.master();
        world.silence(deposed);
        deposed.offset = 900;
        world.run(3_000);
        world.master().offset = 400;
        world.run(50);
        world.master().kill();
        world.heal();
        world.within(2_000, world::isSettled);
        assertThat(world.master().offset).isEqualTo(400);
    }

    @Test
    void oneEpochGivenToTwoMastersIsSettledByTheirData() {
        World world = World.ofMembers(1, 2);
        world.node(0).promote();
        world.node(1).generation = 1;
        world.node(1).promote();
        world.addDeclaredSentinels(3);
        for (int i = 0; i < 3; i++) {
            Group group = world.sentinel(i).group();
            group.switchTo(Group.find(group.nodes(), world.node(i / 2).address).orElseThrow(), 1, false);
        }
        world.within(2_500, () -> world.agreedMaster().isPresent());
        assertThat(world.master()).isSameAs(world.node(1));
    }

    @Property(tries = 10, seed = "1")
    void replacingSentinelsNeverSlowsAFailover(@ForAll long seed) {
        World world = World.ofRunningMembers(seed, 3);
        for (int i = 0; i < 20; i++) {
            FakeSentinel sentinel = world.sentinel(i % 3);
            String id = sentinel.self.id();
            sentinel.kill();
            world.run(500);
            sentinel.startWithoutState();
            world.run(100);
            assertThat(sentinel.self.id()).isEqualTo(id);
        }
        world.master().kill();
        world.within(80, world::isSettled);
        assertThat(world.promotions()).isEqualTo(2);
    }

    @Test
    void aNameThatLeadsToAnotherGroupsNodeIsUnreachableUntilItResolvesAnew() {
        World world = World.ofRunningMembers(1, 3);
        FakeNode replica = world.replicas().getFirst();
        FakeNode foreign = new FakeNode(world, replica.address, true);
        foreign.groupName = "theirs";
        replica.kill();
        replica.startEmpty();
        world.run(12_000);
        assertThat(foreign.follows(world.master())).isFalse();
        assertThat(Group.find(world.sentinel(0).group().nodes(), replica.address)
                        .orElseThrow()
                        .isDown())
                .isTrue();

        world.names.put(replica.address, replica);
        world.within(300, world::isSettled);
    }

    @Test
    void aNameThatLeadsToAnotherMemberDoesNotStandInForIt() {
        World world = World.ofMembers(1, 2);
        world.names.put(world.node(1).address, world.node(0));
        world.addDeclaredSentinels(3);
        world.run(5_000);
        assertThat(world.promotions()).isZero();
    }

    @Test
    void namesThatAllLeadToOneSentinelGiveItNoMajority() {
        World world = World.ofMembers(1, 3);
        world.addDeclaredSentinels(5);
        for (int i = 2; i < 5; i++) {
            world.sentinel(i).kill();
            world.names.put(world.sentinel(i).address, world.sentinel(i % 2));
        }
        world.run(5_000);
        assertThat(world.promotions()).isZero();
    }

    @Test
    void aHelloFromOutsideThePeersIsIgnored() {
        World world = World.ofRunningMembers(1, 3);
        FakeNode master = world.master();
        Hello hello = new Hello(
                new Address("stranger", 26379), "f".repeat(40), 9, World.MASTER, new Address("theirs", 6379), 9);
        world.sentinel(0).machine.onHello(hello, world.now);
        assertThat(world.master()).isSameAs(master);
        assertThat(world.sentinel(0).group().electorate.others()).hasSize(2);
    }

    @Test
    void membersCanBeAddedAndRemovedLive() {
        World world = World.ofRunningMembers(1, 1);
        world.nodes.add(new FakeNode(world, new Address("node1", 6379), true));
        world.sentinels.forEach(sentinel -> sentinel.set("members", "node0:6379 node1:6379"));
        world.within(50, world::isSettled);
        world.sentinel(0).set("members", "node0:6379");
        assertThat(world.sentinel(0).group().replicas()).isEmpty();
    }
}
