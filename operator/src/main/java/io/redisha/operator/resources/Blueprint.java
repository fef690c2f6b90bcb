package io.redisha.operator.resources;

import static io.redisha.operator.resources.Component.DATA;
import static io.redisha.operator.resources.Component.SENTINEL;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServiceFluent;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.SentinelSpec;
import io.redisha.operator.api.ServiceOptions;
import io.redisha.operator.api.Units;
import io.redisha.operator.api.WhenDeleted;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Every object that a RedisHA owns. */
public final class Blueprint {

    private final RedisHA resource;
    private final RedisHASpec spec;
    private final InForce inForce;
    private final Names names;
    private final PodTemplates templates;
    private final Optional<Errand.Restore> restore;

    public Blueprint(RedisHA resource, Platform platform, InForce inForce, Optional<Errand.Restore> restore) {
        this.restore = restore;
        this.resource = resource;
        this.spec = resource.getSpec();
        this.inForce = inForce;
        this.names = Names.of(resource, platform);
        this.templates = new PodTemplates(names, platform);
    }

    public Settings settings() {
        return new Settings(spec, names, inForce);
    }

    /** What pods need comes before the pods. */
    public List<HasMetadata> supportingObjects() {
        var objects = new ArrayList<HasMetadata>(List.of(
                configMap(),
                headlessService(DATA),
                headlessService(SENTINEL),
                roleService(names.masterService(), Names.MASTER, spec.services().master()),
                roleService(
                        names.replicasService(), Names.REPLICA, spec.services().replicas()),
                service(names.sentinelService(), SENTINEL, spec.services().sentinel())
                        .endSpec()
                        .build(),
                budget(DATA, dataDisruptions()),
                budget(SENTINEL, sentinelDisruptions())));
        restore.ifPresent(errand -> objects.add(
                RestoreObjects.configMap(metadata(RestoreObjects.configMapName(names), names.labels()), errand)));
        return objects;
    }

    public StatefulSet statefulSet(Component component) {
        return switch (component) {
            case DATA -> dataSet();
            case SENTINEL ->
                statefulSet(SENTINEL, inForce.sentinels(), sentinelTemplate()).build();
        };
    }

    /** A claim template cannot change, so one that exists stays, and the claims are grown one by one. */
    public static StatefulSet keepingClaimSize(StatefulSet desired, StatefulSet actual) {
        StatefulSet kept = new StatefulSetBuilder(desired).build();
        for (PersistentVolumeClaim claim : kept.getSpec().getVolumeClaimTemplates()) {
            actual.getSpec()
                    .getVolumeClaimTemplates()
                    .forEach(existing ->
                            claim.getSpec().setResources(existing.getSpec().getResources()));
        }
        return kept;
    }

    /** All that an application needs to connect. */
    public Secret secret(Map<String, String> login) {
        var data = new TreeMap<>(login);
        data.put("host", names.masterHost());
        data.put("port", Integer.toString(DATA.port()));
        data.put("master-name", spec.sentinel().masterName());
        data.put(
                "sentinels",
                String.join(",", names.addresses(SENTINEL, spec.sentinel().replicas())));
        return secret(names.secret(), data);
    }

    public Secret internalSecret(Map<String, String> data) {
        return secret(InternalSecret.name(names), data);
    }

