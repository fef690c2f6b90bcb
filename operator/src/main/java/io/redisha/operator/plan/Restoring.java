package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupStatus.Phase;
import io.redisha.operator.api.RestoreSpec;
import io.redisha.operator.api.Snapshot;
import io.redisha.operator.plan.Conditions.Finding;
import io.redisha.operator.resources.Errand;
import io.redisha.operator.resources.Errand.Result;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A new group's start from a snapshot. Each pod downloads it to an empty volume, until the group has its first master.
 *
 * @param spec null if it was removed after the errand was recorded
 * @param recorded the errand that the pods have been given
 * @param named the backup that the spec names, if it exists and is needed
 * @param results what each data pod's download has said, by pod name
 */
public record Restoring(
        RedisHA group,
        @Nullable RestoreSpec spec,
        Errand.@Nullable Restore recorded,
        @Nullable RedisHABackup named,
        SortedMap<String, Result> results,
        Topology topology) {
    static final String CONDITION = "Restored";

    private static final Set<String> SUCCESSES = Set.of(Result.DONE, Result.VOLUME_HELD_DATA, Result.NOT_NEEDED);

    /** A restore that has begun outlasts its field, since pods that lost the download would start an empty group. */
    public static boolean applies(@Nullable RestoreSpec spec, Errand.@Nullable Restore recorded) {
        return spec != null || (recorded != null && recorded.ended() == null);
    }

    /** Whether that group's restore has yet to end, and names this backup or its snapshot. */
    public static boolean needs(RedisHA group, RedisHABackup backup) {
        RestoreSpec spec = group.getSpec().restore();
        boolean ended = group.condition(CONDITION)
                .filter(condition -> !condition.status().equals("Unknown"))
                .isPresent();
        if (spec == null || ended || backup.phase() != Phase.COMPLETED) {
            return false;
        }
        Snapshot wanted = spec.snapshot();
        Snapshot stored = backup.getStatus().snapshot();
        return wanted == null
                ? backup.getMetadata().getName().equals(spec.backup())
                        && backup.getMetadata()
                                .getNamespace()
                                .equals(group.getMetadata().getNamespace())
                : stored != null && stored.url().equals(wanted.url());
    }

    /** Empty while there is no snapshot to start from. Once recorded, it needs its RedisHABackup no longer. */
    public Optional<Errand.Restore> errand() {
        return snapshot()
                .map(snapshot -> new Errand.Restore(
                        snapshot, group.getMetadata().getUid(), group.getSpec().maxMemoryBytes(), ending(snapshot)));
    }

    public Optional<Cause> obstacle() {
        if (spec != null && snapshot().isEmpty()) {
            String state = named == null ? "does not exist" : "has not completed";
            return Optional.of(new Cause(
                    "BackupUnavailable",
                    "RedisHABackup %s %s. If the volumes hold the data, remove spec.restore"
                            .formatted(spec.backup(), state)));
        }
        return results.entrySet().stream()
                .filter(pod ->
                        isUnderWay() && !SUCCESSES.contains(pod.getValue().reason()))
                .findFirst()
                .map(pod -> new Cause(
                        "RestoreFailed",
                        pod.getKey() + " cannot restore: " + pod.getValue().message()));
    }

    /** No election can end while a pod downloads, and that needs nobody's help. */
    public boolean awaitsDownloads() {
        return isUnderWay() && topology.nodes().stream().anyMatch(node -> !results.containsKey(node.name()));
    }

    Finding finding() {
        Result ended = errand().map(Errand.Restore::ended).orElse(null);
        if (ended == null) {
            return new Finding(null, obstacle().orElse(new Cause("Restoring", "The pods are loading the snapshot")));
        }
        boolean done = ended.reason().equals(Result.DONE);
        return new Finding(done, done ? "SnapshotLoaded" : ended.reason(), ended.message());
    }

    private boolean isUnderWay() {
        return errand().filter(errand -> errand.ended() == null).isPresent();
    }

    private Optional<Snapshot> snapshot() {
        return Optional.ofNullable(recorded)
                .map(Errand.Restore::snapshot)
                .or(() -> Optional.ofNullable(spec).map(RestoreSpec::snapshot))
                .or(() -> Optional.ofNullable(named)
                        .filter(backup -> backup.phase() == Phase.COMPLETED)
                        .map(backup -> backup.getStatus().snapshot()));
    }

    /** A pod that has run outranks a snapshot in any election, so one such pod decides what the group holds. */
    private @Nullable Result ending(Snapshot snapshot) {
        if (recorded != null && recorded.ended() != null) {
            return recorded.ended();
        }
        if (!topology.commits()) {
            return null;
        }
        List<String> kept = results.entrySet().stream()
                .filter(pod -> pod.getValue().reason().equals(Result.VOLUME_HELD_DATA))
                .map(Map.Entry::getKey)
                .toList();
        if (!kept.isEmpty()) {
            return new Result(
                    Result.VOLUME_HELD_DATA,
                    "The group goes on with the data that %s held, which a restore never replaces. To restore, use"
                                    .formatted(String.join(", ", kept))
                            + " another name, or delete this RedisHA and its volume claims first");
        }
        boolean allLoaded = topology.nodes().stream()
                .filter(Member::answers)
                .map(node -> results.get(node.name()))
                .allMatch(result -> result != null && result.reason().equals(Result.DONE));
        return allLoaded ? new Result(Result.DONE, "The group started from " + snapshot.url()) : null;
    }
}
