package io.redisha.operator.plan;

import static io.redisha.operator.plan.BackupScene.group;
import static io.redisha.operator.plan.BackupScene.hour;
import static io.redisha.operator.plan.BackupScene.manual;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupSpec;
import io.redisha.operator.api.RedisHABackupStatus;
import io.redisha.operator.api.RedisHABackupStatus.Phase;
import io.redisha.operator.api.WhenDeleted;
import io.redisha.operator.plan.BackupProgress.Action;
import io.redisha.operator.plan.JobState.Stage;
import io.redisha.operator.resources.Errand.Result;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackupProgressTest {
    private static final Result UNREACHABLE = new Result("StorageUnavailable", "connection refused");

    private RedisHA group = group("prefix: /redis//prod/");
    private RedisHABackup backup = manual("first", 1, Phase.PENDING);
    private List<RedisHABackup> siblings = List.of();
    private JobState upload = JobState.ABSENT;
    private JobState removal = JobState.ABSENT;
    private double now = 1;

    @Test
    void theSameBackupOfAnotherClusterHasAnotherKey() {
        step();
        String key = backup.getStatus().snapshot().key();

        backup = manual("first", 1, Phase.PENDING);
        backup.getMetadata().setUid("b7d24c03-0000-4000-8000-000000000000");
        step();

        assertThat(backup.getStatus().snapshot().key()).isNotEqualTo(key);
    }

    @Test
    void theKeyIsRecordedBeforeTheJobStartsAndTheResultBeforeItGoes() {
        assertThat(step()).isEqualTo(Action.START_UPLOAD);
        assertThat(backup.getStatus().snapshot().url())
                .isEqualTo("s3://vault/redis/prod/shop/cache/20300101-010000-first-5f0c1a9e.rdb");

        upload = new JobState(Stage.ACTIVE, UNREACHABLE);
        assertThat(step()).isEqualTo(Action.NONE);
        assertStatus(Phase.RUNNING, "Retrying");

        upload = new JobState(Stage.SUCCEEDED, new Result(Result.DONE, "", "cache-2", 99L));
        assertThat(step()).isEqualTo(Action.DELETE_UPLOAD_JOB);

        upload = JobState.ABSENT;
        group = null;
        assertThat(step()).isEqualTo(Action.NONE);
        assertStatus(Phase.COMPLETED, "Stored");
        assertThat(backup.getStatus())
                .extracting(RedisHABackupStatus::source, RedisHABackupStatus::sizeBytes)
                .containsExactly("cache-2", 99L);
    }

    @Test
    void aFailureSaysWhyAndIsFinal() {
        step();
        upload = new JobState(Stage.FAILED, UNREACHABLE);
        step();
        upload = JobState.ABSENT;

        assertThat(step()).isEqualTo(Action.NONE);
        assertStatus(Phase.FAILED, "StorageUnavailable");
    }

    @Test
    void aTimeoutKeepsTheLastTroubleThoughItsPodIsGone() {
        step();
        upload = new JobState(Stage.ACTIVE, UNREACHABLE);
        step();
        upload = new JobState(Stage.TIMED_OUT, null);
        step();

        assertStatus(Phase.FAILED, "TimedOut");
        assertThat(backup.getStatus().message()).endsWith("connection refused");
    }

    @Test
    void aBackupOfNoGroupOrToNoBucketFailsAtOnce() {
        group = null;
        step();
        assertStatus(Phase.FAILED, "GroupMissing");

        backup.setStatus(null);
        group = Crd.resource("{}");
        step();
        assertStatus(Phase.FAILED, "NoBucket");
    }

    @Test
    void aBackupWaitsItsTurnAndForAMasterUntilItsTimeout() {
        siblings = List.of(manual("older", 0, Phase.PENDING), manual("newer", 2, Phase.PENDING));
        assertThat(step()).isEqualTo(Action.NONE);
        assertThat(backup.getStatus().message()).startsWith("older");

        siblings = List.of(manual("newer", 2, Phase.PENDING));
        group.setStatus(null);
        step();
        assertStatus(Phase.PENDING, "NoMaster");

        now = 7.1;
        step();
        assertStatus(Phase.FAILED, "NoMaster");
    }

    @Test
    void deletionLeavesTheSnapshotByDefault() {
        backup = manual("first", 1, Phase.COMPLETED);
        assertThat(step()).isEqualTo(Action.NONE);

        backup.addFinalizer(BackupProgress.FINALIZER);
        backup.getMetadata().setDeletionTimestamp("now");
        assertThat(step()).isEqualTo(Action.DROP_FINALIZER);
    }

    @Test
    void aDeletedBackupStaysUntilItsUploadHasEndedAndItsSnapshotIsGone() {
        backup.setSpec(new RedisHABackupSpec("cache", WhenDeleted.DELETE));
        assertThat(step()).isEqualTo(Action.ADD_FINALIZER);
        backup.addFinalizer(BackupProgress.FINALIZER);
        upload = new JobState(Stage.ACTIVE, null);
        backup.getMetadata().setDeletionTimestamp("now");
        assertThat(step()).isEqualTo(Action.NONE);

        upload = new JobState(Stage.SUCCEEDED, null);
        assertThat(step()).isEqualTo(Action.START_REMOVAL);

        removal = new JobState(Stage.FAILED, UNREACHABLE);
        assertThat(step()).isEqualTo(Action.NONE);
        assertStatus(Phase.COMPLETED, "RemovalFailed");

        removal = new JobState(Stage.SUCCEEDED, new Result(Result.DONE, ""));
        assertThat(step()).isEqualTo(Action.DROP_FINALIZER);
    }

    @Test
    void aFailedBackupOfAnOwningGroupHasNothingToRemove() {
        backup = manual("first", 1, Phase.FAILED);
        backup.addOwnerReference(group);
        assertThat(step()).isEqualTo(Action.ADD_FINALIZER);

        backup.addFinalizer(BackupProgress.FINALIZER);
        backup.getMetadata().setDeletionTimestamp("now");
        assertThat(step()).isEqualTo(Action.DROP_FINALIZER);
    }

    /** Writes the status, which must then be at rest, and returns what follows from it. */
    private Action step() {
        var progress = new BackupProgress(backup, group, siblings, upload, removal, hour(now));
        backup.setStatus(progress.status());
        assertThat(progress.status()).isEqualTo(backup.getStatus());
        return progress.action();
    }

    private void assertStatus(Phase phase, String reason) {
        assertThat(backup.phase()).isEqualTo(phase);
        assertThat(backup.getStatus().reason()).isEqualTo(reason);
    }
}
