package io.redisha.operator.resources;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * How a data pod carries its {@link Sizing}: in annotations, which unlike arguments can change while it runs. The
 * kubelet reads them anew whenever it starts the container, so a pod that has grown in place restarts at its new size.
 */
public final class SizedPods {
    /** Pods with the same value differ at most in memory. */
    public static final String SHAPE = "redisha.io/shape";

    private static final String PREFIX = "sized.redisha.io/";
    private static final String DATA = "data";
    private static final String BACKLOG = "backlog";
    private static final String REPLICA_BUFFER = "replica-buffer";
    private static final String EXTRA_FOR_SCRIPTS = "extra-for-scripts";
    private static final List<String> PARTS =
            List.of(DATA, BACKLOG, REPLICA_BUFFER, "largest-value", EXTRA_FOR_SCRIPTS, "limit");

    private SizedPods() {}

    public static Map<String, String> annotations(Sizing sizing) {
        long[] bytes = {
            sizing.data(),
            sizing.backlog(),
            sizing.replicaBuffer(),
            sizing.largestValue(),
            sizing.extraForScripts(),
            sizing.limit()
        };
        var annotations = new TreeMap<String, String>();
        for (int part = 0; part < bytes.length; part++) {
            annotations.put(PREFIX + PARTS.get(part), Long.toString(bytes[part]));
        }
        return annotations;
    }

    /** What this pod's memory was sized for, which during a change is not the spec's. Empty for a sentinel. */
    public static Optional<Sizing> sizing(Pod pod) {
        long[] bytes = PARTS.stream().flatMapToLong(part -> bytes(pod, part)).toArray();
        return bytes.length < PARTS.size()
                ? Optional.empty()
                : Optional.of(new Sizing(bytes[0], bytes[1], bytes[2], bytes[3], bytes[4], bytes[5]));
    }

    private static LongStream bytes(Pod pod, String part) {
        String text = pod.getMetadata().getAnnotations().getOrDefault(PREFIX + part, "");
        if (text.matches("[1-9]\\d{0,17}")) {
            return LongStream.of(Long.parseLong(text));
        }
        return part.equals(EXTRA_FOR_SCRIPTS) ? LongStream.of(0) : LongStream.empty();
    }

    /** Gives the engine the settings of {@link Sizing#settings}. */
    static void addArguments(ContainerBuilder container, Sizing sizing) {
        container
                .addToArgs("--maxmemory", variable(container, DATA))
                .addToArgs("--repl-backlog-size", variable(container, BACKLOG))
                .addToArgs("--client-output-buffer-limit", "replica", variable(container, REPLICA_BUFFER), "0", "0")
                .addToArgs("--proto-max-bulk-len", Long.toString(sizing.largestValue()))
                .addToArgs("--client-query-buffer-limit", Long.toString(sizing.largestRequest()));
    }

    /** The template with its shape named. Call it last, when nothing more will be added. */
    static PodTemplateSpec withShape(PodTemplateSpec template) {
        PodTemplateSpec bare = new PodTemplateSpecBuilder(template).build();
        bare.getMetadata().getAnnotations().keySet().removeIf(key -> key.startsWith(PREFIX));
        ResourceRequirements resources =
                bare.getSpec().getContainers().getFirst().getResources();
        resources.getRequests().remove("memory");
        resources.getLimits().remove("memory");
        return new PodTemplateSpecBuilder(template)
                .editMetadata()
                .addToAnnotations(SHAPE, Fingerprint.of(bare))
                .endMetadata()
                .build();
    }

    private static String variable(ContainerBuilder container, String part) {
        String name = part.toUpperCase(Locale.ROOT).replace('-', '_') + "_BYTES";
        container
                .addNewEnv()
                .withName(name)
                .withNewValueFrom()
                .withNewFieldRef("v1", "metadata.annotations['" + PREFIX + part + "']")
                .endValueFrom()
                .endEnv();
        return "$(" + name + ")";
    }
}
