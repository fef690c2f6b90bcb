package io.redisha.operator.resources;

import static io.redisha.operator.api.Units.MI;
import static io.redisha.operator.resources.Component.DATA;
import static io.redisha.operator.resources.Component.SENTINEL;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import io.redisha.operator.api.SentinelSpec;
import io.redisha.operator.api.Units;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The pods. Whatever is in a template changes only by a restart, so live settings stay out of it. */
public record PodTemplates(Names names, Platform platform) {
    static final int HTTP_PORT = 8080;
    static final String DATA_VOLUME = "data";
    static final String TMP_VOLUME = "tmp";
    static final String DATA_FOLDER = "/data";
    static final String PORT_NAME = "redis";
    /** What a stopping master may spend on handing over and on its 7 s of forwarding. */
    static final int HANDOVER_SECONDS = 10;

    private static final String CONFIG_FOLDER = "/etc/redisha/config";

    private static final long USER = 65532;
    private static final long SENTINEL_HEAP = 48 * MI;
    private static final long SENTINEL_DIRECT = 16 * MI;
    static final long SENTINEL_MEMORY = SENTINEL_HEAP + SENTINEL_DIRECT + Sizing.JVM;
    /** An election that has begun is awaited past the handover's time, and the log's last sync can meet a slow disk. */
    private static final long SPARE_SECONDS = 20;

    /** The arithmetic, if the sentinels' stated memory is too little. */
    public static Optional<String> sentinelShortfall(SentinelSpec sentinel) {
        long limit = sentinel.pod().resources().memoryLimit(SENTINEL_MEMORY);
        return limit >= SENTINEL_MEMORY
                ? Optional.empty()
                : Optional.of(("spec.sentinel.pod.resources.limits.memory is %s, and a sentinel needs %s:"
                                + " heap %s + direct memory %s + JVM %s")
                        .formatted(Stream.of(limit, SENTINEL_MEMORY, SENTINEL_HEAP, SENTINEL_DIRECT, Sizing.JVM)
                                .map(Units::format)
                                .toArray()));
    }

    static String ownConfigKey(String pod) {
        return pod + ".conf";
    }

    static String configKey(Component component) {
        return component.label() + ".conf";
    }

    PodTemplateSpec data(Sizing sizing, int configRevision, boolean ephemeral) {
        ContainerBuilder container = container(DATA, "100m", sizing.heap(), sizing.direct())
                .addToArgs("--replica-announce-ip", ownHost(DATA))
                // A pattern, since only a pod with settings of its own has such a file.
                .addToArgs("--include", CONFIG_FOLDER + "/" + ownConfigKey("$(POD_NAME)") + "*")
                // The kubelet reads the annotation anew whenever it starts the container.
                .addToArgs("--set-aside", "$(SET_ASIDE)")
                .addNewEnv()
                .withName("SET_ASIDE")
                .withNewValueFrom()
                .withNewFieldRef("v1", "metadata.annotations['" + Names.SET_ASIDE_ANNOTATION + "']")
                .endValueFrom()
                .endEnv()
                .addToVolumeMounts(mount(DATA_VOLUME, DATA_FOLDER));
        var annotations = new TreeMap<>(Map.of("redisha.io/config-revision", Integer.toString(configRevision)));
        annotations.putAll(SizedPods.annotations(sizing));
        SizedPods.addArguments(container, sizing);
        PodSpecBuilder pod =
                pod(DATA, container.build()).withTerminationGracePeriodSeconds(HANDOVER_SECONDS + SPARE_SECONDS);
        if (ephemeral) {
            pod.addToVolumes(emptyDir(DATA_VOLUME));
        }
        return template(DATA, annotations, pod);
    }

    PodTemplateSpec sentinel() {
        ContainerBuilder container = container(SENTINEL, "25m", SENTINEL_HEAP, SENTINEL_DIRECT)
                .addToArgs("--sentinel", "announce-ip", ownHost(SENTINEL));
        return template(SENTINEL, Map.of(), pod(SENTINEL, container.build()));
    }

    private PodTemplateSpec template(Component component, Map<String, String> annotations, PodSpecBuilder pod) {
        return new PodTemplateSpec(
                new ObjectMetaBuilder()
                        .withLabels(names.selector(component))
                        .withAnnotations(annotations)
                        .build(),
                pod.build());
    }

    private String ownHost(Component component) {
        return names.podHost(component, "$(POD_NAME)");
    }

