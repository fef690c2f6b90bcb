package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Assertions that several scenarios make. */
final class Expect {
    private Expect() {}

    static List<WriteReport> noLostWrite(Group group, Runnable disturbance) {
        return noAnomaly(group.underWrites(disturbance));
    }

    static List<WriteReport> noAnomaly(List<WriteReport> reports) {
        assertThat(reports).hasSize(2).flatMap(WriteReport::anomalies).isEmpty();
        return reports;
    }

    static long outageMillis(List<WriteReport> reports, Route route) {
        return reports.stream()
                .filter(report -> report.route() == route)
                .findFirst()
                .orElseThrow()
                .outageMillis();
    }

    static void failoverEvent(Group group, String messagePattern) {
        eventually("the failover's event")
                .untilAsserted(() ->
                        assertThat(String.join("\n", group.events())).containsPattern(" FailedOver " + messagePattern));
    }

    static void settingEverywhere(Group group, String name, String value) {
        eventually(name + " to be " + value)
                .untilAsserted(() -> assertThat(group.dataPods())
                        .extracting(pod -> group.call(pod.ip(), "CONFIG", "GET", name))
                        .containsOnly("[" + name + ", " + value + "]"));
    }

    /** Waits for a condition to hold for this reason and for its event, and returns the condition's message. */
    static String warning(Group group, String condition, String reason) {
        String message = condition(group, condition, reason);
        assertThat(group.events()).anyMatch(event -> event.contains(" Warning " + reason + " "));
        return message;
    }

    /** Likewise with no event, as there is none when only the reason of {@code Degraded} changes. */
    static String condition(Group group, String condition, String reason) {
        // In one request, so that all three are of one status.
        String fields = "{%1$s.status} {%1$s.reason} {%1$s.message}"
                .formatted(".status.conditions[?(@.type=='" + condition + "')]");
        String wanted = "True " + reason + " ";
        String found = eventually(condition + " with " + reason)
                .until(() -> group.get(fields), text -> text.startsWith(wanted));
        return found.substring(wanted.length());
    }

    /** Asserts it once a second, for so long. */
    static void throughout(Duration time, Runnable assertion) {
        Instant end = Instant.now().plus(time);
        await().pollInSameThread().pollInterval(Duration.ofSeconds(1)).forever().until(() -> {
            assertion.run();
            return Instant.now().isAfter(end);
        });
    }

    static void powerSwitch(Cluster cluster) {
        assumeTrue(cluster.nodes().canPowerOff(), cluster.providerName() + " cannot cut a node's power");
    }
}
