package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.client.Route;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.MasterFault;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnCluster
class FailoverTest {
    @ParameterizedTest
    @EnumSource
    void writersFollowAndLoseNothingWhenTheMasterEnds(MasterFault fault, Cluster cluster, Group group) {
        Pod old = group.master();
        List<Pod> replicas = group.replicas();
        long fullSyncs = fullSyncs(group, replicas);

        Expect.noLostWrite(group, () -> fault.inflict(cluster, group.namespace(), old));

        if (fault == MasterFault.DELETE) {
            assertThat(fullSyncs(group, replicas)).as("full syncs").isEqualTo(fullSyncs);
        }
        String successor = group.master().name();
        assertThat(successor).isNotEqualTo(old.name());
        assertThat(group.answerers(group.masterService(), 20)).containsOnly(successor);
        String occasion = fault == MasterFault.KILL ? "(lost its process|stopped answering)" : "was deleted";
        Expect.failoverEvent(group, old.name() + " " + occasion + ". " + successor + " took over");
    }

    private static long fullSyncs(Group group, List<Pod> pods) {
        return pods.stream()
                .mapToLong(pod -> group.info(pod.ip()).number("sync_full"))
                .sum();
    }

    /** The writers still reach it, which is when Redis acknowledges writes that it then throws away. */
    @Test
    void aMasterThatIsCutOffFromItsGroupLosesNoWrite(Cluster cluster, Group group) {
        Pod old = group.master();
        List<Pod> others = Stream.concat(group.replicas().stream(), group.sentinelPods().stream())
                .toList();

        Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.network().partition(List.of(old), others)) {
                Changes.awaitOtherMaster(group, old);
                group.awaitWrites(Route.values());
            }
        });
    }
}
