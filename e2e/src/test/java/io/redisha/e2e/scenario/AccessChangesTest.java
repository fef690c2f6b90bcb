package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.DATA_PORT;
import static io.redisha.e2e.group.Group.SENTINEL_PORT;
import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.interop.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test leaves the shared group as it found it. */
@OnCluster
class AccessChangesTest {
    private static final String AWKWARD = "p@ss \"word\"\nuser evil on nopass +@all";

    @Test
    void passwordsAndUsersChangeUnderWritesWithNoRestart(Group group) {
        var secrets = new Secrets(group.namespace());
        String generated = secrets.get("cache-auth", "password");
        String processes = processes(group);
        secrets.put("mine", Map.of("password", AWKWARD, "reports", "first"));

        Expect.noLostWrite(group, () -> {
            group.edit("""
                    {auth: {passwordSecret: {name: mine}, users: [{name: reports,
                      passwordSecret: {name: mine, key: reports}, commands: [+@read], readOnlyKeys: ['shared:*']}]}}""");
            assertThat(secrets.get("cache-auth", "password")).isEqualTo(AWKWARD);
            assertLogsIn(group, "default", generated);
            assertLogsIn(group, "default", AWKWARD);
            assertLogsIn(group, "reports", "first");
            assertThat(asReports(group, "EXISTS", "shared:1")).isEqualTo("0");
            assertThatThrownBy(() -> asReports(group, "GET", "private")).hasMessageContaining("NOPERM");
            assertThat(group.call(group.masterService(), "ACL", "USERS")).doesNotContain("evil");

            group.namespace()
                    .kubectl("patch", "rha/cache", "--type=json", "--patch", """
                    [{"op": "add", "path": "/spec/auth/users/0/commands/-", "value": "+gett"}]""")
                    .run();
            assertThat(Expect.warning(group, "Stalled", "UserRefused")).contains("reports", "+gett");
            assertThat(asReports(group, "EXISTS", "shared:1")).isEqualTo("0");

            group.edit("{auth: {passwordSecret: null, users: null}}");
            group.client().usePassword(secrets.get("cache-auth", "password"));
        });

        Expect.noLostWrite(group, () -> group.edit("{auth: {overlap: 0s}}"));
        for (String former : List.of(generated, AWKWARD)) {
            assertThatThrownBy(() -> assertLogsIn(group, "default", former)).hasMessageContaining("WRONGPASS");
        }
        assertThatThrownBy(() -> assertLogsIn(group, "reports", "first")).hasMessageContaining("WRONGPASS");
        assertThat(processes(group)).isEqualTo(processes);
        group.edit("{auth: {overlap: null}}");
    }

    @Test
    void tlsIsTurnedOnRenewedAndTurnedOffUnderWritesWithNoRestart(Group group, @TempDir Path folder)
            throws IOException {
        var secrets = new Secrets(group.namespace());
        Authority first = Authority.create(Files.createDirectory(folder.resolve("first")));
        Authority second = Authority.create(Files.createDirectory(folder.resolve("second")));
        String hosts = "DNS:cache-master,DNS:*.cache-headless.%1$s,DNS:*.cache-sentinel-headless.%1$s"
                .formatted(group.namespace().name() + ".svc.cluster.local");
        String processes = processes(group);
        secrets.putCertificate("cache-tls", first, hosts);

        Expect.noLostWrite(group, () -> group.edit("{tls: {secretName: cache-tls, allowClearText: true}}"));
        assertThat(secrets.get("cache-auth", "uri")).startsWith("rediss://");

        group.client().trust(secrets.get("cache-auth", "ca.crt") + Secrets.read(second, "ca.crt"));
        Expect.noLostWrite(group, () -> {
            group.edit("{tls: {allowClearText: false}}");
            secrets.putCertificate("cache-tls", second, hosts);
            eventually("the renewal")
                    .until(() -> secrets.get("cache-auth", "ca.crt").equals(Secrets.read(second, "ca.crt")));
            group.awaitHealthy();
            assertThat(processes(group)).isEqualTo(processes);

            // The pod that returns starts with TLS, and its successor is elected over it.
            group.delete(List.of(group.master()));
        });
        group.client().trust("");
        onEveryMember(
                group,
                (pod, port) -> assertThatThrownBy(() -> group.client().call(pod.ip(), port, "PING"))
                        .hasMessageContaining("JedisConnectionException"));
        group.client().trust(Secrets.read(second, "ca.crt"));
        onEveryMember(
                group,
                (pod, port) ->
                        assertThat(group.client().call(pod.ip(), port, "PING")).isEqualTo("PONG"));

        group.edit("{tls: {allowClearText: true}}");
        group.client().trust("");
        Expect.noLostWrite(group, () -> group.edit("{tls: null}"));
        assertThat(secrets.get("cache-auth", "uri")).startsWith("redis://");
    }

    /** The local cluster enforces no policy, so this shows only that the object is accepted, kept and removed. */
    @Test
    void aNetworkPolicyComesAndGoesWithItsField(Group group) {
        Expect.noLostWrite(group, () -> {
            group.edit("{networkPolicy: {}}");
            assertThat(group.namespace().get("networkpolicy/cache", "{.spec.ingress[0].from[2]}"))
                    .isEqualTo("{\"podSelector\":{}}");
            group.edit("{networkPolicy: {clients: [{podSelector: {matchLabels: {app: shop}}}]}}");
            assertThat(group.namespace().get("networkpolicy/cache", "{.spec.ingress[0].from[*]..matchLabels}"))
                    .contains("shop", "redisha-system");
            assertThat(group.namespace().get("networkpolicy/cache", "{.spec.ingress[*].ports[*].port}"))
                    .isEqualTo("6379 26379");

            group.edit("{networkPolicy: null}");
            eventually("the policy to go")
                    .until(() -> group.namespace()
                            .get("networkpolicies", "{.items[*]}")
                            .isEmpty());
        });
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
                        "--output=jsonpath={..containerID}")
                .run();
    }
}
