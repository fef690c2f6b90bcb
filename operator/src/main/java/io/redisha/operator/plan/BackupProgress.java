package io.redisha.operator.plan;

import io.redisha.operator.api.BackupSpec;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupStatus;
import io.redisha.operator.api.RedisHABackupStatus.Phase;
import io.redisha.operator.api.Snapshot;
import io.redisha.operator.api.WhenDeleted;
import io.redisha.operator.resources.Errand.Result;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One backup's way from its creation to its deletion. The status is written before the step that it calls for, so an
 * operator that restarts carries on from the status and the Jobs alone.
 *
 * @param siblings the other backups of its group
 */
public record BackupProgress(
        RedisHABackup backup,
        @Nullable RedisHA group,
        List<RedisHABackup> siblings,
        JobState upload,
        JobState removal,
        Instant now) {
    public static final String FINALIZER = "redisha.io/remove-snapshot";

    public enum Action {
        NONE,
        START_UPLOAD,
        DELETE_UPLOAD_JOB,
        START_REMOVAL,
        ADD_FINALIZER,
        DROP_FINALIZER
    }

    public RedisHABackupStatus status() {
        RedisHABackupStatus status = backup.getStatus();
        return switch (backup.phase()) {
            case PENDING -> start();
            case RUNNING -> follow(status);
            case COMPLETED ->
                removalFailure()
                        .map(cause -> restate(status, Phase.COMPLETED, cause))
                        .orElse(status);
            case FAILED -> status;
        };
    }

    /** For a backup whose status is up to date. */
    public Action action() {
        boolean removesSnapshot = backup.getSpec().whenDeleted() == WhenDeleted.DELETE
                || backup.getMetadata().getOwnerReferences().stream()
                        .anyMatch(owner -> owner.getKind().equals("RedisHA"));
        boolean held = backup.hasFinalizer(FINALIZER);
        if (held && !removesSnapshot) {
            return Action.DROP_FINALIZER;
        }
        if (backup.isMarkedForDeletion()) {
            return held ? actionToDelete() : Action.NONE;
        }
        if (removesSnapshot && !held) {
            return Action.ADD_FINALIZER;
        }
        if (backup.phase() == Phase.RUNNING && upload.stage() == JobState.Stage.ABSENT) {
            return Action.START_UPLOAD;
        }
        // A failed Job stays for its logs.
        return backup.phase() == Phase.COMPLETED && upload.stage() != JobState.Stage.ABSENT
                ? Action.DELETE_UPLOAD_JOB
                : Action.NONE;
    }

    private Action actionToDelete() {
        return switch (backup.phase()) {
            case PENDING, FAILED -> Action.DROP_FINALIZER;
            case RUNNING -> upload.stage() == JobState.Stage.ABSENT ? Action.DROP_FINALIZER : Action.NONE;
            case COMPLETED ->
                switch (removal.stage()) {
                    case ABSENT -> Action.START_REMOVAL;
                    case SUCCEEDED -> Action.DROP_FINALIZER;
                    case ACTIVE, FAILED, TIMED_OUT -> Action.NONE;
                };
        };
    }

    /** The status of a running backup whose Job the API server will not take. */
    public static RedisHABackupStatus refused(RedisHABackup backup, String why, Instant now) {
        return new BackupProgress(backup, null, List.of(), JobState.ABSENT, JobState.ABSENT, now)
                .restate(backup.getStatus(), Phase.FAILED, new Cause("ObjectRefused", why));
    }

    static boolean hasMaster(RedisHA group) {
        return group.getStatus() != null && group.getStatus().master() != null;
    }

    private RedisHABackupStatus start() {
        BackupSpec spec = destination();
        if (group == null || spec == null) {
            return restate(null, Phase.FAILED, noDestination());
        }
        Optional<Cause> wait = siblings.stream()
                .filter(other -> other.phase() == Phase.RUNNING
                        || (other.phase() == Phase.PENDING && Backups.OLDEST_FIRST.compare(other, backup) < 0))
                .min(Backups.OLDEST_FIRST)
                .map(other -> new Cause("Queued", other.getMetadata().getName() + " has to finish first"));
        if (!hasMaster(group)) {
            wait = Optional.of(new Cause("NoMaster", backup.getSpec().group() + " has no master"));
        }
        if (wait.isPresent()) {
            boolean late = now.isAfter(Backups.created(backup).plus(spec.timeLimit()));
            return restate(null, late ? Phase.FAILED : Phase.PENDING, wait.get());
        }
        var snapshot = new Snapshot(spec.s3(), key(spec));
        return new RedisHABackupStatus(
                Phase.RUNNING, "Uploading", "Uploading to " + snapshot.url(), snapshot, null, null, timestamp(), null);
    }

    /** Sorts by time. Clusters that share a bucket and a schedule differ only in the UID. */
    private String key(BackupSpec spec) {
        String path = String.join(
                "/",
                Objects.requireNonNullElse(spec.prefix(), ""),
                backup.getMetadata().getNamespace(),
                backup.getSpec().group(),
                Backups.TIME.format(Backups.created(backup)) + "-"
                        + backup.getMetadata().getName() + "-"
                        + backup.getMetadata().getUid().substring(0, 8) + ".rdb");
        return Stream.of(path.split("/")).filter(part -> !part.isEmpty()).collect(Collectors.joining("/"));
    }

    private RedisHABackupStatus follow(RedisHABackupStatus status) {
        Optional<Result> latest = Optional.ofNullable(upload.latest());
        Optional<Result> trouble = latest.filter(result -> !result.reason().equals(Result.DONE));
        return switch (upload.stage()) {
            case ABSENT -> destination() == null ? restate(status, Phase.FAILED, noDestination()) : status;
            case ACTIVE ->
                trouble.map(result -> restate(status, Phase.RUNNING, new Cause("Retrying", result.message())))
                        .orElse(status);
            case SUCCEEDED ->
                new RedisHABackupStatus(
                        Phase.COMPLETED,
                        "Stored",
                        "Stored " + Objects.requireNonNull(status.snapshot()).url(),
                        status.snapshot(),
                        latest.map(Result::source).orElse(null),
                        latest.map(Result::bytes).orElse(null),
                        status.startedAt(),
                        timestamp());
            case FAILED ->
                restate(
                        status,
                        Phase.FAILED,
                        trouble.map(result -> new Cause(result.reason(), result.message()))
                                .orElse(new Cause("JobFailed", "The Job failed, and its pods are gone")));
            case TIMED_OUT -> {
                String last = trouble.map(Result::message).orElse(status.message());
                yield restate(
                        status, Phase.FAILED, new Cause("TimedOut", "spec.backup.timeout passed. Until then: " + last));
            }
        };
    }

    private Optional<Cause> removalFailure() {
        return Optional.ofNullable(removal.latest())
                .filter(result -> !result.reason().equals(Result.DONE))
                .map(result -> new Cause(
                        "RemovalFailed",
                        result.message() + ". This is tried again. To leave the snapshot where it is, remove the"
                                + " finalizer " + FINALIZER));
    }

    private @Nullable BackupSpec destination() {
        return group == null ? null : group.getSpec().backup();
    }

    private Cause noDestination() {
        String name = backup.getSpec().group();
        return group == null
                ? new Cause("GroupMissing", "This namespace has no RedisHA " + name)
                : new Cause("NoBucket", "RedisHA " + name + " has no spec.backup, which names the bucket");
    }

    private RedisHABackupStatus restate(@Nullable RedisHABackupStatus status, Phase phase, Cause cause) {
        Optional<RedisHABackupStatus> old = Optional.ofNullable(status);
        return new RedisHABackupStatus(
                phase,
                cause.reason(),
                cause.message(),
                old.map(RedisHABackupStatus::snapshot).orElse(null),
                old.map(RedisHABackupStatus::source).orElse(null),
                old.map(RedisHABackupStatus::sizeBytes).orElse(null),
                old.map(RedisHABackupStatus::startedAt).orElse(null),
                old.map(RedisHABackupStatus::finishedAt).orElse(phase.isFinished() ? timestamp() : null));
    }

    private String timestamp() {
        return now.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
