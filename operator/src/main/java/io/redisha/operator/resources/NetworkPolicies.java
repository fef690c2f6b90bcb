package io.redisha.operator.resources;

import static io.redisha.operator.resources.Component.DATA;
import static io.redisha.operator.resources.Component.SENTINEL;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.redisha.operator.api.NetworkPolicySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Who may connect to a group's members. What they connect to is left open, as a source or a store may be anywhere. */
final class NetworkPolicies {
    private NetworkPolicies() {}

    static NetworkPolicy of(NetworkPolicySpec spec, Names names, String operatorNamespace, ObjectMeta metadata) {
        var peers = new ArrayList<>(List.of(
                new NetworkPolicyPeer(null, null, having(names.labels())),
                new NetworkPolicyPeer(
                        null,
                        having(Map.of("kubernetes.io/metadata.name", operatorNamespace)),
                        having(Map.of("app.kubernetes.io/name", Names.MANAGER)))));
        peers.addAll(Objects.requireNonNullElse(
                spec.clients(), List.of(new NetworkPolicyPeer(null, null, new LabelSelector()))));
        var rules = new ArrayList<>(List.of(rule(peers, DATA.port(), SENTINEL.port())));
        // A rule with no peers would admit everybody.
        if (spec.monitoring() != null && !spec.monitoring().isEmpty()) {
            rules.add(rule(spec.monitoring(), PodTemplates.HTTP_PORT));
        }
        return new NetworkPolicyBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withPodSelector(having(names.labels()))
                .withPolicyTypes("Ingress")
                .withIngress(rules)
                .endSpec()
                .build();
    }

    private static NetworkPolicyIngressRule rule(List<NetworkPolicyPeer> peers, Integer... ports) {
        return new NetworkPolicyIngressRule(
                peers,
                Stream.of(ports)
                        .map(port -> new NetworkPolicyPort(null, new IntOrString(port), "TCP"))
                        .toList());
    }

    private static LabelSelector having(Map<String, String> labels) {
        return new LabelSelectorBuilder().withMatchLabels(labels).build();
    }
}
