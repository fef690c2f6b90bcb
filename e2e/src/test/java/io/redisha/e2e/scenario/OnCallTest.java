package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

@OnCluster
class OnCallTest {
    @Test
    void thePluginShowsAndMovesTheMasterAndTheMoveLeavesAnEvent(Group group) {
        Command plugin = Plugin.on(group);
        String old = group.master().name();
        String chosen = group.replicas().getLast().name();
        assertThat(plugin.with("status", "cache").run())
                .containsPattern("Master: +" + old)
                .containsPattern("FailoverPossible +True");
        assertThatThrownBy(plugin.with("force-promote", "cache", "--accept-data-loss")::run)
                .hasMessageContaining(old + " is a master that accepts writes");

        Expect.noLostWrite(group, plugin.with("switchover", "cache", "--to", chosen)::run);

        assertThat(group.master().name()).isEqualTo(chosen);
        assertThat(plugin.with("cli", "cache", "--", "set", "from-plugin", "two words")
                        .run())
                .isEqualTo("OK");
        assertThat(group.call(group.masterService(), "GET", "from-plugin")).isEqualTo("two words");
        Expect.failoverEvent(group, old + " handed over, as it was asked to. " + chosen + " took over \\d+ ms after");
    }

    @Test
    void thePodsServeEveryMetricThatTheAlertsAndTheDashboardRead(Cluster cluster, Group group) throws IOException {
        Path folder = Folders.CHECKOUT.resolve("charts/redisha/monitoring");
        List<String> wanted = Pattern.compile("\\bredis(ha)?_[a-z_]+")
                .matcher(Files.readString(folder.resolve("alerts.yaml"))
                        + Files.readString(folder.resolve("dashboard.json")))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        group.call(group.masterService(), "SET", "measured", "yes");
        assertThatThrownBy(() -> group.call(group.masterService(), "LPOP", "measured"))
                .hasMessageContaining("WRONGTYPE");

        assertThat(wanted).contains("redisha_condition", "redis_commands_total");
        eventually("all metrics").untilAsserted(() -> {
            String served = scrape(group.namespace(), group.master()) + "\n"
                    + scrape(cluster.namespace(Cluster.OPERATOR_NAMESPACE), cluster.leader());
            assertThat(served.lines().map(line -> line.split("[{ ]", 2)[0])).containsAll(wanted);
        });
        assertThat(scrape(group.namespace(), group.sentinelPods().getFirst()))
                .containsPattern("redis_sentinel_master_status\\{master_name=\"mymaster\".*} 1");
    }

    private static String scrape(Namespace namespace, Pod pod) {
        return namespace
                .kubectl(
                        "get",
                        "--raw=/api/v1/namespaces/%s/pods/%s:8080/proxy/metrics"
                                .formatted(namespace.name(), pod.name()))
                .run();
    }
}
