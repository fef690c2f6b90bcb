package io.redisha.operator.plan;

import static io.redisha.operator.api.RedisHABackupStatus.Phase.COMPLETED;
import static io.redisha.operator.api.RedisHABackupStatus.Phase.FAILED;
import static io.redisha.operator.api.RedisHABackupStatus.Phase.RUNNING;
import static io.redisha.operator.plan.BackupScene.group;
import static io.redisha.operator.plan.BackupScene.hour;
import static io.redisha.operator.plan.BackupScene.manual;
import static io.redisha.operator.plan.BackupScene.scheduled;
import static io.redisha.operator.plan.BackupScene.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackupsTest {
    private final List<RedisHABackup> all = new ArrayList<>();
    private RedisHA group = group("schedule: '@hourly', keep: 2");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 3 * * *         | UTC          | 2030-01-09T03:00:00Z | 2030-01-09T03:00:00Z
            0 3 * * *         | UTC          | 2030-01-09T02:59:59Z | 2030-01-08T03:00:00Z
            0 3 * * *         | Europe/Paris | 2030-07-09T12:00:00Z | 2030-07-09T01:00:00Z
            */15  *  * * *    | UTC          | 2030-01-09T12:44:00Z | 2030-01-09T12:30:00Z
            30 1 * * mon-Fri  | UTC          | 2030-01-06T12:00:00Z | 2030-01-04T01:30:00Z
            0 0 1 * 0         | UTC          | 2030-01-09T12:00:00Z | 2030-01-06T00:00:00Z
            0 0 1 * 0         | UTC          | 2030-01-03T12:00:00Z | 2030-01-01T00:00:00Z
            @weekly           | UTC          | 2030-01-09T12:00:00Z | 2030-01-06T00:00:00Z
            @monthly          | UTC          | 2030-01-09T12:00:00Z | 2030-01-01T00:00:00Z
            @every 1h30m      | UTC          | 2030-01-09T04:00:00Z | 2030-01-09T03:00:00Z
            """)
    void aScheduleReadsAsInACronJob(String schedule, String zone, Instant now, Instant latest) {
        assertThat(Timetable.latest(schedule, zone, now)).isEqualTo(latest);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedule: 0 25 * * *                   | 25
            schedule: 0 0 31 2 *                   | no such date
            schedule: 0 3 * * *, timeZone: Lutetia | no time zone Lutetia
            """)
    void aScheduleThatCannotBeReadIsReported(String fields, String cause) {
        group = group(fields);

        assertThat(due(100)).isEmpty();
        assertThat(at(100).finding().orElseThrow().cause().message()).contains(cause);
    }

    @Test
    void eachTimeGetsOneBackupAndOfMissedOnesOnlyTheLatest() {
        assertThat(due(0.9)).isEmpty();
        assertThat(due(5.5)).contains("cache-20300101-050000");

        all.add(scheduled("cache-20300101-050000", 5.5, FAILED));
        assertThat(due(5.9)).isEmpty();
        all.getFirst().getMetadata().getLabels().clear();
        assertThat(due(5.9)).isEmpty();
        assertThat(due(6)).contains("cache-20300101-060000");
    }

    @Test
    void theScheduleWaitsForAMasterAndForARunningBackup() {
        all.add(manual("mine", 0.5, RUNNING));
        assertThat(due(1)).isEmpty();

        all.set(0, manual("mine", 0.5, COMPLETED));
        assertThat(due(1)).isPresent();

        group.setStatus(status("{conditions: []}"));
        assertThat(due(1)).isEmpty();
    }

    @Property(seed = "1", tries = 200)
    void exactlyTheNewestCompletedBackupsStayWhateverFailsBetweenThem(
            @ForAll List<Boolean> succeeded, @ForAll @IntRange(min = 1, max = 5) int keep) {
        group = group("keep: " + keep);
        all.clear();
        all.add(manual("mine", 0, COMPLETED));
        for (int i = 0; i < succeeded.size(); i++) {
            all.add(scheduled("b" + i, i, succeeded.get(i) ? COMPLETED : FAILED));
            all.removeAll(at(i).expired());
        }

        List<String> completed = IntStream.range(0, succeeded.size())
                .filter(succeeded::get)
                .mapToObj(i -> "b" + i)
                .toList();
        assertThat(names(all.stream()
                        .filter(backup -> backup.phase() == COMPLETED)
                        .toList()))
                .startsWith("mine")
                .filteredOn(name -> !name.equals("mine"))
                .isEqualTo(completed.subList(Math.max(0, completed.size() - keep), completed.size()));
        assertThat(all).filteredOn(backup -> backup.phase() == FAILED).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void aBackupThatIsRunningOrBeingDeletedDoesNotCount() {
        all.addAll(List.of(scheduled("a", 1, COMPLETED), scheduled("b", 2, COMPLETED), scheduled("c", 3, COMPLETED)));
        all.add(scheduled("d", 4, RUNNING));
        assertThat(names(at(5).expired())).containsExactly("a");

        all.get(2).getMetadata().setDeletionTimestamp(hour(5).toString());
        assertThat(at(5).expired()).isEmpty();
    }

    @Test
    void theBackupsOfAnEarlierGroupOfTheNameNeverExpire() {
        all.add(scheduled("earlier", -1, COMPLETED));
        all.addAll(List.of(scheduled("a", 1, COMPLETED), scheduled("b", 2, COMPLETED), scheduled("c", 3, COMPLETED)));

        assertThat(names(at(5).expired())).containsExactly("a");
    }

    @Test
    void nothingExpiresWhileALossAwaitsAcceptance() {
        all.addAll(List.of(scheduled("a", 1, COMPLETED), scheduled("b", 2, COMPLETED), scheduled("c", 3, COMPLETED)));
        group.setStatus(status("{master: cache-0, conditions: [{type: PossibleDataLoss, status: 'True'}]}"));

        assertThat(at(5).expired()).isEmpty();
    }

    @Test
    void nothingExpiresWhileTheGroupIsPaused() {
        all.addAll(List.of(scheduled("a", 1, COMPLETED), scheduled("b", 2, COMPLETED), scheduled("c", 3, COMPLETED)));
        group.setSpec(Crd.resource("{paused: true, backup: {s3: {bucket: vault, credentialsSecret: keys}, keep: 2}}")
                .getSpec());

        assertThat(at(5).expired()).isEmpty();
    }

    @Test
    void theConditionFollowsTheLatestBackupThatFinished() {
        assertThat(at(0).finding().orElseThrow().status()).isEqualTo("Unknown");

        all.addAll(List.of(manual("b", 2, FAILED), manual("a", 1, COMPLETED), manual("c", 3, RUNNING)));
        assertThat(at(3).finding().orElseThrow().cause()).isEqualTo(new Cause("BackupFailed", "b failed: because"));
    }

    @Test
    void backupsGoWithTheGroupOnlyIfItSaysSo() {
        all.add(manual("a", 1, COMPLETED));
        assertThat(at(1).wronglyOwned()).isEmpty();

        group = group("whenDeleted: Delete");
        assertThat(at(1).wronglyOwned()).hasSize(1);
        all.getFirst().addOwnerReference(group);
        assertThat(at(1).wronglyOwned()).isEmpty();

        group = group("whenDeleted: Retain");
        assertThat(at(1).wronglyOwned()).hasSize(1);
    }

    private Optional<String> due(double hours) {
        return at(hours).due().map(backup -> backup.getMetadata().getName());
    }

    private Backups at(double hours) {
        return new Backups(group, all, hour(hours));
    }

    private static List<String> names(List<RedisHABackup> backups) {
        return backups.stream().map(backup -> backup.getMetadata().getName()).toList();
    }
}
