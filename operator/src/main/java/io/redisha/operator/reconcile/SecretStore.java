package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One group's Secrets. The operator may neither list nor watch Secrets, so it asks for each by name, and remembers the
 * answers for long enough that the reconciles of a failover wait for none.
 */
final class SecretStore {
    private static final Duration LIFE = Duration.ofSeconds(4);

    private final Map<String, Optional<Secret>> known = new HashMap<>();
    private Instant since = Instant.EPOCH;
    private long generation;

    /** An edit of the spec often comes together with one of a Secret. */
    void expire(GroupApi api, Instant now) {
        long current = api.resource().getMetadata().getGeneration();
        if (current != generation || now.isAfter(since.plus(LIFE))) {
            known.clear();
            since = now;
            generation = current;
        }
    }

    Optional<Secret> get(GroupApi api, String name) {
        return known.computeIfAbsent(
                name,
                _ -> Optional.ofNullable(api.client()
                        .secrets()
                        .inNamespace(api.names().namespace())
                        .withName(name)
                        .get()));
    }

    /** @throws Blocked if it belongs to something else */
    Optional<Secret> own(GroupApi api, String name) {
        Optional<Secret> secret = get(api, name);
        secret.ifPresent(api::requireOurs);
        return secret;
    }

    /** Writes only if it differs, and fails if it has changed since it was read. */
    void write(GroupApi api, Secret desired) {
        String name = desired.getMetadata().getName();
        Secret actual = own(api, name).orElse(null);
        if (actual != null
                && actual.getData().equals(desired.getData())
                && actual.hasOwnerReferenceFor(api.resource())) {
            return;
        }
        known.remove(name);
        Secret written = ApiErrors.blockIfRefused(() -> actual == null
                ? api.client().resource(desired).create()
                : api.client()
                        .resource(new SecretBuilder(actual)
                                .withData(desired.getData())
                                .editMetadata()
                                .withOwnerReferences(desired.getMetadata().getOwnerReferences())
                                .endMetadata()
                                .build())
                        .update());
        known.put(name, Optional.of(written));
    }
}
