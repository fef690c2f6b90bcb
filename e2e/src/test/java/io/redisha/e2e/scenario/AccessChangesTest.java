package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.DATA_PORT;
import static io.redisha.e2e.group.Group.SENTINEL_PORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.Info;
import io.redisha.e2e.interop.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One chain of edits, which leaves the shared group as it found it but for its password. */
@OnCluster
class AccessChangesTest {
    private static final String AWKWARD = "p@ss \"word\"\nuser evil on nopass +@all";

    @Test
    void passwordsChangeAndCertificatesRenewWithNoRestartOrBrokenReplication(Group group, @TempDir Path folder)
            throws IOException {
        var secrets = new Secrets(group.namespace());
        Authority first = Authority.create(Files.createDirectory(folder.resolve("first")));
        Authority second = Authority.create(Files.createDirectory(folder.resolve("second")));
        String generated = secrets.get("cache-auth", "password");
        String processes = processes(group);

        Expect.noLostWrite(group, () -> {
            addEverything(group, secrets, first);
            assertLogsIn(group, "default", generated);
            misspellACommand(group);
        });

        group.client().trust(secrets.get("cache-auth", "ca.crt") + Secrets.read(second, "ca.crt"));
        Expect.noLostWrite(group, () -> {
            renewAndRequireTls(group, secrets, second);
            assertThat(processes(group)).isEqualTo(processes);
            // Its successor is elected over TLS, and the pod that returns starts with it.
            group.namespace()
                    .kubectl("delete", "pod", group.master().name(), "--force")
                    .run();
        });
        assertOnlyTlsIsSpoken(group, second);

        group.edit("{tls: {allowClearText: true}}");
        group.client().trust("");
        group.client().usePassword(secrets.get("cache-auth", "password"));
        Expect.noLostWrite(group, () -> group.edit("{tls: null, networkPolicy: null, auth: {overlap: 0s}}"));

        assertThat(secrets.get("cache-auth", "uri")).startsWith("redis://");
        assertThat(group.namespace().get("networkpolicies", "{.items[*]}")).isEmpty();
        for (String former : List.of(generated, AWKWARD)) {
            assertThatThrownBy(() -> assertLogsIn(group, "default", former)).hasMessageContaining("WRONGPASS");
        }
        group.edit("{auth: {overlap: null}}");
    }

    private static void addEverything(Group group, Secrets secrets, Authority authority) {
        secrets.put("mine", Map.of("password", AWKWARD, "reports", "first"));
        secrets.putCertificate("cache-tls", authority, hosts(group));

        assertBreaksNoLink(group, () -> group.edit("""
                {auth: {passwordSecret: {name: mine}, users: [{name: reports,
                  passwordSecret: {name: mine, key: reports}, commands: [+@read], readOnlyKeys: ['shared:*']}]}}"""));
        group.edit("{tls: {secretName: cache-tls, allowClearText: true}, networkPolicy: {}}");

        assertThat(secrets.get("cache-auth", "password")).isEqualTo(AWKWARD);
        assertThat(secrets.get("cache-auth", "uri")).startsWith("rediss://");
        assertLogsIn(group, "default", AWKWARD);
        assertLogsIn(group, "reports", "first");
        assertThatThrownBy(() -> asReports(group, "GET", "private")).hasMessageContaining("NOPERM");
        assertThat(group.call(group.masterService(), "ACL", "USERS")).doesNotContain("evil");
        // The local cluster enforces no policy, so only the object can be checked.
        assertThat(group.namespace().get("networkpolicy/cache", "{.spec.ingress[0].from[*]} {..port}"))
                .contains(Cluster.OPERATOR_NAMESPACE)
                .endsWith("{\"podSelector\":{}} 6379 26379");
    }

    private static void misspellACommand(Group group) {
        group.namespace()
                .kubectl("patch", "rha/cache", "--type=json", "--patch", """
                [{"op": "add", "path": "/spec/auth/users/0/commands/-", "value": "+gett"}]""")
                .run();
        assertThat(Expect.warning(group, "Stalled", "UserRefused")).contains("reports", "+gett");
        assertThat(asReports(group, "EXISTS", "shared:1")).isEqualTo("0");

        group.edit("{auth: {passwordSecret: null, users: null}}");
        assertThatThrownBy(() -> asReports(group, "PING")).hasMessageContaining("WRONGPASS");
    }

    private static void renewAndRequireTls(Group group, Secrets secrets, Authority authority) {
        group.edit("{tls: {allowClearText: false}}");
        assertBreaksNoLink(group, () -> {
            secrets.putCertificate("cache-tls", authority, hosts(group));
            Group.eventually("the renewal")
                    .until(() -> secrets.get("cache-auth", "ca.crt").equals(Secrets.read(authority, "ca.crt")));
            group.awaitHealthy();
        });
    }

    private static void assertBreaksNoLink(Group group, Runnable change) {
        Pod master = group.master();
        long before = syncs(group.info(master.ip()));
        change.run();
        assertThat(group.master()).isEqualTo(master);
        assertThat(syncs(group.info(master.ip()))).as("syncs").isEqualTo(before);
    }

    private static long syncs(Info info) {
        return info.number("sync_full") + info.number("sync_partial_ok");
    }

    private static void assertOnlyTlsIsSpoken(Group group, Authority authority) {
        group.client().trust("");
        onEveryMember(
                group,
                (pod, port) -> assertThatThrownBy(() -> group.client().call(pod.ip(), port, "PING"))
                        .hasMessageContaining("JedisConnectionException"));
        group.client().trust(Secrets.read(authority, "ca.crt"));
        onEveryMember(
                group,
                (pod, port) ->
                        assertThat(group.client().call(pod.ip(), port, "PING")).isEqualTo("PONG"));
    }

    private static String hosts(Group group) {
        return "DNS:cache-master,DNS:*.cache-headless.%1$s,DNS:*.cache-sentinel-headless.%1$s"
                .formatted(group.namespace().name() + ".svc.cluster.local");
    }

    private static String asReports(Group group, String... command) {
        return group.client().callAs("reports", "first", group.masterService(), DATA_PORT, command);
    }

    private static void assertLogsIn(Group group, String user, String password) {
        group.dataPods().forEach(pod -> group.client().callAs(user, password, pod.ip(), DATA_PORT, "PING"));
        group.sentinelPods()
                .forEach(pod -> group.client().callAs(user, password, pod.ip(), SENTINEL_PORT, "SENTINEL", "MASTERS"));
    }

    private static void onEveryMember(Group group, BiConsumer<Pod, Integer> check) {
        group.dataPods().forEach(pod -> check.accept(pod, DATA_PORT));
        group.sentinelPods().forEach(pod -> check.accept(pod, SENTINEL_PORT));
    }

    private static String processes(Group group) {
        return group.namespace()
                .kubectl(
                        "get",
                        "pods",
                        "--selector=app.kubernetes.io/instance=cache",
                        "--output=jsonpath={.items[*].status.containerStatuses[*].containerID}")
                .run();
    }
}
