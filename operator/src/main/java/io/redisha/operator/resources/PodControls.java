package io.redisha.operator.resources;

import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.redisha.operator.api.PodOptions;
import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.Units;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Lays what the user has said about one kind of pod over the operator's template. */
public record PodControls(RedisHASpec spec, PodOptions options) {
    /** The cluster autoscaler keeps a node for any emptyDir that is not listed, such as an ephemeral pod's data. */
    private static final Map<String, String> DEFAULT_ANNOTATIONS =
            Map.of("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", PodTemplates.TMP_VOLUME);

    public static PodControls of(RedisHASpec spec, Component component) {
        return new PodControls(
                spec, component == Component.DATA ? spec.pod() : spec.sentinel().pod());
    }

    /** The request that goes with this limit. */
    public long memoryRequest(long limit) {
        return Math.min(limit, options.resources().requests().memoryBytes().orElse(limit));
    }

    PodTemplateSpec applyTo(PodTemplateSpec template, long memoryLimit) {
        PodSpec pod = new PodSpecBuilder(template.getSpec())
                .withImagePullSecrets(spec.imagePullSecrets())
                .withNodeSelector(options.nodeSelector())
                .withTolerations(options.tolerations())
                .withPriorityClassName(options.priorityClassName())
                .build();
        if (options.affinity() != null) {
            pod.setAffinity(new AffinityBuilder(options.affinity())
                    .withPodAntiAffinity(Objects.requireNonNullElse(
                            options.affinity().getPodAntiAffinity(),
                            pod.getAffinity().getPodAntiAffinity()))
                    .build());
        }
        if (!options.topologySpreadConstraints().isEmpty()) {
            pod.setTopologySpreadConstraints(options.topologySpreadConstraints());
        }
        Container engine = pod.getContainers().getFirst();
        engine.setImage(Objects.requireNonNullElse(spec.image(), engine.getImage()));
        engine.setImagePullPolicy(Objects.requireNonNullElse(spec.imagePullPolicy(), engine.getImagePullPolicy()));
        setResources(engine.getResources(), memoryLimit);
        ObjectMeta own = template.getMetadata();
        Map<String, String> annotations = merge(DEFAULT_ANNOTATIONS, options.annotations());
        return new PodTemplateSpec(
                new ObjectMetaBuilder()
                        .withLabels(merge(options.labels(), own.getLabels()))
                        .withAnnotations(merge(annotations, own.getAnnotations()))
                        .build(),
                pod);
    }

    static Map<String, String> merge(Map<String, String> base, Map<String, String> overrides) {
        var merged = new TreeMap<>(base);
        merged.putAll(overrides);
        return merged;
    }

    private void setResources(ResourceRequirements resources, long memoryLimit) {
        var requests = new TreeMap<>(resources.getRequests());
        var limits = new TreeMap<String, Quantity>();
        requests.put("memory", new Quantity(Units.format(memoryRequest(memoryLimit))));
        limits.put("memory", new Quantity(Units.format(memoryLimit)));
        Quantity cpuLimit = options.resources().limits().cpu();
        if (cpuLimit != null) {
            limits.put("cpu", cpuLimit);
            requests.merge("cpu", cpuLimit, BinaryOperator.minBy(Comparator.naturalOrder()));
        }
        Optional.ofNullable(options.resources().requests().cpu()).ifPresent(cpu -> requests.put("cpu", cpu));
        resources.setRequests(requests);
        resources.setLimits(limits);
    }
}
