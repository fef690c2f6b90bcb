package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Script.ACKNOWLEDGEMENT;
import static io.redisha.engine.simulation.Script.INVITATION;
import static io.redisha.engine.simulation.Script.MARKER;
import static io.redisha.engine.simulation.Script.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.quorum.Member;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.simulation.Script.Request;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Each history would lose a write if the rule in its name were weakened. There are three voters and w = 1 unless it
 * says otherwise, and a is the master. T20 and T22 are in {@link MessageHistoriesTest}.
 *
 * <p>A group of one takes no writes while w is 1, so where a history needs a quorum that shares nobody with b and c, the
 * group shrinks to a and d.
 */
class HistoriesTest {
    private Script script = new Script(3);
    private Host a = script.host(0);
    private Host b = script.host(1);
    private Host c = script.host(2);
    private Host d = script.host(3);

    private void startAgainWithVoters(int count) {
        script.close();
        script = new Script(count);
        a = script.host(0);
        b = script.host(1);
        c = script.host(2);
        d = count > 2 ? script.host(3) : null;
    }

    @AfterEach
    void stop() {
        script.close();
    }

    @Test
    void t00AddingOneVoterStillTakesAJointRecord() {
        splitOffAWithD();
        script.changeMembers(a, a, b, c, d);
        Request x = script.write(a);
        script.elect(b);

        assertThat(script.member(a).marker().isChanging()).isTrue();
        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void t01AWriteThatOnlyTheMasterHasIsNotAcknowledged() {
        script.cut(a, b, c);
        Request x = script.write(a);
        script.elect(b);

        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void t02NoNodeWinsAlone() {
        script.cut(c, a, b);
        Request x = script.acknowledgedWrite(a);

        script.failToElect(c);
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t03AFencedNodeRefusesTheOldTerm() {
        script.cut(a, b, c);
        Request x = script.write(a);
        script.holdBack(INVITATION, b, c);
        script.elect(b);
        script.mend(a, c);
        script.follow(c, a);

        assertThat(script.offset(c)).isLessThan(script.offset(a));
        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void t04AFencedMasterStops() {
        script.cut(b, c);
        script.holdBack(INVITATION, b, a);
        script.elect(b);
        Request x = script.write(a);

        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void t05ACandidateCatchesUpBeforeItWins() {
        Network.Obstacle copying = script.holdBack(WRITE, a, c);
        Request x = script.acknowledgedWrite(a);
        script.cut(b, a, c);
        script.beginElection(c);
        assertThat(script.member(c).isLeading()).isFalse();

        copying.lift();
        script.settle();
        assertThat(script.member(c).isLeading()).isTrue();
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t06ANodeThatRestartsEmptyIsANewVoter() {
        Request x = writeOnAAndB();
        long id = script.member(a).id();
        script.restartEmpty(a);

        assertThat(script.member(a).id()).isNotEqualTo(id);
        script.failToElect(c);
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t07ANodeThatGivesUpItsDataIsANewVoter() {
        Request x = writeOnAAndB();
        script.follow(a, a);
        script.command(a, "QUORUM", "LEAVE");

        script.failToElect(c);
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t08APromiseOutlivesACleanRestart() {
        script.cut(a, b, c);
        Request x = script.write(a);
        script.holdBack(INVITATION, b, c);
        script.elect(b);
        long id = script.member(c).id();
        script.restartCleanly(c);
        assertThat(script.member(c).id()).isEqualTo(id);
        assertThat(script.member(c).promise()).isEqualTo(script.member(b).promise());

        script.mend(a, c);
        script.follow(c, a);
        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void t09ANodeNeverLoadsOlderData() {
        script.holdBack(WRITE, a, c);
        Request x = script.acknowledgedWrite(a);
        script.cut(a, b);
        script.follow(b, c);
        assertThat(script.offset(b)).isGreaterThan(script.offset(c));

        script.cut(a, c);
        script.elect(b);
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t10ALaterTermBeatsALongerStream() {
        script.cut(a, b, c);
        for (int i = 0; i < 10; i++) {
            script.write(a);
        }
        script.elect(b);
        Request x = script.acknowledgedWrite(b);
        assertThat(script.offset(a)).isGreaterThan(script.offset(b));

        script.cut(c, b);
        script.follow(b, b);
        script.mend(a, b);
        script.elect(a);
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t11APositionsTermChangesOnlyAtTheMarker() {
        script.holdBack(WRITE, a, c);
        Request x = script.acknowledgedWrite(a);
        script.holdBack(MARKER, a, b);
        script.elect(a);
        assertThat(script.member(c).promise().number()).isEqualTo(2);
        assertThat(script.member(c).marker().term().number()).isEqualTo(1);

        script.cut(a, b, c);
        script.elect(c);
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t12AnEarlierTermsWriteIsNotShownBeforeTheNewMarkerIsCommitted() {
        script.cut(a, b, c);
        Request x = script.write(a);
        long offsetOfX = script.offset(a);
        script.holdBack(INVITATION, b, c);
        script.elect(b);
        script.follow(b, b);
        script.mend(a, c);
        script.holdBack(MARKER, a, c);
        script.elect(a);
        assertThat(script.offset(c)).isEqualTo(offsetOfX);
        Request read = script.read(a);
        assertThat(script.member(a).committedOffset()).isZero();

        script.cut(a, c);
        script.mend(b, c);
        script.elect(b);
        assertThat(script.survives(x)).isFalse();
        assertThat(read.succeeded).isFalse();
    }

    @Test
    void t13AWriteNeedsTheOldHalf() {
        splitOffAWithD();
        script.changeMembers(a, a, b, c, d);
        Request x = script.write(a);
        assertThat(script.offset(d)).isEqualTo(script.offset(a));
        assertThat(script.member(d).marker().rosters().getLast().voters()).hasSize(4);

        script.elect(b);
        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void t14AWriteNeedsTheNewHalf() {
        startAgainWithVoters(4);
        changeSoThatOnlyAHasTheFinalRecord(List.of(b, c, d), a, b, c);
        script.cut(a, b, c, d);
        script.holdBack(INVITATION, d, b);
        script.elect(d);
        Request x = script.write(d);
        assertThat(script.offset(c)).isEqualTo(script.offset(d));

        script.cut(b, c, d);
        script.mend(a, b);
        script.elect(a);
        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void t15AnElectionNeedsTheOldHalf() {
        splitOffAWithD();
        script.changeMembers(a, a, d);
        script.failToElect(a);

        script.elect(b);
        assertThat(script.survives(script.acknowledgedWrite(b))).isTrue();
    }

    @Test
    void t16AnElectionNeedsTheNewHalf() {
        script.addNonVoter(d, a);
        changeSoThatOnlyAHasTheFinalRecord(List.of(b, c), a, d);
        script.cut(a, b, c);
        script.cut(d, b, c);
        Request x = script.acknowledgedWrite(a);

        script.failToElect(b);
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t17TheFinalRecordWaitsUntilTheJointOneIsCommitted() {
        splitOffAWithD();
        script.changeMembers(a, a, d);
        Request x = script.write(a);
        script.failToElect(d);
        assertThat(script.member(a).marker().isChanging()).isTrue();

        script.elect(b);
        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void t18AResetWaitsForEveryAddress() {
        Request x = writeOnAAndB();
        script.restartEmpty(a);
        script.failToElect(c);

        script.mend(b, c);
        script.elect(c);
        assertThat(script.member(c).marker().lossTerm()).isZero();
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t19AResetWaitsForListedMembersThatDoNotVote() {
        startAgainWithVoters(2);
        script.addNonVoter(c, a);
        script.command(b, "SAVE");
        Request x = script.acknowledgedWrite(a);
        script.cut(c, a, b);
        script.listMembers(a, b, c);
        script.restartEmpty(a);
        script.restartFromSnapshot(b);

        script.failToElect(b);
        assertThat(script.survives(x)).isTrue();
    }

    @Test
    void t21AResetKeepsBothHalves() {
        splitOffAWithD();
        script.changeMembers(a, a, d);
        script.command(a, "SAVE");
        script.restartFromSnapshot(a);
        for (Host old : List.of(b, c)) {
            script.mend(a, old);
            script.holdBack(INVITATION, a, old);
        }
        script.elect(a);
        Request x = script.write(a);
        assertThat(script.offset(d)).isEqualTo(script.offset(a));

        script.cut(a, b, c);
        script.elect(b);
        assertThat(script.survives(x)).isFalse();
        assertThat(x.succeeded).isFalse();
    }

    @Test
    void aResetAfterTooManyLossesSaysSo() {
        Request x = writeOnAAndB();
        script.restartEmpty(a);
        script.restartEmpty(b);
        script.mend(b, c);
        script.elect(c);

        Member master = script.member(c);
        assertThat(master.marker().lossTerm()).isEqualTo(master.promise().number());
        assertThat(script.survives(x)).isFalse();
    }

    @Test
    void forcingGoesOnWithoutTheMissingNodeAndReportsAPossibleLoss() {
        Request x = writeOnAAndB();
        script.restartEmpty(a);
        script.failToElect(c);

        script.acceptLoss();
        Reply won = script.command(c, "QUORUM", "FORCE");
        assertThat(won).isEqualTo(new Reply.Int(script.member(c).marker().lossTerm()));
        assertThat(script.member(c).isSettled()).isTrue();
        script.restartEmpty(b);
        assertThat(script.survives(x)).isFalse();
    }

    @Test
    void aSentinelsRequestJoinsAForcedElectionThatWaitsForASilentNode() {
        writeOnAAndB();
        script.restartEmpty(a);
        script.acceptLoss();
        List<Reply> forced = script.begin(c, "QUORUM", "FORCE");
        assertThat(forced).isEmpty();

        Reply asked = script.command(c, "QUORUM", "TAKEOVER", "0", "1");

        assertThat(forced)
                .containsExactly(new Reply.Int(script.member(c).marker().lossTerm()))
                .containsExactly(asked);
    }

    @Test
    void anInvitationThatCrossesAReconnectionCostsNoSecondSync() {
        script.command(a, "CONFIG", "RESETSTAT");
        Network.Obstacle invitation = script.holdBack(INVITATION, a, c);
        Network.Obstacle request = script.holdBack("PSYNC", c, a);
        script.command(c, "CLIENT", "KILL", "TYPE", "master");
        script.pass(700);

        request.lift();
        script.settle();
        invitation.lift();
        script.settle();

        assertThat(script.command(a, "INFO", "stats")).asString().contains("sync_partial_ok:1\r\n");
    }

    /** Leaves c able to reach a but not to get the write from it, and b cut off with the other copy. */
    private Request writeOnAAndB() {
        script.holdBack(WRITE, a, c);
        Request x = script.acknowledgedWrite(a);
        script.cut(b, a, c);
        return x;
    }

    private void splitOffAWithD() {
        script.addNonVoter(d, a);
        script.cut(a, b, c);
        script.cut(d, b, c);
    }

    /** The joint record reaches all and is committed. The final one does not reach those who are left behind. */
    private void changeSoThatOnlyAHasTheFinalRecord(List<Host> leftBehind, Host... members) {
        List<Network.Obstacle> acknowledgements = leftBehind.stream()
                .map(host -> script.holdBack(ACKNOWLEDGEMENT, host, a))
                .toList();
        script.changeMembers(a, members);
        leftBehind.forEach(host -> script.holdBack(MARKER, a, host));
        acknowledgements.forEach(Network.Obstacle::lift);
        script.settle();
        assertThat(script.member(a).marker().isChanging()).isFalse();
        assertThat(leftBehind).allMatch(host -> script.member(host).marker().isChanging());
    }
}
