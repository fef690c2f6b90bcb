package io.redisha.operator.reconcile;

import static io.redisha.operator.reconcile.ApiErrors.HTTP_INVALID;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.redisha.operator.api.Units;
import io.redisha.operator.plan.Cause;
import io.redisha.operator.plan.Routing;
import io.redisha.operator.plan.Step;
import io.redisha.operator.plan.Surroundings.NodeLoss;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.SizedPods;
import io.redisha.operator.topology.PodState;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and changes one group's pods and their volume claims. */
record GroupPods(GroupApi api) {
    private static final Logger LOG = LoggerFactory.getLogger(GroupPods.class);

    List<PodState> states(Component component, Instant now) {
        Names names = api.names();
        return api.cached(Pod.class)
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
        return api
                .client()
                .pods()
                .inNamespace(api.names().namespace())
                .withField("metadata.name", pod.name())
                .list()
                .getItems()
                .stream()
                .noneMatch(found -> found.getMetadata().getUid().equals(pod.uid()) && !found.isMarkedForDeletion());
    }

    void relabel(Routing.Relabel change) {
        PodState pod = change.pod();
        LOG.info(
                "{}: {} now serves as {}",
                api.names().group(),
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
        unlessReplaced(() -> api.mergePatch(named(pod), Map.of("metadata", metadata)));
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
            api.client()
                    .resource(named(pod))
                    .subresource("resize")
                    .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), api.json(patch));
        } catch (KubernetesClientException e) {
            if (!Set.of(HTTP_NOT_FOUND, HTTP_FORBIDDEN, HTTP_INVALID).contains(e.getCode())) {
                throw e;
            }
            api.events().note(new Cause("ResizeRefused", pod.name() + " will restart instead: " + ApiErrors.reason(e)));
            annotate(pod, SizedPods.SHAPE, null);
        }
    }

    /** Gives a pod that has grown what a new one would have, so that it counts as up to date. */
    void markResized(Step.Resized resized) {
        patchMetadata(
                resized.node(),
                Map.of(
                        "annotations", SizedPods.annotations(resized.sizing()),
                        "labels", Map.of(Names.REVISION_LABEL, resized.revision())));
    }

    /** Returns the API server's reason if it refuses. */
    Optional<String> growClaim(Step.GrowClaim growth) {
        PersistentVolumeClaim claim =
                api.cached(PersistentVolumeClaim.class, growth.claim()).orElseThrow();
        // The version keeps it from lowering a request that someone has just raised.
        var patch = Map.of(
                "metadata", Map.of("resourceVersion", claim.getMetadata().getResourceVersion()),
                "spec", Map.of("resources", Map.of("requests", Map.of("storage", Units.format(growth.bytes())))));
        try {
            ApiErrors.blockIfRefused(() -> api.mergePatch(claim, patch));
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

    /** A raw request, since the client's own delete cannot name a UID. */
    private void delete(String plural, String name, String uid, @Nullable Long graceSeconds) {
        DeleteOptions options = new DeleteOptionsBuilder()
                .withGracePeriodSeconds(graceSeconds)
                .withNewPreconditions()
                .withUid(uid)
                .endPreconditions()
                .build();
        String path = "/api/v1/namespaces/" + api.names().namespace() + "/" + plural + "/" + name;
        unlessReplaced(() -> api.client().raw(path, "DELETE", options));
    }

    private Pod named(PodState pod) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace(api.names().namespace())
                .withName(pod.name())
                .endMetadata()
                .build();
    }

    /** Requests to a pod carry its UID, so they fail instead of reaching a successor with the same name. */
    private void unlessReplaced(Runnable request) {
        try {
            request.run();
        } catch (KubernetesClientException e) {
            if (!Set.of(HTTP_NOT_FOUND, HTTP_CONFLICT, HTTP_INVALID).contains(e.getCode())) {
                throw e;
            }
            LOG.debug("{}: the pod is gone", api.names().group(), e);
        }
    }
}
