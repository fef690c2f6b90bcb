package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.group.Group;
import java.util.List;

/** Assertions that several scenarios make. */
final class Expect {
    private Expect() {}

    static List<WriteReport> noLostWrite(Group group, Runnable disturbance) {
        List<WriteReport> reports = group.underWrites(disturbance);
        assertThat(reports).extracting(WriteReport::lost).as("lost writes").containsExactly(0, 0);
        return reports;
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
        // In one request, so that all three are of one status.
        String fields = "{%1$s.status} {%1$s.reason} {%1$s.message}"
                .formatted(".status.conditions[?(@.type=='" + condition + "')]");
        String wanted = "True " + reason + " ";
        String found = eventually(condition + " with " + reason)
                .until(() -> group.get(fields), text -> text.startsWith(wanted));
        assertThat(group.events()).anyMatch(event -> event.contains(" Warning " + reason + " "));
        return found.substring(wanted.length());
    }

    /** Call it after a power cut, or the next pods would not spread over all nodes. */
    static void schedulable(Group group, String node) {
        eventually(node + " to be back")
                .until(() -> group.namespace()
                        .get("node/" + node, "{.status.conditions[?(@.type=='Ready')].status}{.spec.taints}")
                        .equals("True"));
    }
}
