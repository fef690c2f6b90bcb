package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a user may say about one Service. A collection that is left out reads as empty. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ServiceOptions(
        @JsonPropertyDescription("ClusterIP, NodePort or LoadBalancer. Default: ClusterIP.")
        @Pattern("^(ClusterIP|NodePort|LoadBalancer)$")
        String type,

        @JsonPropertyDescription("Cluster or Local, for a NodePort or a LoadBalancer.")
        @Pattern("^(Cluster|Local)$")
        @Nullable
        String externalTrafficPolicy,

        @JsonPropertyDescription("Which controller serves a LoadBalancer.") @Nullable
        String loadBalancerClass,

        @JsonPropertyDescription("The CIDR ranges that may reach a LoadBalancer.")
        List<String> loadBalancerSourceRanges,

        @JsonPropertyDescription("As in a Service, such as PreferClose for reads in the client's zone.") @Nullable
        String trafficDistribution,

        @JsonPropertyDescription("More labels.")
        @Size(max = 64)
        @ValidationRule(value = Cel.HAS_NO_OWNED_LABEL, message = Cel.OWNED_LABELS)
        Map<String, String> labels,

        @JsonPropertyDescription("More annotations.")
        @Size(max = 64)
        @ValidationRule(value = Cel.HAS_NO_OWNED_ANNOTATION, message = Cel.OWNED_ANNOTATIONS)
        Map<String, String> annotations) {
    public static final ServiceOptions NONE =
            new ServiceOptions("ClusterIP", null, null, List.of(), null, Map.of(), Map.of());

    public ServiceOptions {
        type = Objects.requireNonNullElse(type, "ClusterIP");
        loadBalancerSourceRanges = Objects.requireNonNullElse(loadBalancerSourceRanges, List.of());
        labels = Objects.requireNonNullElse(labels, Map.of());
        annotations = Objects.requireNonNullElse(annotations, Map.of());
    }

    public record ByService(
            @JsonPropertyDescription("The Service NAME-master.")
            ServiceOptions master,

            @JsonPropertyDescription("The Service NAME-replicas.")
            ServiceOptions replicas,

            @JsonPropertyDescription("The Service NAME-sentinel.")
            ServiceOptions sentinel) {
        static final ByService NONE = new ByService(ServiceOptions.NONE, ServiceOptions.NONE, ServiceOptions.NONE);

        public ByService {
            master = Objects.requireNonNullElse(master, ServiceOptions.NONE);
            replicas = Objects.requireNonNullElse(replicas, ServiceOptions.NONE);
            sentinel = Objects.requireNonNullElse(sentinel, ServiceOptions.NONE);
        }
    }
}
