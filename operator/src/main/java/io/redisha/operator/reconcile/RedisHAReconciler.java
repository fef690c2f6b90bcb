package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.Platform;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** It hears of deletions instead of using a finalizer, so a RedisHA can be deleted while no operator runs. */
@ControllerConfiguration(name = Names.MANAGER, triggerReconcilerOnAllEvents = true)
@GradualRetry(initialInterval = 200, maxInterval = 5000, maxAttempts = -1)
public final class RedisHAReconciler implements Reconciler<RedisHA> {
    /** Changes bring a reconcile at once. This is for what moves silently, such as offsets. */
    private static final Duration PERIOD = Duration.ofSeconds(5);

    /** So that the first list of a large cluster is never in memory twice. */
    private static final long LIST_PAGE = 200;

    private final Platform platform;
    private final OperatorMetrics metrics;
    private final SimpleInboundEventSource<RedisHA> topologyChanges = new SimpleInboundEventSource<>("topology");
    private final Map<ResourceID, GroupLink> links = new ConcurrentHashMap<>();

    public RedisHAReconciler(Platform platform, OperatorMetrics metrics) {
        this.metrics = metrics;
        this.platform = platform;
    }

    @Override
    public UpdateControl<RedisHA> reconcile(RedisHA resource, Context<RedisHA> context) {
        return metrics.timed(() -> reconcileGroup(resource, context));
    }

    private UpdateControl<RedisHA> reconcileGroup(RedisHA resource, Context<RedisHA> context) {
        ResourceID id = ResourceID.fromResource(resource);
        boolean deleted = context.isPrimaryResourceDeleted() || resource.isMarkedForDeletion();
        GroupLink known = links.get(id);
        if (known != null && (deleted || !known.isFor(resource))) {
            known.close();
            links.remove(id);
        }
        if (deleted) {
            metrics.forget(id);
            return UpdateControl.noUpdate();
        }

        var pass = new Pass(resource, platform, context);
        Optional<RedisHAStatus> status;
        try {
            // Not computeIfAbsent, which would hold up other groups during the request for the Secret.
            GroupLink link = links.get(id);
            if (link == null) {
                link = pass.connect(metrics.of(id), () -> topologyChanges.propagateEvent(id));
                links.put(id, link);
            }
            status = pass.run(link);
        } catch (Blocked e) {
            status = pass.report(e.obstacle());
        }
        status.or(() -> Optional.ofNullable(resource.getStatus())).ifPresent(metrics.of(id)::onStatus);
        return status.map(changed -> UpdateControl.patchStatus(StatusPatches.of(resource, changed)))
                .orElseGet(UpdateControl::noUpdate)
                .rescheduleAfter(PERIOD);
    }

    @Override
    public List<EventSource<?, RedisHA>> prepareEventSources(EventSourceContext<RedisHA> context) {
        return List.of(
                topologyChanges,
                GroupBackups.informer(context),
                informer(Pod.class, context),
                informer(StatefulSet.class, context),
                informer(PersistentVolumeClaim.class, context),
                informer(Service.class, context),
                informer(ConfigMap.class, context),
                informer(NetworkPolicy.class, context),
                informer(PodDisruptionBudget.class, context));
    }

    private static <T extends HasMetadata> EventSource<T, RedisHA> informer(
            Class<T> type, EventSourceContext<RedisHA> context) {
        var configuration = InformerEventSourceConfiguration.from(type, RedisHA.class)
                .withLabelSelector(Names.MANAGED_BY_LABEL + "=" + Names.MANAGER + "," + Names.INSTANCE_LABEL)
                .withInformerListLimit(LIST_PAGE)
                .withSecondaryToPrimaryMapper(object -> Set.of(new ResourceID(
                        object.getMetadata().getLabels().get(Names.INSTANCE_LABEL),
                        object.getMetadata().getNamespace())))
                .build();
        return new InformerEventSource<>(configuration, context);
    }
}
