package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a sentinel costs itself and its nodes while nothing happens. Times are simulated. */
class RestTest {
    @Test
    void aRedisHaNodeIsAskedForAllOfItsInfoOnlyNowAndThen() {
        World world = World.ofRunningMembers(1, 3);
        List<List<String>> requests = world.master().infoRequests;
        requests.clear();
        world.run(12_000);

        assertThat(requests).containsOnly(List.of(), List.of("server", "persistence", "replication"));
        assertThat(requests).filteredOn(List::isEmpty).hasSameSizeAs(world.sentinels);
        assertThat(world.sentinel(0).group().master().millisSinceInfoText()).isLessThan(3_000);
    }

    @Test
    void plainRedisIsNeverAskedForSeveralSectionsWhichOldVersionsRefuse() {
        World world = World.ofPlainNodes(1, 3);
        world.run(3_000);

        assertThat(world.node(0).infoRequests).containsOnly(List.of());
    }

    @Test
    void thePingsOfAGroupGoOutTogether() {
        World world = World.ofRunningMembers(1, 3);
        Group group = world.sentinel(0).group();
        Set<Long> wakeUps = new HashSet<>();
        world.run(1_000);
        for (int millis = 0; millis < 1_000; millis++) {
            world.run(1);
            wakeUps.add(group.wakeAt());
        }

        long pingRounds = 1_000 / group.pingPeriodMillis();
        assertThat(wakeUps).hasSizeLessThan(Math.toIntExact(3 * pingRounds));
    }
}
