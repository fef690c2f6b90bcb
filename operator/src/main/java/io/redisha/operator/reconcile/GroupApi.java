package io.redisha.operator.reconcile;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.SSABasedGenericKubernetesResourceMatcher;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.plan.Cause;
import io.redisha.operator.plan.Routing;
import io.redisha.operator.resources.Blueprint;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.PodState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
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
    private static final int HTTP_INVALID = 422;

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

    <T extends HasMetadata> Optional<T> cached(Class<T> type, String name) {
        return context.getSecondaryResourcesAsStream(type)
                .filter(object -> object.getMetadata().getName().equals(name))
                .findFirst();
    }

    /** Writes only if the object differs, and returns it as it now is. */
    <T extends HasMetadata> T apply(T desired) {
        @SuppressWarnings("unchecked") // An object is of its own class.
        Class<T> type = (Class<T>) desired.getClass();
        T actual = cached(type, desired.getMetadata().getName())
                .orElseGet(() -> client().resource(desired).get());
        if (actual != null) {
            requireOurs(actual);
            if (SSABasedGenericKubernetesResourceMatcher.getInstance().matches(actual, desired, context)) {
                return actual;
            }
        }
        LOG.info(
                "{}: applying {} {}",
                names.group(),
                desired.getKind(),
                desired.getMetadata().getName());
        return write(() -> context.resourceOperations().serverSideApply(desired));
    }

    Optional<String> password() {
        Secret secret = client().secrets()
                .inNamespace(names.namespace())
                .withName(names.secret())
                .get();
        if (secret == null) {
            return Optional.empty();
        }
        requireOurs(secret);
        String encoded = secret.getData().get(Blueprint.PASSWORD_KEY);
        if (encoded == null) {
            throw new Blocked("SecretMissing", "Secret " + names.secret() + " has no key " + Blueprint.PASSWORD_KEY);
        }
        return Optional.of(new String(Base64.getDecoder().decode(encoded), UTF_8));
    }

    void create(Secret secret) {
        write(() -> client().resource(secret).create());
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
        var patch = Map.of("metadata", Map.of("uid", pod.uid(), section, Collections.singletonMap(key, value)));
        Pod target = new PodBuilder()
                .withNewMetadata()
                .withNamespace(names.namespace())
                .withName(pod.name())
                .endMetadata()
                .build();
        unlessReplaced(() -> client().resource(target)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        client().getKubernetesSerialization().asJson(patch)));
    }

    void delete(PodState pod) {
        DeleteOptions options = new DeleteOptionsBuilder()
                .withNewPreconditions()
                .withUid(pod.uid())
                .endPreconditions()
                .build();
        unlessReplaced(() ->
                client().raw("/api/v1/namespaces/" + names.namespace() + "/pods/" + pod.name(), "DELETE", options));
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
    private void requireOurs(HasMetadata object) {
        ObjectMeta metadata = object.getMetadata();
        boolean orphan = metadata.getOwnerReferences().isEmpty()
                && metadata.getLabels().entrySet().containsAll(names.labels().entrySet());
        if (!orphan && !object.hasOwnerReferenceFor(resource)) {
            throw new Blocked(
                    "NameTaken",
                    object.getKind() + " " + metadata.getName() + " exists and does not belong to this RedisHA");
        }
    }

    private static <T> T write(Supplier<T> request) {
        try {
            return request.get();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HTTP_FORBIDDEN || e.getCode() == HTTP_INVALID) {
                throw new Blocked("ObjectRefused", e.getStatus().getMessage());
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

    private KubernetesClient client() {
        return context.getClient();
    }
}
