package io.redisha.operator.cli;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupSpec;
import io.redisha.operator.api.RedisHABackupStatus;
import io.redisha.operator.api.Snapshot;
import io.redisha.operator.api.WhenDeleted;
import java.util.Objects;
import java.util.Optional;

/** Creates a RedisHABackup, and follows it to its end. */
final class BackupRequest {
    private BackupRequest() {}

    static void run(Group group, Progress progress) {
        if (group.resource().getSpec().backup() == null) {
            throw new Refusal(group.name() + " has no spec.backup, which says where backups go");
        }
        var request = new RedisHABackup();
        request.setMetadata(new ObjectMetaBuilder()
                .withNamespace(group.namespace())
                .withGenerateName(group.name() + "-")
                .build());
        request.setSpec(new RedisHABackupSpec(group.name(), WhenDeleted.RETAIN));
        RedisHABackup created = group.client().resource(request).create();
        String name = "redishabackup/" + created.getMetadata().getName();
        progress.say("Created " + name);

        Resource<RedisHABackup> backup = group.client().resource(created);
        RedisHABackupStatus status = progress.await(
                        () -> Optional.ofNullable(backup.require().getStatus()),
                        seen -> seen.filter(known -> known.phase().isFinished()).isPresent(),
                        seen -> seen.map(RedisHABackupStatus::message).orElse("Waiting for the operator"))
                .orElseThrow();
        if (status.phase() == RedisHABackupStatus.Phase.FAILED) {
            throw new Refusal(name + " failed: " + status.message());
        }
        Snapshot snapshot = Objects.requireNonNull(status.snapshot());
        IO.println("%s has %d bytes in %s".formatted(name, status.sizeBytes(), snapshot.url()));
    }
}
