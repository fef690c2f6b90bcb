package io.redisha.operator.resources;

import io.redisha.operator.api.RedisHA;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The names, addresses and labels of one group's objects. */
public record Names(String namespace, String name, String clusterDomain) {
    public static final String INSTANCE_LABEL = "app.kubernetes.io/instance";
    static final String COMPONENT_LABEL = "app.kubernetes.io/component";
    public static final String MANAGED_BY_LABEL = "app.kubernetes.io/managed-by";
    public static final String MANAGER = "redisha-operator";
    /** Set on running pods and never in a template, so a new pod is in neither data Service. */
    public static final String ROLE_LABEL = "redisha.io/role";

    /** On a data pod. Its engine's next start moves the data files to a folder of this name, and begins empty. */
    public static final String SET_ASIDE_ANNOTATION = "redisha.io/set-aside";

    /** Kubernetes' own, which names the template that a pod was made from. */
    public static final String REVISION_LABEL = "controller-revision-hash";

    public static final String MASTER = "master";
    public static final String REPLICA = "replica";

    public static Names of(RedisHA resource, Platform platform) {
        return new Names(
                resource.getMetadata().getNamespace(), resource.getMetadata().getName(), platform.clusterDomain());
    }

    /** Not the resource's UID, so that a group that is deleted and applied again is the same group. */
    public String group() {
        return namespace + "/" + name;
    }

    public String statefulSet(Component component) {
        return name + component.suffix();
    }

    public List<String> pods(Component component, int count) {
        return IntStream.range(0, count)
                .mapToObj(ordinal -> statefulSet(component) + "-" + ordinal)
                .toList();
    }

    public static int ordinal(String pod) {
        return Integer.parseInt(pod.substring(pod.lastIndexOf('-') + 1));
    }

    public String podHost(Component component, String pod) {
        return pod + "." + serviceHost(headlessService(component));
    }

    public String claim(String pod) {
        return PodTemplates.DATA_VOLUME + "-" + pod;
    }

    public String masterHost() {
        return serviceHost(masterService());
    }

    public String replicasHost() {
        return serviceHost(replicasService());
    }

    public String secret() {
        return name + "-auth";
    }

    public Map<String, String> selector(Component component) {
        var selector = new TreeMap<>(labels());
        selector.put(COMPONENT_LABEL, component.label());
        return selector;
    }

    public Map<String, String> labels() {
        return new TreeMap<>(
                Map.of("app.kubernetes.io/name", "redisha", INSTANCE_LABEL, name, MANAGED_BY_LABEL, MANAGER));
    }

    List<String> addresses(Component component, int count) {
        return pods(component, count).stream()
                .map(pod -> podHost(component, pod) + ":" + component.port())
                .toList();
    }

    String configMap() {
        return name + "-config";
    }

    String masterService() {
        return name + "-master";
    }

    String replicasService() {
        return name + "-replicas";
    }

    String sentinelService() {
        return statefulSet(Component.SENTINEL);
    }

    String headlessService(Component component) {
        return statefulSet(component) + "-headless";
    }

    String serviceHost(String service) {
        return service + "." + namespace + ".svc." + clusterDomain;
    }
}
