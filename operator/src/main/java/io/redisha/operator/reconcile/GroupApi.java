package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.resources.Names;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One group's way into the Kubernetes API and the operator's caches, for the length of one reconcile. */
record GroupApi(RedisHA resource, Names names, Context<RedisHA> context) {
    KubernetesClient client() {
        return context.getClient();
    }

    GroupPods pods() {
        return new GroupPods(this);
    }

    GroupEvents events() {
        return new GroupEvents(resource, names, client());
    }

    <T extends HasMetadata> Stream<T> cached(Class<T> type) {
        return context.getSecondaryResourcesAsStream(type);
    }

    <T extends HasMetadata> Optional<T> cached(Class<T> type, String name) {
        return cached(type)
                .filter(object -> object.getMetadata().getName().equals(name))
                .findFirst();
    }

    <T extends HasMetadata> T mergePatch(T object, Map<String, ?> patch) {
        return client().resource(object).patch(PatchContext.of(PatchType.JSON_MERGE), json(patch));
    }

    String json(Object patch) {
        return client().getKubernetesSerialization().asJson(patch);
    }

    /** An object with our labels and no owner was orphaned or restored from a backup, and is adopted. */
    void requireOurs(HasMetadata object) {
        ObjectMeta metadata = object.getMetadata();
        boolean orphan = metadata.getOwnerReferences().isEmpty()
                && metadata.getLabels().entrySet().containsAll(names.labels().entrySet());
        if (!orphan && !object.hasOwnerReferenceFor(resource)) {
            throw new Blocked(
                    "NameTaken",
                    object.getKind() + " " + metadata.getName() + " exists and does not belong to this RedisHA");
        }
    }
}
