package io.redisha.operator.resources;

import static io.redisha.operator.api.Units.MI;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicyBuilder;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.Snapshot;
import io.redisha.operator.api.Units;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The Jobs that store and remove one backup's snapshot.
 *
 * @param dataPod the group's template, whose user, nodes and pull secrets suit these pods too
 */
public record BackupJobs(
        RedisHABackup backup, Platform platform, @Nullable PodSpec dataPod) {
    public static final String COMPONENT = "backup";

    private static final int RETRIES = 3;
    private static final Duration REMOVAL_TIMEOUT = Duration.ofMinutes(10);
    /** The operator then finds no Job, and tries a removal that has failed again. */
    private static final Duration REMOVAL_KEPT = Duration.ofMinutes(5);

    /** Half of the parts that S3 allows, so that a snapshot may be twice the size of its data. */
    private static final int PARTS = 5000;

    public static String uploadName(RedisHABackup backup) {
        return name(backup, "store");
    }

    public static String removalName(RedisHABackup backup) {
        return name(backup, "remove");
    }

    /** A Job's name must fit in a label, and differ from those of an earlier backup of the same name. */
    private static String name(RedisHABackup backup, String purpose) {
        return backup.getSpec().group() + "-" + purpose + "-"
                + backup.getMetadata().getUid().substring(0, 8);
    }

    static int partBytes(long maxMemoryBytes) {
        return (int) Math.max(8 * MI, Units.roundUp(maxMemoryBytes / PARTS, MI));
    }

    public Job upload(long maxMemoryBytes, Duration timeout) {
        Names names = names();
        int partBytes = partBytes(maxMemoryBytes);
        var errand = new Errand.Upload(
                snapshot(),
                names.serviceHost(names.masterService()),
                names.serviceHost(names.replicasService()),
                partBytes,
                timeout.toSeconds());
        PodSpecBuilder pod = pod(errand, partBytes)
                .addToVolumes(OperatorLogin.backupVolume("login", names))
                .editFirstContainer()
                .addToVolumeMounts(PodTemplates.mount("login", Errand.LOGIN_FOLDER))
                .endContainer();
        return job(uploadName(backup), pod, timeout).build();
    }

    public Job removal() {
        return job(removalName(backup), pod(new Errand.Removal(snapshot()), 0), REMOVAL_TIMEOUT)
                .editSpec()
                .withTtlSecondsAfterFinished((int) REMOVAL_KEPT.toSeconds())
                .endSpec()
                .build();
    }

    private PodSpecBuilder pod(Errand errand, long partBytes) {
        var cpu = new ResourceRequirementsBuilder()
                .addToRequests("cpu", new Quantity("100m"))
                .build();
        Container container = ErrandContainer.of(COMPONENT, platform, errand.toJson(), partBytes, cpu)
                .build();
        PodSpecBuilder pod = PodTemplates.restrictedPod()
                .withRestartPolicy("Never")
                .withContainers(container)
                .withVolumes(ErrandContainer.secretVolume(errand), PodTemplates.emptyDir(PodTemplates.TMP_VOLUME));
        if (dataPod != null) {
            pod.withSecurityContext(dataPod.getSecurityContext())
                    .withImagePullSecrets(dataPod.getImagePullSecrets())
                    .withNodeSelector(dataPod.getNodeSelector())
                    .withTolerations(dataPod.getTolerations())
                    .withPriorityClassName(dataPod.getPriorityClassName());
        }
        return pod;
    }

    private JobBuilder job(String name, PodSpecBuilder pod, Duration timeout) {
        Map<String, String> labels = names().labels();
        labels.put(Names.COMPONENT_LABEL, COMPONENT);
        return new JobBuilder()
                .withNewMetadata()
                .withNamespace(names().namespace())
                .withName(name)
                .withLabels(labels)
                .addNewOwnerReference()
                .withApiVersion(backup.getApiVersion())
                .withKind(backup.getKind())
                .withName(backup.getMetadata().getName())
                .withUid(backup.getMetadata().getUid())
                .withController(true)
                .endOwnerReference()
                .endMetadata()
                .withNewSpec()
                .withBackoffLimit(RETRIES)
                .withActiveDeadlineSeconds(timeout.toSeconds())
                .withPodFailurePolicy(new PodFailurePolicyBuilder()
                        .addNewRule()
                        .withAction("FailJob")
                        .withNewOnExitCodes()
                        .withOperator("In")
                        .withValues(Errand.EXIT_HOPELESS)
                        .endOnExitCodes()
                        .endRule()
                        // An eviction is no fault of the attempt's, and would otherwise use up a retry.
                        .addNewRule()
                        .withAction("Ignore")
                        .addNewOnPodCondition()
                        .withType("DisruptionTarget")
                        .withStatus("True")
                        .endOnPodCondition()
                        .endRule()
                        .build())
                .withNewTemplate()
                .withNewMetadata()
                .withLabels(labels)
                .endMetadata()
                .withSpec(pod.build())
                .endTemplate()
                .endSpec();
    }

    private Snapshot snapshot() {
        return Objects.requireNonNull(backup.getStatus().snapshot());
    }

    private Names names() {
        return new Names(backup.getMetadata().getNamespace(), backup.getSpec().group(), platform.clusterDomain());
    }
}
