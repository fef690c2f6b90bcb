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
                .untilAsserted(
                        () -> assertThat(group.namespace().get("events", "{.items[?(@.reason=='FailedOver')].message}"))
                                .containsPattern(messagePattern));
    }

    static void settingEverywhere(Group group, String name, String value) {
        eventually(name + " to be " + value)
                .untilAsserted(() -> assertThat(group.dataPods())
                        .extracting(pod -> group.call(pod.ip(), "CONFIG", "GET", name))
                        .containsOnly("[" + name + ", " + value + "]"));
    }

    /** Waits for a condition to hold for this reason and for its event, and returns the condition's message. */
    static String warning(Group group, String condition, String reason) {
        eventually(condition + " with " + reason)
                .until(() -> group.condition(condition, "status").equals("True")
                        && group.condition(condition, "reason").equals(reason));
        assertThat(group.namespace().get("events", "{.items[?(@.type=='Warning')].reason}"))
                .contains(reason);
        return group.condition(condition, "message");
    }
}
