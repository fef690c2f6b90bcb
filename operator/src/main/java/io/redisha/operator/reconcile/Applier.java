package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.SSABasedGenericKubernetesResourceMatcher;
import io.redisha.operator.resources.Blueprint;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Fingerprint;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one group's objects in line with its blueprint. */
final class Applier {
    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);

    /** Each object's content and version at its last match. What the API server rewrites never compares equal. */
    private final Map<String, String> settled = new HashMap<>();

    /**
     * Returns the newest pod revision of each StatefulSet whose controller has caught up with it.
     *
     * @throws Blocked if an object is refused, or belongs to something else
     */
    Map<Component, String> applyAll(GroupApi api, Blueprint blueprint) {
        blueprint
                .networkPolicy(api.client().getNamespace())
                .ifPresentOrElse(policy -> apply(api, policy), () -> removeNetworkPolicy(api));
        blueprint.supportingObjects().forEach(object -> apply(api, object));
        var revisions = new HashMap<Component, String>();
        for (Component component : Component.values()) {
            StatefulSet desired = blueprint.statefulSet(component);
            StatefulSet set = apply(
                    api,
                    api.cached(StatefulSet.class, api.names().statefulSet(component))
                            .map(actual -> Blueprint.keepingClaimSize(desired, actual))
                            .orElse(desired));
            if (set.getStatus() != null
                    && set.getMetadata().getGeneration().equals(set.getStatus().getObservedGeneration())) {
                revisions.put(component, set.getStatus().getUpdateRevision());
            }
        }
        return revisions;
    }

    private static void removeNetworkPolicy(GroupApi api) {
        api.cached(NetworkPolicy.class, api.names().name())
                .filter(policy -> policy.hasOwnerReferenceFor(api.resource()))
                .ifPresent(policy -> api.client().resource(policy).delete());
    }

    /** Writes only if the object differs, and returns it as it now is. */
    private <T extends HasMetadata> T apply(GroupApi api, T desired) {
        String name = desired.getMetadata().getName();
        String key = desired.getKind() + "/" + name;
        String content = Fingerprint.of(desired);
        @SuppressWarnings("unchecked") // An object is of its own class.
        Class<T> type = (Class<T>) desired.getClass();
        T actual = api.cached(type, name)
                .orElseGet(() -> api.client().resource(desired).get());
        if (actual != null) {
            api.requireOurs(actual);
            String match = content + actual.getMetadata().getResourceVersion();
            if (match.equals(settled.get(key))
                    || SSABasedGenericKubernetesResourceMatcher.getInstance().matches(actual, desired, api.context())) {
                settled.put(key, match);
                return actual;
            }
        }
        LOG.info("{}: applying {} {}", api.names().group(), desired.getKind(), name);
        T applied = ApiErrors.blockIfRefused(
                () -> api.context().resourceOperations().serverSideApply(desired));
        settled.put(key, content + applied.getMetadata().getResourceVersion());
        return applied;
    }
}
