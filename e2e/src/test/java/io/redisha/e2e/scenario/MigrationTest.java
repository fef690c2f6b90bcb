package io.redisha.e2e.scenario;

import static io.redisha.e2e.client.Route.MASTER_SERVICE;
import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redisha.e2e.client.History;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.interop.Authority;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnCluster
class MigrationTest {
    private static final int WRITERS_PORT = 16_379;
    private static final int TLS_PORT = 16_380;

    @Test
    void redisIsFollowedUnderWritesAndLeftWithNothingLost(Cluster cluster, Namespace namespace, @TempDir Path folder)
            throws IOException {
        assumeTrue(cluster.besideApiServer().isPresent(), cluster.providerName() + " has no place for a Redis");
        String host = cluster.namespace("default").get("endpointslice/kubernetes", "{.endpoints[0].addresses[0]}");
        var secrets = new Secrets(namespace);
        secrets.put("old-login", Map.of("password", "their \"secret\"\n"));
        secrets.putCertificate("old-tls", Authority.create(folder), "IP:" + host);
        String manifest = Testbed.manifest("moved", """
                {sentinel: {replicas: 1}, source: {host: %s, port: %d, user: mover,
                  passwordSecret: {name: old-login}, tls: {secretName: old-tls}}}""".formatted(host, TLS_PORT));

        Process redis = startRedis(cluster, host, folder);
        try (Group group = Group.applyUntilReady(namespace, manifest)) {
            group.client().startWriterAt(host, WRITERS_PORT);
            followsReadOnly(group, host);
            ridesOutARestart(cluster, group);

            group.awaitWrites(MASTER_SERVICE);
            List<History> histories = group.client().haltWriters();
            group.edit("{source: null}");

            assertThat(group.client().check(histories))
                    .singleElement()
                    .satisfies(report -> assertThat(report.lost()).isZero());
            assertThat(group.info(group.masterService()).text("quorum_voters").split(" ", -1))
                    .hasSize(3);
            assertThat(group.call(group.masterService(), "SET", "origin", "ours"))
                    .isEqualTo("OK");
            assertThatThrownBy(() -> namespace.apply(manifest)).hasMessageContaining("only when the group is created");
            if (Boolean.getBoolean("migration.reapply")) {
                keepsItsVolumesFromTheOldManifest(group, manifest);
            }
        } finally {
            redis.descendants().forEach(ProcessHandle::destroyForcibly);
            redis.destroyForcibly().onExit().join();
        }
    }

    private static void followsReadOnly(Group group, String host) {
        group.client().callWithoutPassword(host, WRITERS_PORT, "SET", "origin", "theirs");
        eventually("the write to be read")
                .until(() ->
                        group.call(group.replicasService(), "GET", "origin").equals("theirs"));
        assertThatThrownBy(() -> group.call(group.dataPods().getFirst().ip(), "SET", "k", "v"))
                .hasMessageContaining("READONLY");
        assertThat(group.get("{.status.master}")).isEmpty();
        eventually("the lag in the status")
                .until(() -> group.get("{.status.source.lagSeconds} {.status.source.lagBytes}")
                        .matches("\\d+ \\d+"));
    }

    private static void ridesOutARestart(Cluster cluster, Group group) {
        Pod pod = group.dataPods().getFirst();
        String process = group.info(pod.ip()).text("run_id");
        cluster.processes().kill(group.namespace(), pod);
        eventually("the pod to follow again")
                .until(() -> !group.info(pod.ip()).text("run_id").equals(process)
                        && group.info(pod.ip()).text("source_state").equals("following")
                        && group.condition("Ready", "reason").equals("FollowingSource"));
    }

    /** It starts the group a second time, so it is left to longer runs. SourceTest holds the engine to the same. */
    private static void keepsItsVolumesFromTheOldManifest(Group group, String manifest) {
        Namespace namespace = group.namespace();

        List<Pod> pods = group.dataPods();
        namespace.kubectl("delete", "rha/moved", "--cascade=foreground").run();
        eventually("the pods to go").until(() -> group.dataPods().isEmpty());
        namespace.apply(manifest);
        assertThat(Expect.warning(group, "Stalled", "SourceRefused")).contains("own data");

        group.moveClientTo(pods.getFirst().node());
        group.edit("{source: null}");
        assertThat(group.call(group.masterService(), "GET", "origin")).isEqualTo("ours");
    }

    private static Process startRedis(Cluster cluster, String host, Path folder) throws IOException {
        Path config =
                Files.writeString(folder.resolve("redis.conf"), """
                bind %s
                port %d
                tls-port %d
                dir '%s'
                logfile redis.log
                save ''
                protected-mode no
                repl-diskless-sync-delay 0
                tls-cert-file tls.crt
                tls-key-file tls.key
                tls-ca-cert-file ca.crt
                user default on nopass ~* +@all -@admin
                user mover on '>their "secret"' +psync +replconf +info
                """.formatted(host, WRITERS_PORT, TLS_PORT, folder));
        String program = Path.of(System.getProperty("redisha.tools"), "redis/bin/redis-server")
                .toString();
        return cluster.besideApiServer()
                .orElseThrow()
                .with(program, config.toString())
                .start(Redirect.INHERIT);
    }
}
