package io.redisha.operator.plan;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.redisha.operator.api.BackupSpec;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupSpec;
import io.redisha.operator.api.RedisHABackupStatus.Phase;
import io.redisha.operator.api.WhenDeleted;
import io.redisha.operator.plan.Conditions.Finding;
import io.redisha.operator.resources.Names;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A group's backups as a whole: which is due, which have expired, and which go with the group.
 *
 * @param all those that name the group, in any order
 */
public record Backups(RedisHA group, List<RedisHABackup> all, Instant now) {
    static final String CONDITION = "BackedUp";
    /** Retention leaves a backup without it alone. */
    static final String SCHEDULED_LABEL = "redisha.io/scheduled";

    static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").withZone(ZoneOffset.UTC);
    static final Comparator<RedisHABackup> OLDEST_FIRST = Comparator.<RedisHABackup, Instant>comparing(Backups::created)
            .thenComparing(backup -> backup.getMetadata().getName());

    private static final int FAILURES_KEPT = 3;

    /** Of the times that were missed only the latest is made up. Its name is that time, so none is made twice. */
    public Optional<RedisHABackup> due() {
        if (!BackupProgress.hasMaster(group)
                || present().anyMatch(backup -> !backup.phase().isFinished())) {
            return Optional.empty();
        }
        try {
            return latestTime()
                    .filter(time -> time.isAfter(created(group)))
                    .filter(time -> all.stream().noneMatch(backup -> covers(backup, time)))
                    .map(this::scheduledAt);
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** After a possible loss the older backups may be the good ones, so none expires until the loss is accepted. */
    public List<RedisHABackup> expired() {
        boolean lossPending = group.condition(Losses.CONDITION)
                .filter(condition -> condition.status().equals("True"))
                .isPresent();
        return spec().stream()
                .filter(_ -> !group.getSpec().paused())
                .flatMap(spec -> Stream.concat(
                        beyond(lossPending ? Long.MAX_VALUE : spec.keep(), Phase.COMPLETED),
                        beyond(FAILURES_KEPT, Phase.FAILED)))
                .toList();
    }

    /** Whether Kubernetes is to delete them with the group. */
    public boolean areOwned() {
        return spec().filter(spec -> spec.whenDeleted() == WhenDeleted.DELETE).isPresent();
    }

    public List<RedisHABackup> wronglyOwned() {
        return present()
                .filter(backup -> backup.hasOwnerReferenceFor(group) != areOwned())
                .toList();
    }

    /** Empty for a group that has no bucket. */
    Optional<Finding> finding() {
        try {
            latestTime();
        } catch (IllegalArgumentException e) {
            return Optional.of(
                    new Finding(false, "InvalidSchedule", "spec.backup's schedule cannot be read: " + e.getMessage()));
        }
        return spec().map(_ -> present()
                .filter(backup -> backup.phase().isFinished())
                .max(OLDEST_FIRST)
                .map(Backups::finding)
                .orElse(new Finding(null, "NoBackupYet", "No backup has finished")));
    }

    private static Finding finding(RedisHABackup latest) {
        String name = latest.getMetadata().getName();
        return latest.phase() == Phase.COMPLETED
                ? new Finding(
                        true,
                        "BackupCompleted",
                        name + " completed at " + latest.getStatus().finishedAt())
                : new Finding(
                        false,
                        "BackupFailed",
                        name + " failed: " + latest.getStatus().message());
    }

    private Optional<Instant> latestTime() {
        return spec().flatMap(spec ->
                Optional.ofNullable(spec.schedule()).map(schedule -> Timetable.latest(schedule, spec.timeZone(), now)));
    }

    private boolean covers(RedisHABackup backup, Instant time) {
        return backup.getMetadata().getName().equals(name(time))
                || (isScheduled(backup) && !created(backup).isBefore(time));
    }

    private RedisHABackup scheduledAt(Instant time) {
        var backup = new RedisHABackup();
        backup.setMetadata(new ObjectMetaBuilder()
                .withNamespace(group.getMetadata().getNamespace())
                .withName(name(time))
                .addToLabels(SCHEDULED_LABEL, "true")
                .addToLabels(Names.MANAGED_BY_LABEL, Names.MANAGER)
                .build());
        backup.setSpec(new RedisHABackupSpec(group.getMetadata().getName(), WhenDeleted.RETAIN));
        return backup;
    }

    private String name(Instant time) {
        return group.getMetadata().getName() + "-" + TIME.format(time);
    }

    /** An earlier group of this name had other data if this one started empty, so its backups are left alone. */
    private Stream<RedisHABackup> beyond(long newest, Phase phase) {
        return present()
                .filter(backup -> !created(backup).isBefore(created(group)))
                .filter(backup -> isScheduled(backup) && backup.phase() == phase)
                .sorted(OLDEST_FIRST.reversed())
                .skip(newest);
    }

    private Stream<RedisHABackup> present() {
        return all.stream().filter(backup -> !backup.isMarkedForDeletion());
    }

    private Optional<BackupSpec> spec() {
        return Optional.ofNullable(group.getSpec().backup());
    }

    private static boolean isScheduled(RedisHABackup backup) {
        return "true".equals(backup.getMetadata().getLabels().get(SCHEDULED_LABEL));
    }

    static Instant created(HasMetadata resource) {
        return Instant.parse(resource.getMetadata().getCreationTimestamp());
    }
}
