package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupStatus;
import io.redisha.operator.api.RedisHAStatus;

/**
 * Statuses for server-side apply. Each names the version that it was worked out from, so it can neither undo a later
 * status nor land on a new resource of the same name. A UID would not do: the API server ignores it in a custom
 * resource's status.
 */
final class StatusPatches {
    private StatusPatches() {}

    static RedisHA of(RedisHA resource, RedisHAStatus status) {
        return fill(new RedisHA(), resource, status);
    }

    static RedisHABackup of(RedisHABackup backup, RedisHABackupStatus status) {
        return fill(new RedisHABackup(), backup, status);
    }

    private static <S, R extends CustomResource<?, S>> R fill(R patch, R resource, S status) {
        patch.setMetadata(new ObjectMetaBuilder()
                .withNamespace(resource.getMetadata().getNamespace())
                .withName(resource.getMetadata().getName())
                .withResourceVersion(resource.getMetadata().getResourceVersion())
                .build());
        patch.setStatus(status);
        return patch;
    }
}
