package io.redisha.operator.plan;

import static io.redisha.operator.resources.Component.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.access.Rekeying;
import io.redisha.operator.access.Unusable;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.NodeReport.Activity;
import io.redisha.operator.topology.SourceReport;
import io.redisha.operator.topology.SourceReport.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MigrationTest {
    private static final String SPEC = "source: {host: old, passwordSecret: {name: theirs}}";
    private static final SourceReport IN_SYNC = new SourceReport(State.FOLLOWING, true, 300, 0, "");
    private static final SourceReport DRAINED = new SourceReport(State.DRAINED, true, 0, 0, "");

    private final AccessScene access = new AccessScene(SPEC).put("theirs", Map.of("password", "pw"));
    private final Scene scene = access.scene;

    @BeforeEach
    void follow() {
        for (Scene.Actor node : scene.nodes) {
            node.activity = Activity.FOLLOWING;
            node.label = null;
            node.source = IN_SYNC;
        }
        access.create();
    }

    @Test
    void readyMeansThatEveryPodIsInSync() {
        assertThat(status().summary()).isEqualTo("FollowingSource");
        assertThat(ready()).isEqualTo("True");
        assertThat(scene.next()).isInstanceOf(Step.Idle.class);
        assertThat(Routing.changes(scene.topology()))
                .extracting(Routing.Relabel::role)
                .containsExactly(Names.REPLICA, Names.REPLICA, Names.REPLICA);

        scene.node(1).source = new SourceReport(State.FOLLOWING, false, 9500, 4096, "");

        assertThat(ready()).isEqualTo("False");
        assertThat(status().source()).isEqualTo(new RedisHAStatus.Source(9L, 4096L));
    }

    @Test
    void theCutoverWaitsUntilEveryPodIsDrainedThoughTheSecretHasGone() {
        access.secrets.remove("theirs");
        access.edit("{}");
        assertThat(access.lines(DATA)).contains("source old:6379", "source-pass pw", "source-drain yes");

        scene.nodes.forEach(node -> node.source = DRAINED);
        scene.node(2).activity = null;
        assertThat(access.step().keyring.hasSource()).isTrue();
        assertThat(ready()).isEqualTo("False");

        scene.node(2).activity = Activity.AWAITING_MASTER;
        assertThat(access.step().lines(DATA)).contains("source \"\"", "source-pass \"\"");
    }

    @Test
    void aCutoverWithNoSourceNeedsAPersonsWord() {
        scene.nodes.forEach(node -> node.source = failing(State.CONNECTING, "connection refused"));
        assertThat(scene.obstacle()).isEmpty();
        assertThat(lateObstacle().reason()).isEqualTo("SourceUnreachable");

        assertThat(access.edit("{}").keyring.hasSource()).isTrue();
        assertThat(lateObstacle().message()).contains("connection refused", Rekeying.CUT_OVER_ANNOTATION + "=force");

        scene.resource.getMetadata().setAnnotations(Map.of(Rekeying.CUT_OVER_ANNOTATION, "force-earlier"));
        assertThat(access.step().keyring.hasSource()).isTrue();

        scene.resource.getMetadata().setAnnotations(Map.of(Rekeying.CUT_OVER_ANNOTATION, "force-uid"));
        assertThat(access.step().keyring.hasSource()).isFalse();
    }

    @Test
    void aGroupThatHasCutOverNeverFollowsAgain() {
        scene.nodes.forEach(node -> node.source = DRAINED);
        access.edit("{}").edit(SPEC);

        assertThat(access.keyring.hasSource()).isFalse();
        assertThat(access.faults).extracting(Unusable::reason).containsExactly("SourceRefused");
    }

    @Test
    void onePodWithTheGroupsOwnDataKeepsTheSourcesCopiesFromBeingServed() {
        scene.node(2).source = failing(State.REFUSED, "own data");

        assertThat(scene.obstacle()).map(Cause::reason).contains("SourceRefused");
        assertThat(Routing.changes(scene.topology())).isEmpty();
        assertThat(access.edit("{}").keyring.hasSource()).isFalse();
    }

    @Test
    void dataThatCannotBeHeldIsShownAtOnceAndARolloutCanMendIt() {
        for (Scene.Actor node : scene.nodes) {
            node.source = failing(State.UNHOLDABLE, "more than maxmemory");
            node.revision = Scene.OLD;
        }
        assertThat(scene.obstacle()).map(Cause::reason).contains("SourceDataUnholdable");
        assertThat(scene.next()).isEqualTo(new Step.Restart(scene.node(0).pod()));

        scene.node(0).revision = Scene.NEW;
        scene.node(0).source = failing(State.SYNCING, "");
        assertThat(scene.next()).isInstanceOf(Step.Wait.class);

        scene.node(0).source = IN_SYNC;
        assertThat(scene.next()).isEqualTo(new Step.Restart(scene.node(1).pod()));
    }

    private static SourceReport failing(State state, String error) {
        return new SourceReport(state, false, -1, -1, error);
    }

    private Cause lateObstacle() {
        return Obstacles.first(scene.situation(), Duration.ofMinutes(1)).orElseThrow();
    }

    private String ready() {
        return status().condition("Ready").orElseThrow().status();
    }

    private RedisHAStatus status() {
        return new StatusReport(
                        scene.resource,
                        scene.situation(),
                        scene.recovery(),
                        scene.next(),
                        Optional.empty(),
                        0,
                        Instant.EPOCH)
                .update()
                .orElseThrow();
    }
}
