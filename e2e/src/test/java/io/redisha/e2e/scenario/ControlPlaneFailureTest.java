package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redisha.e2e.chaos.Chaos;
import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

@OnCluster
@Slow
@LeavesGroupChanged
class ControlPlaneFailureTest {
    @Test
    void anOperatorThatWasStoppedDuringAFailoverAdoptsTheNewMaster(Cluster cluster, Group group) {
        Namespace operator = cluster.namespace(Cluster.OPERATOR_NAMESPACE);
        Command scale = operator.kubectl("scale", "deployments", "--all");
        Pod old = group.master();
        List<Pod> replicas = group.replicas();
        List<Pod> elected = new ArrayList<>();

        Expect.noLostWrite(group, () -> {
            scale.with("--replicas=0").run();
            try (Fault _ = scale.with("--replicas=2")::run) {
                eventually("the operator to stop").until(() -> operator.pods().isEmpty());
                group.delete(List.of(old));
                elected.add(awaitMasterAmong(replicas, group));
                group.awaitWrites(Route.SENTINEL);
                assertThat(group.get("{.status.master}")).isEqualTo(old.name());
            }
        });

        assertThat(elected).containsExactly(group.master());
    }

    @Test
    void anOperatorThatIsKilledDuringARolloutAndAScalingCarriesOn(Cluster cluster, Group group) {
        List<String> processes = Changes.processes(group);

        Expect.noLostWrite(group, () -> {
            group.patch("{pod: {labels: {edition: second}}}");
            killOperatorWhen(
                    cluster,
                    () -> group.namespace().get("pods", "{..labels.edition}").contains("second"));
            group.awaitHealthy();
            assertThat(Changes.processes(group)).doesNotContainAnyElementsOf(processes);

            group.patch("{replicas: 5}");
            killOperatorWhen(cluster, () -> group.dataPods().size() > 3);
            group.awaitHealthy();
            Changes.moveMaster(group, group.dataPods().getLast());

            group.patch("{replicas: 3}");
            killOperatorWhen(
                    cluster, () -> group.condition("Reconciling", "status").equals("True"));
        });

        assertThat(group.info(group.masterService()).text("quorum_voters").split(" ", -1))
                .hasSize(3);
    }

    @Test
    void theGroupFailsOverAndServesWhileTheApiServerIsAwayForAMinute(Cluster cluster, Group group) {
        assumeTrue(cluster.apiServerFreezer().isPresent(), cluster.providerName() + " cannot stop its API server");
        Pod old = group.master();
        Command crash = cluster.processes().signal("SIGKILL", group.namespace(), old);

        List<WriteReport> reports = Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.apiServerFreezer().orElseThrow().get()) {
                Chaos.pause(Duration.ofSeconds(30));
                crash.run();
                Chaos.pause(Duration.ofSeconds(30));
            }
            Changes.awaitOtherMaster(group, old);
            group.edit("{config: {slowlog-max-len: 77}}");
        });

        Expect.settingEverywhere(group, "slowlog-max-len", "77");
        assertThat(Expect.outageMillis(reports, Route.SENTINEL)).isLessThan(2_500);
    }

    @Test
    void anOperatorWhoseWatchesWentStaleCatchesUp(Cluster cluster, Group group) {
        List<Pod> operators = eventually("both replicas")
                .until(
                        cluster.namespace(Cluster.OPERATOR_NAMESPACE)::pods,
                        pods -> pods.size() == 2 && pods.stream().allMatch(Pod::ready));
        Pod old = group.master();
        List<Pod> replicas = group.replicas();

        Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.network().silenceApiServer(operators)) {
                group.patch("{config: {slowlog-max-len: 78}}");
                group.delete(List.of(old));
                awaitMasterAmong(replicas, group);
                Expect.throughout(
                        Duration.ofSeconds(20),
                        () -> assertThat(group.get("{.status.master}")).isEqualTo(old.name()));
                group.awaitWrites(Route.SENTINEL);
            }
        });

        Expect.settingEverywhere(group, "slowlog-max-len", "78");
    }

    private static void killOperatorWhen(Cluster cluster, Callable<Boolean> underWay) {
        Namespace operator = cluster.namespace(Cluster.OPERATOR_NAMESPACE);
        Pod leader = eventually("a leader").until(cluster::leader, Pod::ready);
        Command kill = cluster.processes().signal("SIGKILL", operator, leader);
        eventually("the change to be under way").until(underWay);
        kill.run();
        // Or the kubelet would wait ever longer to restart it.
        operator.kubectl("delete", "pod", leader.name()).run();
    }

    private static Pod awaitMasterAmong(List<Pod> pods, Group group) {
        return eventually("a replica to take over")
                .until(
                        () -> pods.stream()
                                .filter(pod -> group.info(pod.ip()).isMaster())
                                .findFirst()
                                .orElseThrow(),
                        _ -> true);
    }
}
