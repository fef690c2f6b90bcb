package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.NodeReport.Activity;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RoutingTest {
    private Scene scene = new Scene("replication: {acknowledge: Async}");

    @Test
    void aSettledGroupNeedsNoChange() {
        assertThat(changes()).isEmpty();
    }

    @Test
    void anElectedMasterIsRoutedFirstAndWithNoWordFromTheSentinels() {
        scene = new Scene("{}");
        scene.node(2).activity = Activity.MASTER;
        scene.node(2).epoch = 2;

        assertThat(changes()).startsWith("cache-2=master", "cache-0=null");
    }

    @Test
    void aMasterIsDroppedOnceAnyNodeKnowsALaterTerm() {
        scene = new Scene("{}");
        scene.node(1).activity = null;
        scene.node(2).master = 1;
        scene.node(2).epoch = 2;

        assertThat(changes()).containsExactly("cache-0=null");
    }

    @Test
    void aMasterThatHandsOverKeepsItsClientsUntilItHasASuccessor() {
        scene = new Scene("{}");
        scene.node(0).activity = Activity.AWAITING_MASTER;
        scene.node(0).handingOver = true;
        assertThat(changes()).isEmpty();

        scene.node(0).handingOver = false;
        assertThat(changes()).containsExactly("cache-0=null");
    }

    @Test
    void anAsynchronousMasterLeavesBeforeTheNewOneJoins() {
        scene.node(0).powerOff();
        scene.promote(2);

        assertThat(changes()).containsExactly("cache-0=null", "cache-2=master");
    }

    @Test
    void oneSentinelWithANewerEpochOutranksAMasterThatHasNotHeard() {
        scene.node(1).activity = Activity.MASTER;
        scene.sentinels.getLast().master = 1;
        scene.sentinels.getLast().epoch = 2;

        assertThat(changes()).startsWith("cache-0=null", "cache-1=master");
    }

    @Test
    void aMasterThatRestartsEmptyIsNotServedThoughTheSentinelsStillNameIt() {
        scene.node(0).activity = Activity.AWAITING_MASTER;
        scene.node(1).activity = Activity.LINK_DOWN;

        assertThat(changes()).containsExactly("cache-0=null");
    }

    @Test
    void theFirstGuessOfRestartedSentinelsDoesNotMoveTheService() {
        scene.node(0).label = null;
        scene.node(1).label = Names.MASTER;
        scene.node(1).activity = Activity.MASTER;
        scene.node(2).master = 1;
        scene.sentinels.forEach(sentinel -> sentinel.epoch = 0);

        assertThat(changes()).isEmpty();
    }

    @Test
    void syncingAndCutOffReplicasServeNoReads() {
        scene.node(1).activity = Activity.SYNCING;
        scene.node(2).lag = 5;

        assertThat(changes()).containsExactly("cache-1=null", "cache-2=null");
    }

    @Test
    void anOperatorThatReachesNobodyChangesNothing() {
        scene.actors().forEach(actor -> actor.activity = null);

        assertThat(changes()).isEmpty();
    }

    @Property(seed = "1")
    void twoAsynchronousMastersAreNeverServedAndInTheEndOnlyReplicasServeReads(@ForAll long seed) {
        var random = new Random(seed);
        var group = new Scene("{replicas: 5, replication: {acknowledge: Async}}");
        Activity[] activities = Arrays.copyOf(Activity.values(), Activity.values().length + 1);
        group.actors().forEach(actor -> {
            actor.activity = random.nextInt(3) == 0 ? Activity.MASTER : activities[random.nextInt(activities.length)];
            actor.master = random.nextInt(5);
            actor.epoch = random.nextInt(3);
            actor.label = random.nextBoolean() ? Names.REPLICA : null;
        });
        group.node(random.nextInt(5)).label = Names.MASTER;

        for (Routing.Relabel change : Routing.changes(group.topology())) {
            group.node(change.pod().ordinal()).label = change.role();
            assertThat(group.nodes)
                    .filteredOn(node -> Names.MASTER.equals(node.label))
                    .hasSizeLessThan(2);
        }

        assertThat(group.nodes)
                .filteredOn(node -> Names.REPLICA.equals(node.label))
                .noneMatch(node -> node.activity == Activity.MASTER || node.activity == Activity.SYNCING);
        assertThat(Routing.changes(group.topology())).isEmpty();
    }

    private List<String> changes() {
        return Routing.changes(scene.topology()).stream()
                .map(change -> change.pod().name() + "=" + change.role())
                .toList();
    }
}
