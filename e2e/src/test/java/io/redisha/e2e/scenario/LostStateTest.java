package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** More goes wrong at once than three voters can ride out. */
@OnCluster
class LostStateTest {
    @Test
    void aBlockedElectionIsShownAndEndsWithNoLossWhenTheMissingPodReturns(Cluster cluster, Group group) {
        Expect.noLostWrite(group, () -> {
            try (Fault _ = blockElection(cluster, group, group.replicas().getFirst())) {
                assertThat(group.condition("Ready", "status")).isEqualTo("False");
            }
        });
    }

    @Test
    void forcingABlockedElectionShowsAPossibleLoss(Cluster cluster, Group group) {
        List<Pod> replicas = group.replicas();
        group.call(group.masterService(), "SET", "forced", "kept");

        try (Fault _ = blockElection(cluster, group, replicas.getFirst())) {
            Command force = Plugin.on(group)
                    .with("force-promote", "cache", "--pod", replicas.getLast().name());
            assertThatThrownBy(force::run).hasMessageContaining("again with --accept-data-loss");
            force.with("--accept-data-loss").run();
            acceptLoss(group, "VotersLostState");
        }

        group.awaitHealthy();
        assertThat(group.call(group.masterService(), "GET", "forced")).isEqualTo("kept");
    }

    @Test
    void aGroupThatLosesEveryVolumeSaysThatItStartedAfresh(Group group) {
        group.call(group.masterService(), "SET", "doomed", "yes");

        group.namespace().kubectl("delete", "pvc", "--all", "--wait=false").run();
        // With no replica left to hand over to, the master cannot pass its data to a pod that is back already.
        group.delete(group.dataPods());
        acceptLoss(group, "GroupStartedAfresh");

        group.awaitHealthy();
        assertThat(group.call(group.masterService(), "DBSIZE")).isEqualTo("0");
    }

    /** One replica is out of reach, and the master restarts without its vote, which only fsync: Always keeps. */
    private static Fault blockElection(Cluster cluster, Group group, Pod missing) {
        group.edit("{storage: {fsync: EverySecond}}");
        Expect.settingEverywhere(group, "appendfsync", "everysec");
        Pod master = group.master();
        Fault partition = cluster.network()
                .partition(
                        List.of(missing),
                        group.dataPods().stream()
                                .filter(pod -> !pod.name().equals(missing.name()))
                                .toList());
        cluster.processes().kill(group.namespace(), master);
        assertThat(Expect.warning(group, "Stalled", "ElectionBlocked")).contains("no answer from", "force-promote");
        return () -> {
            partition.close();
            group.edit("{storage: {fsync: Always}}");
        };
    }

    /** By the very command that the condition gives. */
    private static void acceptLoss(Group group, String reason) {
        String message = Expect.warning(group, "PossibleDataLoss", reason);
        String[] command = message.substring(message.indexOf("kubectl ")).split(" ", -1);
        group.namespace()
                .kubectl(Arrays.copyOfRange(command, 1, command.length))
                .run();
        Group.eventually("the condition to clear")
                .until(() -> group.condition("PossibleDataLoss", "status").equals("False"));
    }
}
