package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record NetworkPolicySpec(
        @JsonPropertyDescription("Who may reach data nodes and sentinels, as a NetworkPolicy's from."
                + " Default: every pod of this namespace. An empty list admits nobody.")
        @Size(max = 32)
        @Nullable
        List<NetworkPolicyPeer> clients,

        @JsonPropertyDescription("Who may reach the port of the metrics, in the same form. Default: nobody.")
        @Size(max = 32)
        @Nullable
        List<NetworkPolicyPeer> monitoring) {}
