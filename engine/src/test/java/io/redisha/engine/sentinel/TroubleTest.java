package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.net.Address;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Nodes that answer but do not serve, and the drills that an administrator can ask for. Times are simulated. */
class TroubleTest {
    private static Object flags(FakeSentinel sentinel) {
        return Views.master(sentinel.group()).get("flags");
    }

    @Test
    void aMasterStuckInAScriptIsAskedToKillItJustBeforeItWouldBeReplaced() {
        World world = World.ofRunningMembers(1, 3);
        FakeNode master = world.master();
        master.script = FakeNode.Script.READING;
        world.run(World.DOWN_AFTER / 2);
        assertThat(master.script).isEqualTo(FakeNode.Script.READING);
        world.run(5_000);
        assertThat(master.script).isEqualTo(FakeNode.Script.NONE);
        assertThat(world.master()).isSameAs(master);
    }

    @Test
    void aMasterWhoseScriptCannotBeKilledIsReplaced() {
        World world = World.ofPlainNodes(1, 3);
        world.node(0).script = FakeNode.Script.WRITING;
        world.within(World.DOWN_AFTER + 200, () -> world.promotions() == 1);
    }

    @Test
    void nodesThatWantAPasswordAreDisconnectedUntilItIsGivenAndNoneIsPromotedThen() {
        World world = World.ofPlainNodes(1, 3);
        world.nodes.forEach(node -> node.password = "hunter2");
        world.run(3_000);
        assertThat(flags(world.sentinel(0))).isEqualTo("s_down,o_down,master,disconnected");

        world.maxLatency = 30;
        world.sentinels.forEach(sentinel -> sentinel.set("auth-pass", "hunter2"));
        world.run(3_000);
        assertThat(flags(world.sentinel(0))).isEqualTo("master");
        assertThat(world.promotions()).isZero();
        assertThat(world.transcript()).contains("asks for a password").doesNotContain("hunter2");
    }

    @Test
    void aMasterTurnedReplicaGetsDownAfterOnlyWhileNoLeaderCouldBeElected() {
        World world = World.ofPlainNodes(1, 3);
        FakeSentinel sentinel = world.sentinel(0);
        world.sentinel(1).kill();
        world.sentinel(2).kill();
        world.node(0).follow(new Address("nowhere", 1));
        world.within(1_100, () -> sentinel.group().master().info().isReplica());
        world.run(World.DOWN_AFTER / 2);
        assertThat(flags(sentinel)).isEqualTo("master");

        world.sentinel(1).startFromFile();
        world.within(80, () -> world.promotions() == 1);
    }

    private static World afterAnOutageThatTheQuorumLetPass() {
        World world = World.ofPlainNodes(1, 3);
        world.sentinels.forEach(sentinel -> sentinel.set("quorum", "4"));
        world.node(0).kill();
        world.run(20 * World.DOWN_AFTER);
        return world;
    }

    @Test
    void loweringTheQuorumReplacesAMasterThatIsStillDeadAtOnce() {
        World world = afterAnOutageThatTheQuorumLetPass();
        world.sentinels.forEach(sentinel -> sentinel.set("quorum", "2"));
        world.within(80, world::isSettled);
    }

    @Test
    void loweringTheQuorumSparesAMasterThatHasJustComeBack() {
        World world = afterAnOutageThatTheQuorumLetPass();
        world.node(0).startFromSnapshot();
        world.sentinels.forEach(sentinel -> sentinel.set("quorum", "2"));
        world.run(5_000);
        assertThat(world.master()).isSameAs(world.node(0));
    }

    @ParameterizedTest
    @EnumSource
    void theOthersEndWithOneMasterAfterTheLeadersSimulatedCrash(SimulatedCrash crash) {
        World world = World.ofPlainNodes(1, 3);
        FakeSentinel leader = world.sentinel(0);
        leader.machine.simulate(Set.of(crash));
        leader.forceFailover();
        world.run(5_000);
        assertThat(leader.running).isFalse();
        assertThat(leader.channels()).contains("+elected-leader").doesNotContain("+switch-master");
        assertThat(world.isSettled()).isTrue();
        assertThat(world.promotions()).isEqualTo(crash == SimulatedCrash.AFTER_PROMOTION ? 1 : 0);
    }

    @Test
    void aChangedPeriodAppliesAtOnce() {
        World world = World.ofPlainNodes(1, 1);
        FakeSentinel sentinel = world.sentinel(0);
        sentinel.feed(sentinel.machine, () -> sentinel.machine.retime(Map.of(Timing.INFO_PERIOD, 10L), world.now));
        world.run(20);
        world.node(0).offset = 42;
        world.within(20, () -> sentinel.group().master().infoText().contains("master_repl_offset:42"));
    }

    @Test
    void aResetForgetsWhatIsGoneAndFindsTheRestAgain() {
        World world = World.ofPlainNodes(1, 3);
        FakeSentinel sentinel = world.sentinel(0);
        world.node(2).kill();
        world.sentinel(2).kill();
        sentinel.feed(sentinel.machine, () -> sentinel.machine.reset(sentinel.group(), world.now));
        world.run(50);
        assertThat(sentinel.group().replicas()).isEmpty();
        world.run(3_000);
        assertThat(Views.master(sentinel.group()))
                .containsEntry("flags", "master")
                .containsEntry("num-slaves", 1)
                .containsEntry("num-other-sentinels", 1);
    }
}
