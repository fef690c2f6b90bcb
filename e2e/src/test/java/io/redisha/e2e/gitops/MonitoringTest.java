package io.redisha.e2e.gitops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code OnCallTest} holds the names in these queries against what the pods serve. */
class MonitoringTest {
    private static final Command PROMTOOL = new Command(List.of(Folders.TOOLS + "/promtool/bin/promtool"));

    @Test
    void eachAlertFiresWhenItShould() {
        assertThat(PROMTOOL.with("test", "rules", Folders.CHECKOUT + "/e2e/src/test/prometheus/alerts-test.yaml")
                        .run())
                .contains("SUCCESS");
    }

    @Test
    void theDashboardsQueriesParse(@TempDir Path folder) throws IOException {
        String dashboard = Files.readString(Folders.CHECKOUT.resolve("charts/redisha/monitoring/dashboard.json"));
        var rules = JsonParser.parseString(dashboard).getAsJsonObject().getAsJsonArray("panels").asList().stream()
                .flatMap(panel -> panel.getAsJsonObject().getAsJsonArray("targets").asList().stream())
                .map(target -> target.getAsJsonObject().get("expr").getAsString())
                .map(query -> Map.of("record", "panel", "expr", query.replace("$__rate_interval", "1m")))
                .toList();
        Path file = Files.writeString(
                folder.resolve("rules.yaml"),
                new Gson().toJson(Map.of("groups", List.of(Map.of("name", "dashboard", "rules", rules)))));

        assertThat(rules).isNotEmpty();
        assertThatCode(PROMTOOL.with("check", "rules", file.toString())::run).doesNotThrowAnyException();
    }

    @Test
    void theChartShipsThemOnRequest() {
        assertThat(ManifestsTest.CHART.run()).doesNotContain("monitoring.coreos.com", "grafana_dashboard");
        assertThat(ManifestsTest.CHART
                        .with("--set=monitoring.podMonitors=true,monitoring.alerts=true,monitoring.dashboard=true")
                        .with("--set=monitoring.labels.release=prometheus")
                        .run())
                .contains("kind: PodMonitor", "alert: RedisHANotReady", "grafana_dashboard", "release: prometheus");
    }
}
