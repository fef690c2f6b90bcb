package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** More goes wrong at once than three voters can ride out. */
@OnCluster
class LostStateTest {
    @Test
    void aBlockedElectionIsShownAndEndsWithNoLossWhenTheMissingPodReturns(Cluster cluster, Group group) {
        Expect.noLostWrite(group, () -> {
            try (Fault _ = blockElection(
                    cluster,
                    group,
                    () -> cutOff(cluster, group, group.replicas().getFirst()))) {
                assertThat(group.condition("Ready", "status")).isEqualTo("False");
            }
        });
    }

    @Test
    void forcingABlockedElectionShowsAPossibleLoss(Cluster cluster, Group group) {
        List<Pod> replicas = group.replicas();
        group.call(group.masterService(), "SET", "forced", "kept");

        try (Fault _ = blockElection(cluster, group, () -> cutOff(cluster, group, replicas.getFirst()))) {
            Command force = Plugin.on(group)
                    .with("force-promote", "cache", "--pod", replicas.getLast().name());
            assertThatThrownBy(force::run).hasMessageContaining("again with --accept-data-loss");
            force.with("--accept-data-loss").run();
            Changes.acceptLoss(group, "VotersLostState");
        }

        group.awaitHealthy();
        assertThat(group.call(group.masterService(), "GET", "forced")).isEqualTo("kept");
    }

    /** By the commands that the manual gives. */
    @Test
    @Slow
    void replacingThePodOfADeadNodeEndsABlockedElection(Cluster cluster, Group group) {
        Expect.powerSwitch(cluster);
        Pod missing = group.replicas().getFirst();
        group.moveClientTo(group.master().node());
        group.call(group.masterService(), "SET", "replaced", "kept");

        try (Fault _ = blockElection(cluster, group, () -> cluster.nodes().powerOff(missing.node()));
                Fault _ = cluster.nodes().cordon(List.of(missing.node()))) {
            group.namespace()
                    .kubectl("delete", "pvc", "data-" + missing.name(), "--wait=false")
                    .run();
            Changes.forceDelete(group, List.of(missing));
            Changes.acceptLoss(group, "VotersLostState");
            assertThat(group.call(group.master().ip(), "GET", "replaced")).isEqualTo("kept");
        }
    }

    @Test
    void aGroupThatLosesEveryVolumeSaysThatItStartedAfresh(Group group) {
        group.call(group.masterService(), "SET", "doomed", "yes");

        group.namespace().kubectl("delete", "pvc", "--all", "--wait=false").run();
        // With no replica left to hand over to, the master cannot pass its data to a pod that is back already.
        group.delete(group.dataPods());
        Changes.acceptLoss(group, "GroupStartedAfresh");

        group.awaitHealthy();
        assertThat(group.call(group.masterService(), "DBSIZE")).isEqualTo("0");
    }

    /** One replica is out of reach, and the master restarts without its vote, which only fsync: Always keeps. */
    private static Fault blockElection(Cluster cluster, Group group, Supplier<Fault> loseAReplica) {
        group.edit("{storage: {fsync: EverySecond}}");
        Expect.settingEverywhere(group, "appendfsync", "everysec");
        Pod master = group.master();
        Fault loss = loseAReplica.get();
        cluster.processes().kill(group.namespace(), master);
        assertThat(Expect.warning(group, "Stalled", "ElectionBlocked")).contains("no answer from", "force-promote");
        return () -> {
            loss.close();
            group.edit("{storage: {fsync: Always}}");
        };
    }

    private static Fault cutOff(Cluster cluster, Group group, Pod missing) {
        return cluster.network()
                .partition(
                        List.of(missing),
                        group.dataPods().stream()
                                .filter(pod -> !pod.name().equals(missing.name()))
                                .toList());
    }
}
