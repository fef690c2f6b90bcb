package io.redisha.operator.resources;

import static io.redisha.operator.resources.Component.DATA;
import static io.redisha.operator.resources.Component.SENTINEL;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHA;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlueprintTest {
    @Test
    void dataServicesSelectALabelThatNoNewPodHas() {
        Blueprint blueprint = blueprint("{}");

        assertThat(find(blueprint, Service.class, "cache-master").getSpec().getSelector())
                .containsEntry(Names.ROLE_LABEL, "master");
        assertThat(find(blueprint, Service.class, "cache-replicas").getSpec().getSelector())
                .containsEntry(Names.ROLE_LABEL, "replica");
        assertThat(template(blueprint, DATA).getMetadata().getLabels()).doesNotContainKey(Names.ROLE_LABEL);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 1", "2, 0, 1", "2, 1, 0", "3, 1, 1", "5, 1, 1", "5, 2, 2", "5, 3, 1"})
    void drainsLeaveEnoughPodsToWrite(int replicas, int minReplicas, int mayLeave) {
        Blueprint blueprint =
                blueprint("{replicas: %d, replication: {minReplicasToWrite: %d}}".formatted(replicas, minReplicas));

        assertThat(find(blueprint, PodDisruptionBudget.class, "cache")
                        .getSpec()
                        .getMaxUnavailable()
                        .getIntVal())
                .isEqualTo(mayLeave);
    }

    @Test
    void onlySentinelsMayBeEvictedWhileUnreadyWhateverTheirBudget() {
        Function<String, String> policy = name ->
                find(blueprint("{}"), PodDisruptionBudget.class, name).getSpec().getUnhealthyPodEvictionPolicy();

        assertThat(policy.apply("cache-sentinel")).isEqualTo("AlwaysAllow");
        assertThat(policy.apply("cache")).isNull();
    }

    @Test
    void theAutoscalerMayDiscardTmpButNoDataUnlessTheSpecSaysSo() {
        String key = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
        Blueprint ephemeral = blueprint("storage: {ephemeral: true}");
        Blueprint stated = blueprint("pod: {annotations: {%s: 'tmp,data'}}".formatted(key));

        assertThat(template(ephemeral, DATA).getMetadata().getAnnotations()).containsEntry(key, "tmp");
        assertThat(template(ephemeral, SENTINEL).getMetadata().getAnnotations()).containsEntry(key, "tmp");
        assertThat(template(stated, DATA).getMetadata().getAnnotations()).containsEntry(key, "tmp,data");
    }

    @Test
    void liveSettingsChangeNoPodTemplate() {
        Blueprint edited = blueprint("{replicas: 5, replication: {maxLag: 9s, acknowledge: Async},"
                + " sentinel: {quorum: 3, downAfter: 1s}, config: {timeout: 5},"
                + " storage: {fsync: EverySecond, whenDeleted: Delete}}");

        assertThat(template(edited, DATA)).isEqualTo(template(blueprint("{}"), DATA));
        assertThat(template(edited, SENTINEL)).isEqualTo(template(blueprint("{}"), SENTINEL));
    }

    @Test
    void aPodTellsWhichLimitsItWasSizedFor() {
        PodTemplateSpec template = template(blueprint("replication: {writeRate: 2Mi}"), DATA);
        Pod pod = new PodBuilder().withMetadata(template.getMetadata()).build();

        assertThat(SizedPods.sizing(pod).map(Sizing::backlog)).contains(125829120L);
        pod.getMetadata().getAnnotations().put("sized.redisha.io/data", "lots");
        assertThat(SizedPods.sizing(pod)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {maxMemory: 8Gi, maxValueSize: 32Mi}        | true
            {replication: {writeRate: 9Mi}}             | true
            {pod: {resources: {limits: {memory: 2Gi}}}} | true
            {maxValueSize: 64Mi}                        | false
            {pod: {resources: {limits: {cpu: 2}}}}      | false
            {image: other}                              | false
            """)
    void onlyMemoryLeavesThePodsShapeAsItIs(String spec, boolean same) {
        Function<String, String> shape = yaml ->
                template(blueprint(yaml), DATA).getMetadata().getAnnotations().get(SizedPods.SHAPE);

        assertThat(template(blueprint(spec), DATA)).isNotEqualTo(template(blueprint("{}"), DATA));
        assertThat(shape.apply(spec).equals(shape.apply("{}"))).isEqualTo(same);
    }

    @Test
    void podControlsReachTheirOwnKindOfPodAndKeepThePodsApart() {
        Blueprint blueprint = blueprint("""
                image: mirror/engine
                imagePullSecrets: [{name: mirror}]
                pod:
                  labels: {team: shop}
                  resources: {requests: {memory: 500Mi}, limits: {cpu: 50m}}
                  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}
                  tolerations: [{key: redis, operator: Exists}]
                sentinel: {pod: {priorityClassName: high, resources: {limits: {memory: 1Mi}}}}
                """);
        var data = template(blueprint, DATA).getSpec();
        var sentinel = template(blueprint, SENTINEL).getSpec();

        assertThat(List.of(data, sentinel)).allSatisfy(pod -> {
            assertThat(pod.getContainers().getFirst().getImage()).isEqualTo("mirror/engine");
            assertThat(pod.getImagePullSecrets()).hasSize(1);
            assertThat(pod.getAffinity().getPodAntiAffinity()).isNotNull();
        });
        assertThat(template(blueprint, DATA).getMetadata().getLabels()).containsEntry("team", "shop");
        assertThat(data.getAffinity().getNodeAffinity()).isNotNull();
        assertThat(List.of(
                        data.getTolerations().size(), sentinel.getTolerations().size()))
                .containsExactly(1, 0);
        assertThat(sentinel.getPriorityClassName()).isEqualTo("high");
        var resources = data.getContainers().getFirst().getResources();
        assertThat(resources.getRequests()).hasToString("{cpu=50m, memory=500Mi}");
        assertThat(resources.getLimits()).hasToString("{cpu=50m, memory=768Mi}");
        assertThat(sentinel.getContainers().getFirst().getResources().getLimits())
                .hasToString("{memory=160Mi}");
    }

    @Test
    void theResourcesOwnLabelsAndAnnotationsReachNoObject() {
        RedisHA resource = Crd.resource("{}");
        resource.getMetadata()
                .setLabels(Map.of(Names.INSTANCE_LABEL, "tracked", "kustomize.toolkit.fluxcd.io/name", "tracked"));
        resource.getMetadata().setAnnotations(Map.of("argocd.argoproj.io/tracking-id", "tracked"));
        var blueprint = new Blueprint(
                resource,
                new Platform("engine", "Never", "cluster.local", "operator", "Never"),
                InForce.atCreation(resource.getSpec()),
                Optional.empty());

        assertThat(List.of(blueprint.supportingObjects(), blueprint.statefulSet(DATA), blueprint.statefulSet(SENTINEL))
                        .toString())
                .contains("cache-master")
                .doesNotContain("tracked");
    }

    @Test
    void aLargerVolumeLeavesTheClaimTemplateAsItIs() {
        var first = blueprint("{}").statefulSet(DATA);

        assertThat(Blueprint.keepingClaimSize(blueprint("storage: {size: 9Gi}").statefulSet(DATA), first))
                .isEqualTo(first);
    }

    @Test
    void aPriorityIsInItsPodsOwnFile() {
        assertThat(blueprint("replication: {priorities: [100, 0]}").settings().ownFiles())
                .isEqualTo(Map.of("cache-1.conf", "replica-priority 0\n"));
    }

    @Test
    void onlyAnEphemeralGroupHasNoClaim() {
        assertThat(blueprint("{}").statefulSet(DATA).getSpec().getVolumeClaimTemplates())
                .hasSize(1);
        assertThat(blueprint("storage: {ephemeral: true}")
                        .statefulSet(DATA)
                        .getSpec()
                        .getVolumeClaimTemplates())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"'{}', yes, always", "'{fsync: EverySecond}', yes, everysec", "'{ephemeral: true}', no, always"})
    void aVolumeHoldsALog(String storage, String enabled, String fsync) {
        assertThat(blueprint("storage: " + storage).settings().dataFile().lines())
                .contains("appendonly " + enabled, "appendfsync " + fsync, "save \"\"");
    }

    @ParameterizedTest
    @CsvSource({"'{}', Retain", "'{whenDeleted: Delete}', Delete"})
    void claimsOutliveTheGroupUnlessItSaysOtherwise(String storage, String policy) {
        var retention =
                blueprint("storage: " + storage).statefulSet(DATA).getSpec().getPersistentVolumeClaimRetentionPolicy();

        assertThat(retention.getWhenDeleted()).isEqualTo(policy);
        assertThat(retention.getWhenScaled()).isEqualTo("Retain");
    }

    @Test
    void whatIsInForceCanBeReadBackFromTheStatefulSet() {
        String spec = "config: {timeout: 5}";

        assertThat(InForce.recordedOn(blueprint(spec).statefulSet(DATA)))
                .contains(InForce.atCreation(Crd.resource(spec).getSpec()));
    }

    @Test
    void anApplicationsChoiceOfEventsIsNotPutBack() {
        var spec =
                Crd.resource("config: {Timeout: 5, Notify-Keyspace-Events: Ex}").getSpec();

        assertThat(Settings.guardedConfig(spec)).containsExactly("timeout");
    }

    @Test
    void aSettingWithSpacesAndQuotesStaysOneArgument() {
        assertThat(blueprint("config: {Proc-Title-Template: 'a \"b\" #c'}")
                        .settings()
                        .dataFile())
                .endsWith("\nproc-title-template \"a \\x22b\\x22 #c\"\n");
    }

    @Property(seed = "1")
    void noTextCanEndItsQuotesOrItsLine(@ForAll String text) {
        assertThat(ConfigFile.quote(text)).matches("[-\\w.:/]+|\"(?:[ !#-\\[\\]-~]|\\\\x[0-9a-f]{2})*+\"");
    }

    private static Blueprint blueprint(String specYaml) {
        RedisHA resource = Crd.resource(specYaml);
        return new Blueprint(
                resource,
                new Platform("engine", "Never", "cluster.local", "operator", "Never"),
                InForce.atCreation(resource.getSpec()),
                Optional.empty());
    }

    private static PodTemplateSpec template(Blueprint blueprint, Component component) {
        return blueprint.statefulSet(component).getSpec().getTemplate();
    }

    private static <T extends HasMetadata> T find(Blueprint blueprint, Class<T> type, String name) {
        return blueprint.supportingObjects().stream()
                .filter(object -> type.isInstance(object)
                        && object.getMetadata().getName().equals(name))
                .map(type::cast)
                .findFirst()
                .orElseThrow();
    }
}
