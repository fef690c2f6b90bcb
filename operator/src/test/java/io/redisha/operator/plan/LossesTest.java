package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.topology.Lineage;
import io.redisha.operator.topology.NodeReport.Activity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LossesTest {
    private Scene scene = new Scene("{}");

    @BeforeEach
    void aNewGroupHasLostNothing() {
        assertThat(warnings()).isEmpty();
        assertThat(summary()).isEqualTo("Healthy");
    }

    @Test
    void aFailoverIsNoLoss() {
        scene.promote(1);

        assertThat(warnings()).isEmpty();
    }

    @Test
    void aResetIsReportedOnceAndStaysUntilItIsAccepted() {
        scene.lossTerm = 4;
        assertThat(warnings())
                .singleElement()
                .extracting(Cause::message)
                .asString()
                .startsWith("Term 4 began")
                .endsWith("kubectl -n shop annotate --overwrite rha cache redisha.io/accept-loss=g1-4");

        scene.promote(1);
        assertThat(warnings()).isEmpty();
        assertThat(summary()).isEqualTo("VotersLostState");

        accept("g1-4");
        assertThat(summary()).isEqualTo("Healthy");
        scene.resource.getMetadata().setAnnotations(Map.of());
        assertThat(warnings()).isEmpty();
    }

    @Test
    void acceptingOneLossDoesNotHideTheNext() {
        scene.lossTerm = 4;
        warnings();
        scene.lossTerm = 6;
        assertThat(warnings()).extracting(Cause::reason).containsExactly("VotersLostState");

        accept("g1-4");
        assertThat(summary()).isEqualTo("VotersLostState");
    }

    @Test
    void theGroupIsRememberedWhileNoPodAnswers() {
        scene.nodes.forEach(node -> node.activity = null);
        warnings();

        scene.nodes.forEach(node -> node.activity = Activity.FOLLOWING);
        scene.promote(0);
        scene.group = "g2";
        assertThat(warnings()).extracting(Cause::reason).containsExactly("GroupStartedAfresh");
    }

    @Test
    void aLossOutlastsTheQuorumAndCanStillBeAccepted() {
        scene.group = "g2";
        warnings();
        scene.edit("replication: {acknowledge: Async}");
        warnings();
        assertThat(summary()).isEqualTo("GroupStartedAfresh");

        accept("g2-0");
        assertThat(summary()).isEqualTo("Healthy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replicas: 1", "replication: {acknowledge: Async}", "replication: {minReplicasToWrite: 0}"})
    void aGroupWithNoQuorumReportsEachFreshStartAndNoRestart(String spec) {
        scene = new Scene(spec);
        warnings();
        scene.promote(0);
        assertThat(warnings()).isEmpty();

        for (String origin : List.of("second", "third")) {
            scene.lineage = new Lineage(origin, true);
            assertThat(warnings()).extracting(Cause::reason).containsExactly("GroupStartedAfresh");
            assertThat(scene.resource.getStatus().history().possibleLoss()).isEqualTo(origin);
            accept(origin);
            assertThat(lossToAccept()).isNull();
        }
    }

    @Test
    void aChangeBetweenQuorumAndAsyncIsNoLossAndRepeatsNone() {
        scene.group = "g2";
        scene.lineage = new Lineage("second", true);
        accept("g2-0");
        scene.edit("replication: {acknowledge: Async}");
        assertThat(lossToAccept()).isNull();

        scene.lineage = new Lineage("third", true);
        accept("third");
        scene.edit("{}");
        scene.group = "g3";
        assertThat(lossToAccept()).isNull();
    }

    @Test
    void aStatusThatNamesNoOriginTakesThePresentOne() {
        scene.edit("replication: {acknowledge: Async}");
        scene.resource.setStatus(
                BackupScene.status("{history: {group: g1, lossTerm: 0}, members: [], conditions: []}"));

        assertThat(lossToAccept()).isNull();
    }

    private String lossToAccept() {
        warnings();
        return scene.resource.getStatus().history().possibleLoss();
    }

    private void accept(String loss) {
        scene.resource.getMetadata().setAnnotations(Map.of(Losses.ACCEPTANCE, loss));
        warnings();
    }

    private String summary() {
        return scene.resource.getStatus().summary();
    }

    private List<Cause> warnings() {
        RedisHAStatus before = scene.resource.getStatus();
        new StatusReport(
                        scene.resource,
                        scene.situation(),
                        scene.recovery(),
                        scene.next(),
                        Optional.empty(),
                        0,
                        Instant.EPOCH)
                .update()
                .ifPresent(scene.resource::setStatus);
        return News.between(before, scene.resource.getStatus()).bad();
    }
}