    private PodSpecBuilder pod(Component component, Container container) {
        return restrictedPod()
                .withContainers(container)
                .withTopologySpreadConstraints(
                        spread(component, "kubernetes.io/hostname"), spread(component, "topology.kubernetes.io/zone"))
                .withNewAffinity()
                .withNewPodAntiAffinity()
                .withPreferredDuringSchedulingIgnoredDuringExecution(apart(component))
                .endPodAntiAffinity()
                .endAffinity()
                .withVolumes(
                        new VolumeBuilder()
                                .withName("config")
                                .withNewConfigMap()
                                .withName(names.configMap())
                                .endConfigMap()
                                .build(),
                        InternalSecret.volume("auth", names, component),
                        emptyDir(TMP_VOLUME));
    }

    /** A preference, so that a group also runs on fewer nodes or zones than it has pods. */
    private TopologySpreadConstraint spread(Component component, String topologyKey) {
        return new TopologySpreadConstraintBuilder()
                .withTopologyKey(topologyKey)
                .withMaxSkew(1)
                .withWhenUnsatisfiable("ScheduleAnyway")
                .withLabelSelector(selector(component))
                .build();
    }

    /** The scheduler ignores the spread constraints on nodes with no zone label, but not this. */
    private WeightedPodAffinityTerm apart(Component component) {
        return new WeightedPodAffinityTerm(
                new PodAffinityTermBuilder()
                        .withTopologyKey("kubernetes.io/hostname")
                        .withLabelSelector(selector(component))
                        .build(),
                100);
    }

    LabelSelector selector(Component component) {
        return new LabelSelectorBuilder()
                .withMatchLabels(names.selector(component))
                .build();
    }

    private ContainerBuilder container(Component component, String cpu, long heap, long direct) {
        String jvmOptions = "-Xmx" + heap / MI + "m -XX:MaxDirectMemorySize=" + direct / MI + "m";
        if (component == SENTINEL) {
            // It has no hot loop, so the optimising compiler would only take memory, and CPU during a failover.
            jvmOptions += " -XX:TieredStopAtLevel=1";
        }
        return new ContainerBuilder()
                .withName(component.label())
                .withImage(platform.engineImage())
                .withImagePullPolicy(platform.pullPolicy())
                .withArgs(CONFIG_FOLDER + "/" + configKey(component))
                .addNewEnv()
                .withName("JDK_JAVA_OPTIONS")
                .withValue(jvmOptions)
                .endEnv()
                .addNewEnv()
                .withName("POD_NAME")
                .withNewValueFrom()
                .withNewFieldRef("v1", "metadata.name")
                .endValueFrom()
                .endEnv()
                .withPorts(port(PORT_NAME, component.port()), port("http", HTTP_PORT))
                .withNewResources()
                .addToRequests("cpu", new Quantity(cpu))
                .endResources()
                .withReadinessProbe(probe("/readyz", 1, 2))
                .withLivenessProbe(probe("/livez", 10, 6))
                // The status quotes this to say why the engine would not start.
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withSecurityContext(restrictedContainer())
                .withVolumeMounts(
                        mount("config", CONFIG_FOLDER),
                        mount("auth", InternalSecret.FOLDER),
                        mount(TMP_VOLUME, "/tmp"));
    }

    static PodSpecBuilder restrictedPod() {
        return new PodSpecBuilder()
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withSecurityContext(new PodSecurityContextBuilder()
                        .withRunAsNonRoot(true)
                        .withRunAsUser(USER)
                        .withRunAsGroup(USER)
                        .withFsGroup(USER)
                        .withNewSeccompProfile()
                        .withType("RuntimeDefault")
                        .endSeccompProfile()
                        .build());
    }

    static SecurityContext restrictedContainer() {
        return new SecurityContextBuilder()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .build();
    }

    private static Probe probe(String path, int periodSeconds, int failures) {
        return new ProbeBuilder()
                .withNewHttpGet()
                .withPath(path)
                .withNewPort("http")
                .endHttpGet()
                .withPeriodSeconds(periodSeconds)
                .withTimeoutSeconds(2)
                .withFailureThreshold(failures)
                .build();
    }

    private static ContainerPort port(String name, int number) {
        return new ContainerPortBuilder()
                .withName(name)
                .withContainerPort(number)
                .withProtocol("TCP")
                .build();
    }

    static VolumeMount mount(String volume, String path) {
        return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
    }

    static Volume emptyDir(String name) {
        return new VolumeBuilder()
                .withName(name)
                .withNewEmptyDir()
                .endEmptyDir()
                .build();
    }
}
