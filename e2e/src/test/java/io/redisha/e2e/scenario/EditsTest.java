package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.MasterWatch;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Edits that are not taken back, one after another on one group, with clients writing. */
@OnCluster
@LeavesGroupChanged
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class EditsTest {
    private static final long MI = 1 << 20;

    @Test
    @Order(1)
    void memorySentinelsVolumesAndServicesChangeWithNoRestart(Cluster cluster, Group group) {
        Cluster.requireLocal("edit the storage class of");
        List<String> processes = Changes.processes(group);

        Expect.noLostWrite(group, () -> {
            growsInPlace(group);
            refusesTooLittleMemory(group);
            scalesSentinels(group, 5, 3);
            scalesSentinels(group, 3, 2);
            growsVolumes(group);
            assertThat(Changes.processes(group)).isEqualTo(processes);

            undoesDriftUnlessPaused(cluster, group);
        });
    }

    /** The new operator's engine cannot run. A spec that names another ends the stall, and shrinks the pods too. */
    @Test
    @Order(2)
    void anUpgradeThatStallsResumesWhenTheSpecIsCorrectedAndHasOneSwitchover(Cluster cluster, Group group) {
        Namespace operator = cluster.namespace(Cluster.OPERATOR_NAMESPACE);
        String image = group.namespace().get("pod/cache-0", "{.spec.containers[0].image}");
        String policy = group.namespace().get("pod/cache-0", "{.spec.containers[0].imagePullPolicy}");
        List<String> processes = Changes.processes(group);
        group.edit("{config: {maxmemory-policy: volatile-lru}}");
        group.call(
                group.masterService(),
                "EVAL",
                "for i = 1, 96 do redis.call('SET', 'cached:' .. i, '', 'EX', 3600)"
                        + " redis.call('SETRANGE', 'cached:' .. i, 500000, 'x') end",
                "0");

        try (var watch = new MasterWatch(group)) {
            Expect.noLostWrite(group, () -> {
                try (Fault _ = () -> setEngine(operator, image, policy)) {
                    setEngine(operator, "redisha/engine:absent", "Never");
                    assertThat(Expect.warning(group, "Stalled", "PodCannotRun"))
                            .contains("cache-sentinel-0", "ErrImageNeverPull");
                    assertThat(Changes.processes(group)).isEqualTo(processes);

                    group.patch("""
                            {image: "%s", imagePullPolicy: %s, maxMemory: 32Mi, replication: {writeRate: 64Ki},
                             pod: {labels: {team: shop}, nodeSelector: {kubernetes.io/os: linux},
                                   tolerations: [{key: redis, operator: Exists}], resources: {requests: {cpu: "0.05"}}},
                             sentinel: {pod: {annotations: {team: shop}}}}""".formatted(image, policy));
                    // The operator then restarts in the middle of the rollout.
                    eventually("the first data pod to restart")
                            .until(() -> !group.namespace()
                                    .get("pods", "{.items[*].metadata.labels.team}")
                                    .isEmpty());
                }
                group.awaitHealthy();
            });
            assertThat(watch.arrivals()).as("the masters").hasSize(2);
        }

        assertThat(Changes.processes(group)).doesNotContainAnyElementsOf(processes);
        Expect.settingEverywhere(group, "maxmemory", Long.toString(32 * MI));
        assertThat(Long.parseLong(
                        group.call(group.masterService(), "EVAL", "return #redis.call('KEYS', 'cached:*')", "0")))
                .isBetween(1L, 67L);
        assertThat(ofDataPods(group, "{.metadata.labels.team} {..requests.cpu}"))
                .allMatch(pod -> pod.startsWith("shop 50m"));

        group.client().churn(16 * MI);
        eventually("the backlog to be found short")
                .until(() -> group.condition("BacklogSufficient", "status").equals("False"));
        assertThat(group.condition("BacklogSufficient", "message")).containsPattern("writeRate to \\d+[KM]i$");
    }

    @Test
    @Order(3)
    void aMemberWhoseNodeStaysOffIsReplacedWithANewVolume(Cluster cluster, Group group) {
        Expect.powerSwitch(cluster);
        // The last test's rollout may have left a replica that is still stopping on the third node.
        Pod lost = eventually("a node with no operator")
                .until(() -> podAwayFromTheOperator(cluster, group), Optional::isPresent)
                .orElseThrow();
        Pod spared = group.dataPods().stream()
                .filter(pod -> !pod.node().equals(lost.node()))
                .findFirst()
                .orElseThrow();
        String claim = "pvc/data-" + lost.name();
        String volume = group.namespace().get(claim, "{.spec.volumeName}");
        // The node may hold most of the sentinels, which could then not replace a master on it.
        Changes.moveMaster(group, spared);
        group.moveClientTo(spared.node());
        // The local storage cannot give the new claim the size that an earlier test asked for.
        group.edit("{replaceAfter: 1s, storage: {size: null}}");

        group.client().startWriters(); // Before the fault, which lasts until the group is whole.
        try (Fault _ = cluster.nodes().powerOff(lost.node())) {
            Expect.noLostWrite(
                    group,
                    () -> eventually("the pod to run on another node").until(() -> {
                        Pod pod = group.namespace().pod(lost.name());
                        return pod.ready() && !pod.node().equals(lost.node());
                    }));
        }

        assertThat(group.namespace().get(claim, "{.spec.volumeName}")).isNotEqualTo(volume);
    }

    private static void growsInPlace(Group group) {
        group.edit("""
                {maxMemory: 320Mi, replication: {writeRate: 3Mi, priorities: [30, 20, 10]}, sentinel: {downAfter: 3s},
                 services: {replicas: {type: NodePort, labels: {team: shop}}}}""");

        Expect.settingEverywhere(group, "maxmemory", Long.toString(320 * MI));
        Expect.settingEverywhere(group, "repl-backlog-size", Long.toString(180 * MI));
        assertThat(ofDataPods(group, "{.status.containerStatuses[0].resources.limits.memory}"))
                .containsOnly("987Mi");
        assertThat(group.dataPods())
                .extracting(pod -> group.call(pod.ip(), "CONFIG", "GET", "replica-priority"))
                .containsExactly("[replica-priority, 30]", "[replica-priority, 20]", "[replica-priority, 10]");
        assertThat(sentinelViews(group)).allMatch(view -> view.contains("down-after-milliseconds, 3000,"));
        assertThat(group.namespace().get("service/cache-replicas", "{.spec.type} {.metadata.labels.team}"))
                .isEqualTo("NodePort shop");
    }

    private static void refusesTooLittleMemory(Group group) {
        group.patch("{pod: {resources: {limits: {memory: 400Mi}}}}");
        assertThat(Expect.warning(group, "Stalled", "MemoryTooSmall"))
                .contains("is 400Mi", "needs 987Mi", "data 320Mi", "backlog 180Mi");
        group.edit("{pod: null}");
    }

    private static void scalesSentinels(Group group, int count, int quorum) {
        group.edit("{sentinel: {replicas: " + count + "}}");

        assertThat(sentinelViews(group))
                .hasSize(count)
                .allSatisfy(view -> assertThat(view)
                        .contains("num-other-sentinels, " + (count - 1) + ",", "quorum, " + quorum + ","));
    }

    /** The local storage has no resizer, so this tests the claims, and plays the resizer's part. */
    private static void growsVolumes(Group group) {
        Namespace namespace = group.namespace();
        group.patch("{storage: {size: 3Gi}}");
        assertThat(Expect.warning(group, "Stalled", "VolumeCannotGrow")).contains("must support resize");

        Command expansion = namespace.kubectl(
                "patch", "storageclass", namespace.get("pvc/data-cache-0", "{.spec.storageClassName}"), "--patch");
        expansion.with("allowVolumeExpansion: true").run();
        try (Fault _ = expansion.with("allowVolumeExpansion: null")::run) {
            group.patch("{storage: {size: 4Gi}}");
            for (Pod pod : group.dataPods()) {
                String claim = "pvc/data-" + pod.name();
                eventually(claim + " to ask for more")
                        .until(() -> namespace
                                        .get(claim, "{.spec.resources.requests.storage}")
                                        .equals("4Gi")
                                && group.condition("Reconciling", "reason").equals("GrowingVolumes"));
                namespace
                        .kubectl(
                                "patch", claim, "--subresource=status", "--patch", "status: {capacity: {storage: 4Gi}}")
                        .run();
            }
        }
        group.awaitHealthy();
        assertThat(group.get("{.status.volumeSize}")).isEqualTo("4Gi");
    }

    private static void undoesDriftUnlessPaused(Cluster cluster, Group group) {
        Namespace namespace = group.namespace();
        long applies = applies(namespace);
        group.patch("{paused: true}");
        eventually("the pause").until(() -> group.get("{.status.summary}").equals("Paused"));
        namespace.kubectl("delete", "pdb/cache").run();
        namespace
                .kubectl("patch", "service/cache-replicas", "--patch", "spec: {type: ClusterIP}")
                .run();

        // No operator corrects it now, so this is the size that a pod which grew in place starts with.
        Pod replica = group.replicas().getFirst();
        String process = group.info(replica.ip()).text("run_id");
        cluster.processes().kill(namespace, replica);
        eventually("the replica to restart")
                .until(() -> !group.info(replica.ip()).text("run_id").equals(process));
        assertThat(group.info(replica.ip()).number("maxmemory")).isEqualTo(320 * MI);
        assertThat(namespace.get("pdb", "{.items[*].metadata.name}")).isEqualTo("cache-sentinel");

        group.edit("{paused: false}");
        assertThat(namespace.get("pdb/cache", "{.spec.maxUnavailable}")).isEqualTo("1");
        assertThat(namespace.get("service/cache-replicas", "{.spec.type}")).isEqualTo("NodePort");
        assertThat(applies(namespace) - applies).as("objects written").isEqualTo(2);
        assertThat(namespace
                        .kubectl("get", "rha/cache", "--show-managed-fields")
                        .with(
                                "--output=jsonpath={.metadata.managedFields[?(@.manager=='redisha-operator')].subresource}")
                        .with("--allow-missing-template-keys=false")
                        .run())
                .as("what the operator writes of the resource")
                .isEqualTo("status");
    }

    /** By the API server's count, which includes the requests that changed nothing. */
    private static long applies(Namespace namespace) {
        return namespace
                .kubectl("get", "--raw=/metrics")
                .run()
                .lines()
                .filter(line -> line.startsWith("apiserver_request_total{") && line.contains("verb=\"APPLY\""))
                .filter(line ->
                        line.matches(".*resource=\"(statefulsets|services|configmaps|poddisruptionbudgets)\".*"))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    private static void setEngine(Namespace operator, String image, String pullPolicy) {
        operator.kubectl("set", "env", "deployments", "--all")
                .with("ENGINE_IMAGE=" + image, "ENGINE_IMAGE_PULL_POLICY=" + pullPolicy)
                .run();
        operator.kubectl("rollout", "status", "deployments", "--timeout=3m").run();
    }

    private static Optional<Pod> podAwayFromTheOperator(Cluster cluster, Group group) {
        List<String> operatorNodes = cluster.namespace(Cluster.OPERATOR_NAMESPACE).pods().stream()
                .map(Pod::node)
                .toList();
        return group.dataPods().stream()
                .filter(pod -> !operatorNodes.contains(pod.node()))
                .findFirst();
    }

    private static List<String> ofDataPods(Group group, String jsonPath) {
        return group.dataPods().stream()
                .map(pod -> group.namespace().get("pod/" + pod.name(), jsonPath))
                .toList();
    }

    private static List<String> sentinelViews(Group group) {
        return group.sentinelPods().stream()
                .map(pod -> group.client().call(pod.ip(), Group.SENTINEL_PORT, "SENTINEL", "MASTER", "mymaster"))
                .toList();
    }
}
