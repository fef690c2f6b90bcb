package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.Info;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
class ChangesTest {
    @Test
    void scalingToFiveAndBackLosesNoWriteThoughTheMasterIsScaledAway(Group group) {
        Expect.noLostWrite(group, () -> {
            group.namespace().kubectl("scale", "rha/cache", "--replicas=5").run();
            group.awaitHealthy();
            assertVoters(group, 5, 2);
            Changes.moveMaster(group, group.dataPods().getLast());

            group.edit("{replicas: 3}");
            assertVoters(group, 3, 1);
        });
    }

    @Test
    void scalingToOneAndBackLosesNoWriteThoughTheMasterIsScaledAway(Group group) {
        Expect.noLostWrite(group, () -> {
            Changes.moveMaster(group, group.dataPods().getLast());
            group.edit("{replicas: 1}");
            assertThat(group.info(group.masterService()).number("quorum_mode")).isZero();

            group.edit("{replicas: 3}");
            assertVoters(group, 3, 1);
        });
    }

    @Test
    void theWriteQuorumAndLinearizableReadsChangeWithNoRestart(Group group) {
        List<String> processes = Changes.processes(group);

        Expect.noLostWrite(group, () -> {
            group.edit("{replication: {minReplicasToWrite: 2}, config: {linearizable-reads: 'yes'}}");
            assertVoters(group, 3, 2);
            Expect.settingEverywhere(group, "linearizable-reads", "yes");
            group.call(group.masterService(), "SET", "fresh", "yes");
            assertThat(group.call(group.masterService(), "GET", "fresh")).isEqualTo("yes");

            group.edit("{replication: {minReplicasToWrite: null}, config: {linearizable-reads: 'no'}}");
            assertVoters(group, 3, 1);
        });

        assertThat(Changes.processes(group)).isEqualTo(processes);
    }

    @Test
    void anAsynchronousGroupFailsOverAndCanReturnToAQuorum(Group group) {
        Pod old = group.master();

        // A master that is told to stop lets its replicas catch up first.
        Expect.noLostWrite(group, () -> {
            group.edit("{replication: {acknowledge: Async}}");
            assertThat(group.dataPods())
                    .extracting(pod -> group.info(pod.ip()).number("quorum_mode"))
                    .containsOnly(0L);
            group.delete(List.of(old));
            group.awaitHealthy();
            assertThat(group.master().name()).isNotEqualTo(old.name());

            group.edit("{replication: {acknowledge: Quorum}}");
            assertVoters(group, 3, 1);
        });
    }

    private static void assertVoters(Group group, int voters, int w) {
        assertThat(group.dataPods()).hasSize(voters).allSatisfy(pod -> {
            Info info = group.info(pod.ip());
            assertThat(info.text("quorum_voters").split(" ", -1)).hasSize(voters);
            assertThat(info.number("quorum_w")).isEqualTo(w);
            assertThat(info.number("quorum_voter")).isOne();
        });
    }
}