    private Secret secret(String name, Map<String, String> data) {
        var secret = new SecretBuilder().withMetadata(metadata(name, names.labels()));
        data.forEach((key, text) -> secret.addToData(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        return secret.build();
    }

    public Optional<NetworkPolicy> networkPolicy(String operatorNamespace) {
        return Optional.ofNullable(spec.networkPolicy())
                .map(policy ->
                        NetworkPolicies.of(policy, names, operatorNamespace, metadata(names.name(), names.labels())));
    }

    /** Enough stay to take writes, and no more leave than the replicas that each write is meant to reach. */
    private int dataDisruptions() {
        int needed = inForce.minReplicasToWrite();
        return needed == 0 ? 1 : Math.min(needed, inForce.members() - needed - 1);
    }

    /** A lone sentinel has no majority to keep, and would only block every drain. */
    private int sentinelDisruptions() {
        SentinelSpec sentinel = spec.sentinel();
        return sentinel.replicas() == 1 ? 1 : sentinel.replicas() - sentinel.neededForFailover();
    }

    /** A limit that is stated too low is reported, and never reaches a pod. */
    private PodTemplateSpec sentinelTemplate() {
        long needed = PodTemplates.SENTINEL_MEMORY;
        return PodControls.of(spec, SENTINEL)
                .applyTo(
                        templates.sentinel(),
                        Math.max(needed, spec.sentinel().pod().resources().memoryLimit(needed)));
    }

    private StatefulSet dataSet() {
        boolean ephemeral = spec.storage().ephemeral();
        Sizing sizing = inForce.sizing();
        PodTemplateSpec template = PodControls.of(spec, DATA)
                .applyTo(templates.data(sizing, inForce.configRevision(), ephemeral), sizing.limit());
        if (restore.isPresent()) {
            template = RestoreObjects.addTo(template, restore.get(), names, templates.platform());
        }
        return statefulSet(DATA, inForce.replicas(), SizedPods.withShape(template))
                .editMetadata()
                .addToAnnotations(InForce.ANNOTATION, inForce.toJson())
                .endMetadata()
                .editSpec()
                .withVolumeClaimTemplates(ephemeral ? List.of() : List.of(claim()))
                .withNewPersistentVolumeClaimRetentionPolicy()
                .withWhenDeleted(spec.storage().whenDeleted() == WhenDeleted.DELETE ? "Delete" : "Retain")
                .withWhenScaled("Retain")
                .endPersistentVolumeClaimRetentionPolicy()
                .endSpec()
                .build();
    }

    private PersistentVolumeClaim claim() {
        var size = new Quantity(Units.format(spec.volumeBytes()));
        return new PersistentVolumeClaimBuilder()
                .withNewMetadata()
                .withName(PodTemplates.DATA_VOLUME)
                // A claim has the instance label and no owner, so Argo CD may take it for a leftover of its own.
                .addToAnnotations("argocd.argoproj.io/compare-options", "IgnoreExtraneous")
                .addToAnnotations("argocd.argoproj.io/sync-options", "Prune=false,Delete=false")
                .endMetadata()
                .withNewSpec()
                .withStorageClassName(spec.storage().storageClassName())
                .withAccessModes("ReadWriteOnce")
                .withNewResources()
                .addToRequests("storage", size)
                .endResources()
                .endSpec()
                .build();
    }

    /** Kubernetes brings pods back by itself, but only the operator restarts them. */
    private StatefulSetBuilder statefulSet(Component component, int replicas, PodTemplateSpec template) {
        return new StatefulSetBuilder()
                .withMetadata(metadata(names.statefulSet(component), names.selector(component)))
                .withNewSpec()
                .withReplicas(replicas)
                .withServiceName(names.headlessService(component))
                .withSelector(templates.selector(component))
                .withPodManagementPolicy("Parallel")
                .withNewUpdateStrategy()
                .withType("OnDelete")
                .endUpdateStrategy()
                .withTemplate(template)
                .endSpec();
    }

    private ConfigMap configMap() {
        return new ConfigMapBuilder()
                .withMetadata(metadata(names.configMap(), names.labels()))
                .addToData(PodTemplates.configKey(DATA), settings().dataFile())
                .addToData(PodTemplates.configKey(SENTINEL), settings().sentinelFile())
                .addToData(settings().ownFiles())
                .build();
    }

    /** A pod needs its name to become ready. */
    private Service headlessService(Component component) {
        return service(names.headlessService(component), component, ServiceOptions.NONE)
                .withClusterIP("None")
                .withPublishNotReadyAddresses(true)
                .endSpec()
                .build();
    }

    private Service roleService(String name, String role, ServiceOptions options) {
        return service(name, DATA, options)
                .addToSelector(Names.ROLE_LABEL, role)
                .endSpec()
                .build();
    }

    private ServiceFluent<ServiceBuilder>.SpecNested<ServiceBuilder> service(
            String name, Component component, ServiceOptions options) {
        return new ServiceBuilder()
                .withMetadata(metadata(name, PodControls.merge(options.labels(), names.selector(component))))
                .editMetadata()
                .withAnnotations(options.annotations())
                .endMetadata()
                .withNewSpec()
                .withType(options.type())
                .withExternalTrafficPolicy(options.externalTrafficPolicy())
                .withLoadBalancerClass(options.loadBalancerClass())
                .withLoadBalancerSourceRanges(options.loadBalancerSourceRanges())
                .withTrafficDistribution(options.trafficDistribution())
                .withSelector(names.selector(component))
                .addNewPort()
                .withName(PodTemplates.PORT_NAME)
                .withPort(component.port())
                .withProtocol("TCP")
                .endPort();
    }

    private PodDisruptionBudget budget(Component component, int maxUnavailable) {
        return new PodDisruptionBudgetBuilder()
                .withMetadata(metadata(names.statefulSet(component), names.selector(component)))
                .withNewSpec()
                .withSelector(templates.selector(component))
                .withNewMaxUnavailable(maxUnavailable)
                // Not for data pods: an unready one may hold the only copy of a write.
                .withUnhealthyPodEvictionPolicy(component == SENTINEL ? "AlwaysAllow" : null)
                .endSpec()
                .build();
    }

    private ObjectMeta metadata(String name, Map<String, String> labels) {
        return new ObjectMetaBuilder()
                .withNamespace(names.namespace())
                .withName(name)
                .withLabels(labels)
                .addNewOwnerReference()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withName(names.name())
                .withUid(resource.getMetadata().getUid())
                .withController(true)
                .endOwnerReference()
                .build();
    }
}
