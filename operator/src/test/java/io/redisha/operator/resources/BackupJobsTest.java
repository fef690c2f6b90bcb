package io.redisha.operator.resources;

import static io.redisha.operator.api.Units.GI;
import static io.redisha.operator.api.Units.MI;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupSpec;
import io.redisha.operator.api.RedisHABackupStatus;
import io.redisha.operator.api.S3Spec;
import io.redisha.operator.api.Snapshot;
import io.redisha.operator.api.WhenDeleted;
import java.time.Duration;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackupJobsTest {
    private static final Snapshot SNAPSHOT =
            new Snapshot(new S3Spec(null, "us-east-1", "vault", "keys"), "$(HOME) \"$$\".rdb");

    @Test
    void anErrandSurvivesTheKubeletsExpansionOfArguments() throws JsonProcessingException {
        String argument = container(jobs(null).removal()).getArgs().getFirst();

        assertThat(argument).doesNotContain("$");
        assertThat(Errand.parse(argument)).isEqualTo(new Errand.Removal(SNAPSHOT));
    }

    @Test
    void anEvictionUsesUpNoRetry() {
        assertThat(jobs(null).removal().getSpec().getPodFailurePolicy().getRules())
                .filteredOn(rule -> rule.getAction().equals("Ignore"))
                .flatExtracting(rule -> rule.getOnPodConditions())
                .extracting(condition -> condition.getType() + "=" + condition.getStatus())
                .containsExactly("DisruptionTarget=True");
    }

    @Test
    void theLongestGroupNameLeavesRoomInALabel() {
        assertThat(jobs(null).removal().getMetadata().getName()).hasSizeLessThanOrEqualTo(63);
    }

    @Test
    void aJobRunsWhereTheGroupMayAndWithNoToken() {
        PodSpec data = new PodSpecBuilder()
                .addToNodeSelector("pool", "redis")
                .addNewImagePullSecret("pull")
                .build();
        PodSpec pod = jobs(data)
                .upload(GI, Duration.ofHours(1))
                .getSpec()
                .getTemplate()
                .getSpec();

        assertThat(pod.getNodeSelector()).isEqualTo(data.getNodeSelector());
        assertThat(pod.getImagePullSecrets()).isEqualTo(data.getImagePullSecrets());
        assertThat(pod.getAutomountServiceAccountToken()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1, 204Mi", "39, 204Mi", "1024, 507Mi"})
    void anUploadsMemoryIsAsTheManualSays(long gibibytes, String memory) {
        Container container = container(jobs(null).upload(gibibytes * GI, Duration.ofHours(1)));

        assertThat(container.getResources().getLimits().get("memory")).hasToString(memory);
    }

    @Property(seed = "1")
    void aSnapshotFitsInThePartsThatS3Allows(@ForAll @LongRange(min = 16 * MI, max = 1024 * GI) long data) {
        assertThat(10_000L * BackupJobs.partBytes(data)).isGreaterThanOrEqualTo(data + data / 2);
    }

    private static Container container(Job job) {
        return job.getSpec().getTemplate().getSpec().getContainers().getFirst();
    }

    private static BackupJobs jobs(PodSpec like) {
        var backup = new RedisHABackup();
        backup.setMetadata(new ObjectMetaBuilder()
                .withNamespace("shop")
                .withName("first")
                .withUid(new UUID(1, 1).toString())
                .build());
        backup.setSpec(new RedisHABackupSpec("x".repeat(43), WhenDeleted.RETAIN));
        backup.setStatus(
                new RedisHABackupStatus(RedisHABackupStatus.Phase.RUNNING, "", "", SNAPSHOT, null, null, null, null));
        return new BackupJobs(backup, new Platform("engine", "Never", "cluster.local", "operator", "Never"), like);
    }
}
