package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.ObjectStore;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One group's data through a crash, backups and its deletion. One test, as each new group takes a while. */
@OnCluster
class StorageTest {
    private static final List<String> WRITES = List.of(
            "SET string é",
            "PEXPIREAT string 4102444800000",
            "RPUSH list a b",
            "HSET hash f v",
            "SADD set m",
            "ZADD zset 1.5 m",
            "XADD stream 1-1 f v",
            "XGROUP CREATE stream readers 0",
            "SETRANGE large 3000000 x");
    private static final List<String> READS = List.of(
            "GET string",
            "PEXPIRETIME string",
            "LRANGE list 0 -1",
            "HGETALL hash",
            "SMEMBERS set",
            "ZRANGE zset 0 -1 WITHSCORES",
            "XRANGE stream - +",
            "XINFO GROUPS stream",
            "BITPOS large 1",
            "DBSIZE");

    private Namespace namespace;
    private ObjectStore store;

    @Test
    void dataOutlivesACrashOfEveryPodAndTheGroupItself(Cluster cluster, Namespace namespace, @TempDir Path folder) {
        this.namespace = namespace;
        try (var started = new ObjectStore(cluster, folder)) {
            store = started;
            List<String> contents;
            String copy;
            try (Group group = Group.apply(namespace, manifest("cache", backupTo("keep: 1")))) {
                WRITES.forEach(command -> ask(group, command));
                aBackupWithTheWrongKeySaysSo(group);
                contents = aBackupComesFromAReplica(group);
                // The copy starts while the next step waits for Kubernetes to restart containers.
                String snapshot = namespace.get("rhab/good", "{.status.snapshot}");
                copy = manifest("copy", "restore: {snapshot: " + snapshot + "}");
                namespace.apply(copy);
                everyPodIsKilledAndOneIsRebuilt(cluster, group);
                theScheduleKeepsItsNewestBackup();
                assertThat(Plugin.on(group).with("backup", "cache").run()).contains("bytes in s3://vault/");
                ask(group, "SET later yes");
            }
            namespace.kubectl("delete", "rha/cache", "--cascade=foreground").run();
            String again = manifest("cache", "restore: {backup: good}");
            namespace.apply(again);
            aRestoreGivesTheSameContents(copy, contents);
            aRestoreLeavesVolumesThatHoldDataAlone(again);
        }
    }

    private void aBackupWithTheWrongKeySaysSo(Group group) {
        setSecretKey("wrong");
        backUp("bad", "Failed");

        assertThat(namespace.get("rhab/bad", "{.status.reason} {.status.message}"))
                .contains("StorageRefused", "403 SignatureDoesNotMatch");
        eventually("the group to show it").until(() -> group.get("{.status.summary}"), "BackupFailed"::equals);
    }

    private List<String> aBackupComesFromAReplica(Group group) {
        setSecretKey(ObjectStore.SECRET_KEY);
        List<String> contents = contents(group);
        backUp("good", "Completed");

        assertThat(group.replicas()).extracting(Pod::name).contains(namespace.get("rhab/good", "{.status.source}"));
        assertThat(storedKeys()).containsExactly(key("good"));
        return contents;
    }

    private void everyPodIsKilledAndOneIsRebuilt(Cluster cluster, Group group) {
        Pod damaged = group.replicas().getFirst();
        List<Pod> pods = group.dataPods();

        Expect.noLostWrite(group, () -> {
            cluster.nodes().onVolume(namespace, damaged, "for file in *.snapshot; do echo garbage >$file; done");
            cluster.processes().killAtOnce(namespace, pods);
        });

        assertThat(group.condition("PossibleDataLoss", "status")).isEqualTo("False");
        assertThat(group.call(damaged.ip(), "LRANGE", "list", "0", "-1")).isEqualTo("[a, b]");
        assertThat(cluster.nodes().onVolume(namespace, damaged, "cat set-aside/*/*.snapshot"))
                .isEqualTo("garbage");
    }

    private void theScheduleKeepsItsNewestBackup() {
        patch("rha/cache", "{backup: {schedule: '@every 1s'}}");
        String first = eventually("a scheduled backup")
                .until(this::scheduledBackups, names -> !names.isEmpty())
                .getFirst();
        eventually("the next one").until(() -> scheduledBackups().stream().anyMatch(name -> !name.equals(first)));
        patch("rha/cache", "{backup: {schedule: null}}");

        eventually("the older ones to expire").untilAsserted(() -> {
            List<String> left = scheduledBackups();
            assertThat(left).hasSize(1).doesNotContain(first);
            assertThat(storedKeys()).containsExactlyInAnyOrder(key("good"), key(left.getFirst()));
        });
    }

    private void aRestoreGivesTheSameContents(String manifest, List<String> contents) {
        try (Group copy = Group.apply(namespace, manifest)) {
            assertThat(contents(copy)).isEqualTo(contents);
            assertThat(copy.condition("Restored", "status")).isEqualTo("True");
        }
    }

    private void aRestoreLeavesVolumesThatHoldDataAlone(String manifest) {
        try (Group group = Group.apply(namespace, manifest)) {
            assertThat(ask(group, "GET later")).isEqualTo("yes");
            eventually("the group to say so")
                    .until(() -> group.condition("Restored", "reason"), "VolumeHeldData"::equals);
        }
    }

    private void backUp(String name, String expectedPhase) {
        namespace.apply("""
                apiVersion: redisha.io/v1alpha1
                kind: RedisHABackup
                metadata: {name: %s}
                spec: {group: cache}
                """.formatted(name));
        String ending = eventually(name + " to finish")
                .until(
                        () -> namespace.get("rhab/" + name, "{.status.phase}: {.status.message}"),
                        status -> status.matches("(?s)(Completed|Failed).*"));
        assertThat(ending).startsWith(expectedPhase);
    }

    private void setSecretKey(String key) {
        namespace.apply("""
                apiVersion: v1
                kind: Secret
                metadata: {name: bucket}
                stringData: {AWS_ACCESS_KEY_ID: %s, AWS_SECRET_ACCESS_KEY: %s}
                """.formatted(ObjectStore.ACCESS_KEY, key));
    }

    private void patch(String resource, String spec) {
        namespace
                .kubectl("patch", resource, "--type=merge", "--patch", "spec: " + spec)
                .run();
    }

    private String backupTo(String more) {
        return "backup: {s3: {endpoint: '%s', bucket: vault, credentialsSecret: bucket}, %s}"
                .formatted(store.endpoint(), more);
    }

    private List<String> scheduledBackups() {
        return namespace
                .kubectl("get", "rhab", "--selector=redisha.io/scheduled", "--output=name")
                .run()
                .lines()
                .map(name -> name.substring(name.indexOf('/') + 1))
                .toList();
    }

    private String key(String backup) {
        return namespace.get("rhab/" + backup, "{.status.snapshot.key}");
    }

    private List<String> storedKeys() {
        return store.keys("vault", namespace.name() + "/cache");
    }

    private static String manifest(String name, String fields) {
        return Testbed.manifest(name, "{maxMemory: 64Mi, sentinel: {replicas: 1}, " + fields + "}");
    }

    private static List<String> contents(Group group) {
        return READS.stream().map(command -> ask(group, command)).toList();
    }

    private static String ask(Group group, String command) {
        return group.call(group.masterService(), command.split(" ", -1));
    }
}
