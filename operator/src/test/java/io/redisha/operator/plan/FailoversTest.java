package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.plan.Failovers.Failover;
import io.redisha.operator.plan.Failovers.Occasion;
import io.redisha.operator.topology.NodeReport.Activity;
import io.redisha.operator.topology.PodState.Phase;
import io.redisha.operator.topology.Tally;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FailoversTest {
    private final Scene scene = new Scene("{}");
    private final Failovers failovers = new Failovers("cache-0");
    private Set<String> deleted = Set.of();

    @Test
    void aHandoverIsToldOnceWithTheSuccessorsOwnDuration() {
        assertThat(at(0)).isEmpty();
        scene.promote(1);
        scene.node(1).tally = new Tally(0, 0, 0, false, 84);

        assertThat(at(1).map(failover -> failover.cause().message()))
                .hasValue(
                        "cache-0 handed over, as it was asked to. cache-1 took over 84 ms after it last heard from it");
        assertThat(at(10)).isEmpty();
    }

    @Test
    void aDeletedPodExplainsItAtOnceEvenToANewOperator() {
        scene.promote(1);
        scene.node(0).phase = Phase.TERMINATING;

        assertThat(at(0).map(Failover::occasion)).hasValue(Occasion.POD_DELETED);
    }

    @Test
    void aHandoverThatOutrunsTheNewsOfItsPodsDeletionIsPutDownToThat() {
        scene.promote(1);
        deleted = Set.of("cache-0");

        assertThat(at(0).map(Failover::occasion)).hasValue(Occasion.POD_DELETED);
    }

    @Test
    void silenceIsGivenTimeToTurnOutAsACrash() {
        scene.promote(1);
        scene.node(0).powerOff();
        assertThat(at(0)).isEmpty();

        scene.node(0).phase = Phase.CRASHING;
        assertThat(at(1).map(Failover::occasion)).hasValue(Occasion.PROCESS_ENDED);
    }

    @Test
    void lastingSilenceIsTold() {
        scene.promote(1);
        scene.node(0).powerOff();

        assertThat(at(0)).isEmpty();
        assertThat(at(5).map(Failover::occasion)).hasValue(Occasion.SILENT);
    }

    @Test
    void aMasterThatAnswersButHasNoGroupWasCutOff() {
        scene.promote(1);
        scene.node(0).activity = Activity.AWAITING_MASTER;

        assertThat(at(0)).isEmpty();
        assertThat(at(5).map(Failover::occasion)).hasValue(Occasion.CUT_OFF);
    }

    @Test
    void theLossOfOneReplicaOfTwoRulesAnElectionOut() {
        assertThat(Conditions.failoverPossible(scene.situation()).holds()).isTrue();
        scene.node(2).powerOff();

        assertThat(Conditions.failoverPossible(scene.situation()).cause().message())
                .isEqualTo("Failover is impossible, as an election needs 2 replicas, with 1 in sync");
    }

    private Optional<Failover> at(int second) {
        return failovers.observe(scene.topology(), pod -> deleted.contains(pod.name()), Instant.ofEpochSecond(second));
    }
}
