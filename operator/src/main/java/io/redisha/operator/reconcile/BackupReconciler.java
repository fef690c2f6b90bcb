package io.redisha.operator.reconcile;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupStatus;
import io.redisha.operator.plan.BackupProgress;
import io.redisha.operator.plan.JobState;
import io.redisha.operator.resources.BackupJobs;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs backups as Jobs, which outlive the operator and keep snapshots and the buckets' credentials out of it. */
@ControllerConfiguration(
        name = "redisha-backups",
        triggerReconcilerOnAllEvents = true,
        generationAwareEventProcessing = false)
@GradualRetry(initialInterval = 200, maxInterval = 30_000, maxAttempts = -1)
public final class BackupReconciler implements Reconciler<RedisHABackup> {
    private static final Logger LOG = LoggerFactory.getLogger(BackupReconciler.class);
    /** For what no event announces: a master, the end of another backup, or a pod's trouble. */
    private static final Duration PERIOD = Duration.ofSeconds(3);

    private final Platform platform;

    public BackupReconciler(Platform platform) {
        this.platform = platform;
    }

    @Override
    public UpdateControl<RedisHABackup> reconcile(RedisHABackup backup, Context<RedisHABackup> context) {
        if (context.isPrimaryResourceDeleted()) {
            return UpdateControl.noUpdate();
        }
        BackupProgress progress = observe(backup, context);
        RedisHABackupStatus status = progress.status();
        if (!status.equals(backup.getStatus())) {
            LOG.info(
                    "{}/{}: {}: {}",
                    namespace(backup),
                    backup.getMetadata().getName(),
                    status.reason(),
                    status.message());
            return UpdateControl.patchStatus(StatusPatches.of(backup, status)).rescheduleAfter(Duration.ZERO);
        }
        BackupProgress.Action action = progress.action();
        perform(action, progress, context);
        UpdateControl<RedisHABackup> control = UpdateControl.noUpdate();
        return status.phase().isFinished() && action == BackupProgress.Action.NONE && !backup.isMarkedForDeletion()
                ? control
                : control.rescheduleAfter(PERIOD);
    }

    @Override
    public List<EventSource<?, RedisHABackup>> prepareEventSources(EventSourceContext<RedisHABackup> context) {
        var jobs = InformerEventSourceConfiguration.from(Job.class, RedisHABackup.class)
                .withLabelSelector(Names.MANAGED_BY_LABEL + "=" + Names.MANAGER)
                .build();
        return List.of(new InformerEventSource<>(jobs, context));
    }

    /** A backup that has finished costs no request, as there can be a thousand for each group. */
    private static BackupProgress observe(RedisHABackup backup, Context<RedisHABackup> context) {
        String name = backup.getSpec().group();
        boolean finished = backup.phase().isFinished();
        RedisHA group = finished
                ? null
                : context.getClient()
                        .resources(RedisHA.class)
                        .inNamespace(namespace(backup))
                        .withName(name)
                        .get();
        List<RedisHABackup> siblings = context.getPrimaryCache()
                .list(
                        namespace(backup),
                        other -> !finished && other.getSpec().group().equals(name))
                .filter(other -> !other.getMetadata()
                        .getName()
                        .equals(backup.getMetadata().getName()))
                .toList();
        Instant now = Instant.now();
        return new BackupProgress(
                backup,
                group,
                siblings,
                state(BackupJobs.uploadName(backup), context, now),
                state(BackupJobs.removalName(backup), context, now),
                now);
    }

    private static JobState state(String name, Context<RedisHABackup> context, Instant now) {
        return job(name, context)
                .map(job -> {
                    List<Pod> pods = context.getClient()
                            .pods()
                            .inNamespace(job.getMetadata().getNamespace())
                            .withLabel(
                                    "batch.kubernetes.io/controller-uid",
                                    job.getMetadata().getUid())
                            .list()
                            .getItems();
                    return ErrandStates.of(job, pods, now);
                })
                .orElse(JobState.ABSENT);
    }

    private static Optional<Job> job(String name, Context<RedisHABackup> context) {
        return context.getSecondaryResourcesAsStream(Job.class)
                .filter(job -> job.getMetadata().getName().equals(name))
                .findFirst();
    }

    private void perform(BackupProgress.Action action, BackupProgress progress, Context<RedisHABackup> context) {
        RedisHABackup backup = progress.backup();
        KubernetesClient client = context.getClient();
        switch (action) {
            case NONE -> {}
            case START_UPLOAD -> {
                var spec = Objects.requireNonNull(progress.group()).getSpec();
                Duration timeout = Objects.requireNonNull(spec.backup()).timeLimit();
                start(jobs(backup, client).upload(spec.maxMemoryBytes(), timeout), backup, context);
            }
            case START_REMOVAL -> start(jobs(backup, client).removal(), backup, context);
            case DELETE_UPLOAD_JOB ->
                job(BackupJobs.uploadName(backup), context)
                        .ifPresent(job -> client.resource(job)
                                .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                                .delete());
            case ADD_FINALIZER -> context.resourceOperations().addFinalizer(BackupProgress.FINALIZER);
            case DROP_FINALIZER -> context.resourceOperations().removeFinalizer(BackupProgress.FINALIZER);
        }
    }

    private BackupJobs jobs(RedisHABackup backup, KubernetesClient client) {
        StatefulSet data = client.resources(StatefulSet.class)
                .inNamespace(namespace(backup))
                .withName(backup.getSpec().group())
                .get();
        return new BackupJobs(
                backup,
                platform,
                data == null ? null : data.getSpec().getTemplate().getSpec());
    }

    private static void start(Job job, RedisHABackup backup, Context<RedisHABackup> context) {
        try {
            context.getClient().resource(job).create();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HTTP_CONFLICT) {
                return;
            }
            if (!ApiErrors.isRefusal(e)) {
                throw e;
            }
            if (!backup.phase().isFinished()) {
                context.resourceOperations()
                        .serverSideApplyPrimaryStatus(StatusPatches.of(
                                backup, BackupProgress.refused(backup, ApiErrors.reason(e), Instant.now())));
            } else if (isNamespaceEnding(e)) {
                // No pod can run there any more, and a snapshot is better kept than a namespace held up.
                context.resourceOperations().removeFinalizer(BackupProgress.FINALIZER);
            } else {
                throw e;
            }
        }
    }

    private static boolean isNamespaceEnding(KubernetesClientException refusal) {
        var details = refusal.getStatus().getDetails();
        return details != null
                && details.getCauses().stream().anyMatch(cause -> "NamespaceTerminating".equals(cause.getReason()));
    }

    private static String namespace(RedisHABackup backup) {
        return backup.getMetadata().getNamespace();
    }
}
