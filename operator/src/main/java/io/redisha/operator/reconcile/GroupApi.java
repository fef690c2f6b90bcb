package io.redisha.operator.reconcile;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.SSABasedGenericKubernetesResourceMatcher;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.Units;
import io.redisha.operator.plan.Cause;
import io.redisha.operator.plan.Routing;
import io.redisha.operator.plan.Step;
import io.redisha.operator.plan.Surroundings.NodeLoss;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Fingerprint;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.SizedPods;
import io.redisha.operator.topology.PodState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One group's objects in the Kubernetes API, for the length of one reconcile. */
record GroupApi(RedisHA resource, Names names, Context<RedisHA> context) {
    private static final Logger LOG = LoggerFactory.getLogger(GroupApi.class);
    static final int HTTP_INVALID = 422;

    List<PodState> pods(Component component, Instant now) {
        return context.getSecondaryResourcesAsStream(Pod.class)
                .filter(pod -> pod.getMetadata()
                        .getLabels()
                        .entrySet()
                        .containsAll(names.selector(component).entrySet()))
                .filter(pod -> pod.getMetadata().getName().matches(names.statefulSet(component) + "-\\d+"))
                .map(pod -> PodStates.of(pod, names, component, now))
                .sorted(Comparator.comparingInt(PodState::ordinal))
                .toList();
    }

    /** Past the cache, and by a list, as the operator may not get a pod. */
    boolean isDeleted(PodState pod) {
        return client()
                .pods()
                .inNamespace(names.namespace())
                .withField("metadata.name", pod.name())
                .list()
                .getItems()
                .stream()
                .noneMatch(found -> found.getMetadata().getUid().equals(pod.uid()) && !found.isMarkedForDeletion());
    }

    <T extends HasMetadata> Optional<T> cached(Class<T> type, String name) {
        return context.getSecondaryResourcesAsStream(type)
                .filter(object -> object.getMetadata().getName().equals(name))
                .findFirst();
    }

    /**
     * Writes only if the object differs, and returns it as it now is.
     *
     * @param settled each object's last known match. Values that the API server rewrites never compare equal
     */
    <T extends HasMetadata> T apply(T desired, Map<String, String> settled) {
        String key = desired.getKind() + "/" + desired.getMetadata().getName();
        String content = Fingerprint.of(desired);
        @SuppressWarnings("unchecked") // An object is of its own class.
        Class<T> type = (Class<T>) desired.getClass();
        T actual = cached(type, desired.getMetadata().getName())
                .orElseGet(() -> client().resource(desired).get());
        if (actual != null) {
            requireOurs(actual);
            String match = content + version(actual);
            if (match.equals(settled.get(key))
                    || SSABasedGenericKubernetesResourceMatcher.getInstance().matches(actual, desired, context)) {
                settled.put(key, match);
                return actual;
            }
        }
        LOG.info(
                "{}: applying {} {}",
                names.group(),
                desired.getKind(),
                desired.getMetadata().getName());
        T applied = write(() -> context.resourceOperations().serverSideApply(desired));
        settled.put(key, content + version(applied));
        return applied;
    }

    private static String version(HasMetadata object) {
        return object.getMetadata().getResourceVersion();
    }

    /** An object that the spec no longer asks for. */
    void remove(HasMetadata object) {
        if (object.hasOwnerReferenceFor(resource)) {
            client().resource(object).delete();
        }
    }

    void relabel(Routing.Relabel change) {
        PodState pod = change.pod();
        LOG.info(
                "{}: {} now serves as {}",
                names.group(),
                pod.name(),
                Objects.requireNonNullElse(change.role(), "nothing"));
        patch(pod, "labels", Names.ROLE_LABEL, change.role());
    }

    /** A null value removes the annotation. */
    void annotate(PodState pod, String key, @Nullable String value) {
        patch(pod, "annotations", key, value);
    }

    private void patch(PodState pod, String section, String key, @Nullable String value) {
        patchMetadata(pod, Map.of(section, Collections.singletonMap(key, value)));
    }

    private void patchMetadata(PodState pod, Map<String, ?> sections) {
        var metadata = new HashMap<String, Object>(sections);
        metadata.put("uid", pod.uid());
        unlessReplaced(() -> client().resource(named(pod))
                .patch(PatchContext.of(PatchType.JSON_MERGE), json(Map.of("metadata", metadata))));
    }

