package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a user may say about one kind of pod. A collection that is left out reads as empty. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PodOptions(
        @JsonPropertyDescription("The engine's CPU and memory.")
        Resources resources,

        @JsonPropertyDescription("Labels that a node must have.")
        Map<String, String> nodeSelector,

        @JsonPropertyDescription("As in a Pod. Unless it has a podAntiAffinity, the pods still prefer separate nodes.")
        @Nullable
        Affinity affinity,

        @JsonPropertyDescription("As in a Pod.") List<Toleration> tolerations,

        @JsonPropertyDescription("As in a Pod. Default: over nodes and zones, where there is room.")
        List<TopologySpreadConstraint> topologySpreadConstraints,

        @JsonPropertyDescription("The pods' PriorityClass.") @Nullable
        String priorityClassName,

        @JsonPropertyDescription("More labels.")
        @Size(max = 64)
        @ValidationRule(value = Cel.HAS_NO_OWNED_LABEL, message = Cel.OWNED_LABELS)
        Map<String, String> labels,

        @JsonPropertyDescription("More annotations.")
        @Size(max = 64)
        @ValidationRule(value = Cel.HAS_NO_OWNED_ANNOTATION, message = Cel.OWNED_ANNOTATIONS)
        Map<String, String> annotations) {
    static final PodOptions NONE =
            new PodOptions(Resources.NONE, Map.of(), null, List.of(), List.of(), null, Map.of(), Map.of());

    public PodOptions {
        resources = Objects.requireNonNullElse(resources, Resources.NONE);
        nodeSelector = Objects.requireNonNullElse(nodeSelector, Map.of());
        tolerations = Objects.requireNonNullElse(tolerations, List.of());
        topologySpreadConstraints = Objects.requireNonNullElse(topologySpreadConstraints, List.of());
        labels = Objects.requireNonNullElse(labels, Map.of());
        annotations = Objects.requireNonNullElse(annotations, Map.of());
    }

    public record Resources(
            @JsonPropertyDescription("What the scheduler reserves. Default: a little CPU, and the memory limit.")
            Amounts requests,

            @JsonPropertyDescription("Default: no CPU limit, and the memory that the engine needs. Less is refused.")
            Amounts limits) {
        private static final Resources NONE = new Resources(Amounts.NONE, Amounts.NONE);

        public Resources {
            requests = Objects.requireNonNullElse(requests, Amounts.NONE);
            limits = Objects.requireNonNullElse(limits, Amounts.NONE);
        }

        /** The stated limit, even if that is less than what is needed. */
        public long memoryLimit(long needed) {
            return limits.memoryBytes()
                    .orElse(Math.max(needed, requests.memoryBytes().orElse(0L)));
        }
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Amounts(
            @JsonPropertyDescription("Cores, such as 2 or 500m.")
            @ValidationRule(
                    value = "type(self) == int ? self >= 0"
                            + " : self.matches('^([0-9]{1,7}m|[0-9]{1,4}([.][0-9]{1,3})?)$')",
                    message = "must be a quantity of cores, such as 2 or 500m")
            @Nullable
            Quantity cpu,

            @JsonPropertyDescription("Bytes, such as 1Gi.")
            @ValidationRule(
                    value = Cel.IS_BYTES + " && " + Cel.BYTES + " > 0.0 && " + Cel.BYTES + " <= 65536.0 * " + Cel.GI,
                    message = "must be a quantity of bytes up to 64Ti, such as 1Gi")
            @Nullable
            Quantity memory) {
        private static final Amounts NONE = new Amounts(null, null);

        public Optional<Long> memoryBytes() {
            return Optional.ofNullable(memory).map(Units::bytes);
        }
    }
}
