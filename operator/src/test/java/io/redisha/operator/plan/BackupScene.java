package io.redisha.operator.plan;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupSpec;
import io.redisha.operator.api.RedisHABackupStatus;
import io.redisha.operator.api.RedisHABackupStatus.Phase;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.S3Spec;
import io.redisha.operator.api.Snapshot;
import io.redisha.operator.api.WhenDeleted;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Groups and backups for tests. Times are hours since the group's creation. */
final class BackupScene {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    static final Snapshot SNAPSHOT = new Snapshot(new S3Spec(null, "us-east-1", "vault", "keys"), "a.rdb");

    private BackupScene() {}

    static Instant hour(double hours) {
        return START.plus((long) (hours * 60), ChronoUnit.MINUTES);
    }

    /** It has a master, and these further fields in spec.backup. */
    static RedisHA group(String backupFields) {
        RedisHA group = Crd.resource("backup: {s3: {bucket: vault, credentialsSecret: keys}, " + backupFields + "}");
        group.getMetadata().setCreationTimestamp(START.toString());
        group.setStatus(status("{master: cache-0, conditions: []}"));
        return group;
    }

    static RedisHAStatus status(String yaml) {
        return new KubernetesSerialization().unmarshal("---\n" + yaml, RedisHAStatus.class);
    }

    static RedisHABackup manual(String name, double hour, Phase phase) {
        var backup = new RedisHABackup();
        backup.setMetadata(new ObjectMetaBuilder()
                .withNamespace("shop")
                .withName(name)
                .withUid("5f0c1a9e-0000-4000-8000-000000000000")
                .withCreationTimestamp(hour(hour).toString())
                .build());
        backup.setSpec(new RedisHABackupSpec("cache", WhenDeleted.RETAIN));
        if (phase != Phase.PENDING) {
            backup.setStatus(new RedisHABackupStatus(
                    phase, "Why", "because", SNAPSHOT, null, null, "then", phase.isFinished() ? "later" : null));
        }
        return backup;
    }

    static RedisHABackup scheduled(String name, double hour, Phase phase) {
        RedisHABackup backup = manual(name, hour, phase);
        backup.getMetadata().getLabels().put(Backups.SCHEDULED_LABEL, "true");
        return backup;
    }
}