    /** A pod that the API server will not resize loses its shape, which leaves it to the rollout. */
    void resize(Step.Resize resize) {
        PodState pod = resize.node();
        var resources = Map.of(
                "requests", Map.of("memory", Units.format(resize.request())),
                "limits", Map.of("memory", Units.format(resize.limit())));
        var patch = Map.of(
                "metadata", Map.of("uid", pod.uid()),
                "spec", Map.of("containers", List.of(Map.of("name", Component.DATA.label(), "resources", resources))));
        try {
            client().resource(named(pod))
                    .subresource("resize")
                    .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), json(patch));
        } catch (KubernetesClientException e) {
            if (!Set.of(HTTP_NOT_FOUND, HTTP_FORBIDDEN, HTTP_INVALID).contains(e.getCode())) {
                throw e;
            }
            note(new Cause("ResizeRefused", pod.name() + " will restart instead: " + reason(e)));
            annotate(pod, SizedPods.SHAPE, null);
        }
    }

    void record(Step.Resized resized) {
        patchMetadata(
                resized.node(),
                Map.of(
                        "annotations", SizedPods.annotations(resized.sizing()),
                        "labels", Map.of(Names.REVISION_LABEL, resized.revision())));
    }

    /** Returns the API server's reason if it refuses. */
    Optional<String> grow(Step.GrowClaim growth) {
        PersistentVolumeClaim claim =
                cached(PersistentVolumeClaim.class, growth.claim()).orElseThrow();
        // The version keeps it from lowering a request that someone has just raised.
        var patch = Map.of(
                "metadata", Map.of("resourceVersion", version(claim)),
                "spec", Map.of("resources", Map.of("requests", Map.of("storage", Units.format(growth.bytes())))));
        try {
            write(() -> client().resource(claim).patch(PatchContext.of(PatchType.JSON_MERGE), json(patch)));
            return Optional.empty();
        } catch (Blocked e) {
            return Optional.of(e.obstacle().message());
        }
    }

    void delete(PodState pod) {
        delete("pods", pod.name(), pod.uid(), null);
    }

    void replace(Step.Replace replacement) {
        PodState pod = replacement.pod();
        if (replacement.loss() instanceof NodeLoss.OfVolume(var claim, var claimUid)) {
            delete("persistentvolumeclaims", claim, claimUid, null);
        }
        delete("pods", pod.name(), pod.uid(), 0L);
    }

    private void delete(String plural, String name, String uid, @Nullable Long graceSeconds) {
        DeleteOptions options = new DeleteOptionsBuilder()
                .withGracePeriodSeconds(graceSeconds)
                .withNewPreconditions()
                .withUid(uid)
                .endPreconditions()
                .build();
        unlessReplaced(() ->
                client().raw("/api/v1/namespaces/" + names.namespace() + "/" + plural + "/" + name, "DELETE", options));
    }

    private Pod named(PodState pod) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace(names.namespace())
                .withName(pod.name())
                .endMetadata()
                .build();
    }

    private String json(Object patch) {
        return client().getKubernetesSerialization().asJson(patch);
    }

    private static String reason(KubernetesClientException e) {
        return e.getStatus() == null
                ? String.valueOf(e.getMessage())
                : e.getStatus().getMessage();
    }

    void note(Cause cause) {
        event("Normal", cause);
    }

    void warn(Cause cause) {
        event("Warning", cause);
    }

    private void event(String type, Cause cause) {
        LOG.info("{}: {}: {}", names.group(), cause.reason(), cause.message());
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        var event = new EventBuilder()
                .withNewMetadata()
                .withNamespace(names.namespace())
                .withGenerateName(names.name() + "-")
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withNamespace(names.namespace())
                .withName(names.name())
                .withUid(resource.getMetadata().getUid())
                .endInvolvedObject()
                .withNewSource()
                .withComponent(Names.MANAGER)
                .endSource()
                .withType(type)
                .withReason(cause.reason())
                .withMessage(cause.message())
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withCount(1)
                .build();
        try {
            client().resource(event).create();
        } catch (KubernetesClientException e) {
            LOG.warn("{}: cannot record an event: {}", names.group(), e.getMessage());
        }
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

    static <T> T write(Supplier<T> request) {
        try {
            return request.get();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HTTP_FORBIDDEN || e.getCode() == HTTP_INVALID) {
                throw new Blocked("ObjectRefused", reason(e));
            }
            throw e;
        }
    }

    /** Requests to a pod carry its UID, so they fail instead of reaching a successor with the same name. */
    private void unlessReplaced(Runnable request) {
        try {
            request.run();
        } catch (KubernetesClientException e) {
            if (!Set.of(HTTP_NOT_FOUND, HTTP_CONFLICT, HTTP_INVALID).contains(e.getCode())) {
                throw e;
            }
            LOG.debug("{}: the pod is gone", names.group(), e);
        }
    }

    KubernetesClient client() {
        return context.getClient();
    }
}
