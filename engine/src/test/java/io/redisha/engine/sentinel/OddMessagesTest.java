package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OddMessagesTest {
    private static final String ID = "2".repeat(40);

    @ParameterizedTest
    @ValueSource(strings = {"peer,0,%s,1,m,a,1,1", "peer,2,%s,1,m,a,0,1"})
    void aHelloThatNamesPortZeroIsIgnored(String hello) {
        assertThat(Hello.parse(hello.formatted(ID))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"4611686018427387904, 0", "0, 4611686018427387904"})
    void aHelloWithTheLargestEpochDoesNotBlockElections(long currentEpoch, long configEpoch) {
        World world = World.ofPlainNodes(1, 3);
        FakeSentinel sender = world.sentinel(1);
        FakeSentinel receiver = world.sentinel(0);
        Hello hello =
                new Hello(sender.address, sender.self.id(), currentEpoch, World.MASTER, sender.master(), configEpoch);

        receiver.feed(receiver.machine, () -> receiver.machine.onHello(hello, world.now));

        assertThatTwoFailoversSucceed(world);
    }

    @Test
    void aRequestForAVoteInTheLargestEpochDoesNotBlockElections() {
        World world = World.ofPlainNodes(1, 3);
        FakeSentinel voter = world.sentinel(0);
        Vote request = new Vote(ID, Vote.MAX_EPOCH);

        voter.feed(voter.machine, () -> voter.machine.onQuestion(voter.master(), request, world.now, _ -> {}));

        assertThatTwoFailoversSucceed(world);
    }

    /** Before the second, a sentinel starts with no state, and has to catch up with the others' epoch. */
    private static void assertThatTwoFailoversSucceed(World world) {
        world.run(5_000);
        world.master().kill();
        world.within(1_000, world::isSettled);

        world.node(0).startEmpty();
        world.sentinel(2).kill();
        world.sentinel(2).startWithoutState();
        world.within(20_000, world::isSettled);
        world.run(5_000);
        world.master().kill();
        world.within(1_000, world::isSettled);
    }

    @Test
    void aSentinelThatHasCountedOnFromTheLargestEpochCanStillStart() {
        long epoch = Vote.MAX_EPOCH + 1;

        assertThat(FakeSentinel.parse("current-epoch " + epoch).currentEpoch()).isEqualTo(epoch);
    }

    @Test
    void aNodesTermIsNeverTakenAsAnEpochThatPeersWouldRefuse() {
        assertThat(NodeInfo.parse("quorum_term:" + Long.MAX_VALUE).term()).isEqualTo(Vote.MAX_EPOCH);
    }
}
