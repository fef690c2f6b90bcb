package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RestoreSpec;
import io.redisha.operator.api.WhenDeleted;
import io.redisha.operator.plan.BackupProgress;
import io.redisha.operator.plan.Backups;
import io.redisha.operator.plan.Recovery;
import io.redisha.operator.plan.Restoring;
import io.redisha.operator.resources.Errand;
import io.redisha.operator.resources.RestoreObjects;
import io.redisha.operator.topology.Topology;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One group's schedule, retention and restore in the Kubernetes API, for the length of one reconcile. */
record GroupBackups(GroupApi api) {
    private static final Logger LOG = LoggerFactory.getLogger(GroupBackups.class);
    /** A lower {@code keep} can expire a thousand, and the same reconcile has Services to move in a failover. */
    private static final int CHANGES_AT_ONCE = 4;

    static EventSource<RedisHABackup, RedisHA> informer(EventSourceContext<RedisHA> context) {
        var configuration = InformerEventSourceConfiguration.from(RedisHABackup.class, RedisHA.class)
                .withSecondaryToPrimaryMapper(backup -> Set.of(new ResourceID(
                        backup.getSpec().group(), backup.getMetadata().getNamespace())))
                .build();
        return new InformerEventSource<>(configuration, context);
    }

    Recovery observe(Topology topology, Instant now) {
        return new Recovery(
                new Backups(api.resource(), List.copyOf(api.context().getSecondaryResources(RedisHABackup.class)), now),
                restoring(topology));
    }

    /** A request that fails is made again by the next reconcile, and must not end this one. */
    void tend(Backups backups) {
        try {
            backups.due().ifPresent(backup -> api.client().resource(backup).create());
            backups.expired().stream()
                    .filter(backup -> !isBeingRestored(backup))
                    .limit(CHANGES_AT_ONCE)
                    .forEach(this::expire);
            backups.wronglyOwned().stream().limit(CHANGES_AT_ONCE).forEach(backup -> own(backup, backups.areOwned()));
        } catch (KubernetesClientException e) {
            LOG.warn("{}: cannot tend the backups: {}", api.names().group(), e.getMessage());
        }
    }

    private Optional<Restoring> restoring(Topology topology) {
        RedisHA resource = api.resource();
        RestoreSpec spec = resource.getSpec().restore();
        Errand.Restore recorded = api.cached(ConfigMap.class, RestoreObjects.configMapName(api.names()))
                .flatMap(map ->
                        RestoreObjects.recordedIn(map, resource.getMetadata().getUid()))
                .orElse(null);
        if (!Restoring.applies(spec, recorded)) {
            return Optional.empty();
        }
        RedisHABackup named = recorded != null || spec == null || spec.backup() == null
                ? null
                : api.client()
                        .resources(RedisHABackup.class)
                        .inNamespace(api.names().namespace())
                        .withName(spec.backup())
                        .get();
        var results = new TreeMap<String, Errand.Result>();
        api.cached(Pod.class)
                .filter(pod -> !pod.isMarkedForDeletion())
                .forEach(pod -> ErrandStates.result(pod, RestoreObjects.RESTORE)
                        .ifPresent(result -> results.put(pod.getMetadata().getName(), result)));
        return Optional.of(new Restoring(resource, spec, recorded, named, results, topology));
    }

    private boolean isBeingRestored(RedisHABackup backup) {
        return api.context().getPrimaryCache().list().anyMatch(group -> Restoring.needs(group, backup));
    }

    private void expire(RedisHABackup backup) {
        LOG.info("{}: {} has expired", api.names().group(), backup.getMetadata().getName());
        var finalizers = new LinkedHashSet<>(backup.getFinalizers());
        finalizers.add(BackupProgress.FINALIZER);
        patch(backup, "finalizers", finalizers, Map.of("whenDeleted", WhenDeleted.DELETE));
        api.client().resource(backup).delete();
    }

    private void own(RedisHABackup backup, boolean owned) {
        RedisHA resource = api.resource();
        List<OwnerReference> owners = new ArrayList<>(backup.getMetadata().getOwnerReferences());
        owners.removeIf(owner -> owner.getKind().equals(resource.getKind()));
        if (owned) {
            owners.add(new OwnerReferenceBuilder()
                    .withApiVersion(resource.getApiVersion())
                    .withKind(resource.getKind())
                    .withName(api.names().name())
                    .withUid(resource.getMetadata().getUid())
                    .build());
        }
        patch(backup, "ownerReferences", owners, Map.of());
    }

    /** Fails if the backup has changed since it was read, as it has if somebody has just taken it out of retention. */
    private void patch(RedisHABackup backup, String field, Object value, Map<String, Object> spec) {
        var metadata = Map.of("resourceVersion", backup.getMetadata().getResourceVersion(), field, value);
        api.mergePatch(backup, Map.of("metadata", metadata, "spec", spec));
    }
}
