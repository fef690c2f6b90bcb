package io.redisha.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHABackup;
import io.redisha.operator.api.RedisHABackupStatus.Phase;
import io.redisha.operator.resources.Errand;
import io.redisha.operator.resources.Errand.Result;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RestoringTest {
    private static final Result DONE = new Result(Result.DONE, "");

    private final Scene scene = new Scene("restore: {backup: first}");
    private final SortedMap<String, Result> results = new TreeMap<>();
    private RedisHABackup named = BackupScene.manual("first", 1, Phase.COMPLETED);
    private Errand.Restore recorded;

    @Test
    void noPodStartsUntilTheBackupHasCompleted() {
        named = null;
        assertThat(restoring().errand()).isEmpty();
        assertThat(restoring().obstacle().orElseThrow().message()).contains("first does not exist");

        named = BackupScene.manual("first", 1, Phase.FAILED);
        assertThat(restoring().errand()).isEmpty();
        assertThat(restoring().obstacle().orElseThrow().message()).contains("first has not completed");
    }

    @Test
    void itEndsOnceEveryPodThatRunsHasLoadedTheSnapshotAndStaysEnded() {
        results.put("cache-0", DONE);
        results.put("cache-1", DONE);
        assertThat(restoring().finding().status()).isEqualTo("Unknown");
        assertThat(restoring().awaitsDownloads()).isTrue();

        results.put("cache-2", DONE);
        recorded = restoring().errand().orElseThrow();
        named = null;
        results.clear();
        results.put("cache-0", new Result("PodFailed", ""));

        assertThat(restoring().finding().cause())
                .isEqualTo(new Cause("SnapshotLoaded", "The group started from s3://vault/a.rdb"));
        assertThat(restoring().obstacle()).isEmpty();
        assertThat(restoring().awaitsDownloads()).isFalse();
    }

    @Test
    void aFailedDownloadStallsAGroupThatHasNoMaster() {
        scene.nodes.forEach(Scene.Actor::powerOff);
        results.put("cache-1", new Result("StorageRefused", "404 NoSuchKey"));

        assertThat(restoring().obstacle())
                .contains(new Cause("RestoreFailed", "cache-1 cannot restore: 404 NoSuchKey"));
    }

    @Test
    void dataOnAnyVolumeWinsAndFreesAPodThatCannotDownload() {
        scene.node(2).powerOff();
        results.put("cache-0", DONE);
        results.put("cache-1", new Result(Result.VOLUME_HELD_DATA, ""));
        results.put("cache-2", new Result("StorageRefused", "404 NoSuchKey"));

        assertThat(restoring().errand().orElseThrow().ended().reason()).isEqualTo(Result.VOLUME_HELD_DATA);
        assertThat(restoring().finding().holds()).isFalse();
        assertThat(restoring().obstacle()).isEmpty();
    }

    @Test
    void removingTheFieldTakesEffectOnlyOnceTheRestoreHasEnded() {
        assertThat(Restoring.applies(null, null)).isFalse();
        recorded = restoring().errand().orElseThrow();
        assertThat(Restoring.applies(null, recorded)).isTrue();

        var removed = new Restoring(scene.resource, null, recorded, null, results, scene.topology());
        assertThat(removed.errand()).contains(recorded);

        scene.nodes.forEach(node -> results.put(node.name, DONE));
        assertThat(Restoring.applies(null, removed.errand().orElseThrow())).isFalse();
    }

    @Test
    void aBackupIsNeededUntilTheRestoreThatNamesItHasEnded() {
        RedisHA byFile = Crd.resource("restore: {snapshot: {s3: {bucket: vault, credentialsSecret: k}, key: a.rdb}}");
        assertThat(Restoring.needs(scene.resource, named)).isTrue();
        assertThat(Restoring.needs(scene.resource, BackupScene.manual("second", 2, Phase.COMPLETED)))
                .isFalse();

        named.getMetadata().setNamespace("elsewhere");
        assertThat(Restoring.needs(scene.resource, named)).isFalse();
        byFile.setStatus(BackupScene.status("{conditions: [{type: Restored, status: Unknown}]}"));
        assertThat(Restoring.needs(byFile, named)).isTrue();

        byFile.setStatus(BackupScene.status("{conditions: [{type: Restored, status: 'True'}]}"));
        assertThat(Restoring.needs(byFile, named)).isFalse();
    }

    private Restoring restoring() {
        return new Restoring(
                scene.resource, scene.resource.getSpec().restore(), recorded, named, results, scene.topology());
    }
}
