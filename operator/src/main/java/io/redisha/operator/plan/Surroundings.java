package io.redisha.operator.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What Kubernetes says beside the pods.
 *
 * @param shape that of the data pods' newest template
 * @param claims the bound claims of the data pods that are meant to exist
 * @param losses by pod name, for the silent pods whose node has been gone for spec.replaceAfter
 * @param creationFailure why a StatefulSet has for a while failed to create a pod
 */
public record Surroundings(
        String shape, List<Claim> claims, Map<String, NodeLoss> losses, Optional<String> creationFailure) {
    public static final Surroundings UNKNOWN = new Surroundings("", List.of(), Map.of(), Optional.empty());

    /** Sizes are in bytes. */
    public record Claim(String name, long requested, long capacity) {}

    public sealed interface NodeLoss {
        /** The pod is on that node, and no kubelet is left to end it. */
        record OfPod(String node) implements NodeLoss {}

        /** The pod cannot be scheduled, because its volume is reachable only from nodes that are gone. */
        record OfVolume(String claim, String claimUid) implements NodeLoss {}
    }
}
