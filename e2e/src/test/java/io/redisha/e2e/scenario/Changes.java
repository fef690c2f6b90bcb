package io.redisha.e2e.scenario;

import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;

/** What several scenarios do to a group, or ask of it. */
final class Changes {
    private Changes() {}

    /** Like {@link Group#edit}, for an edit after which the group is not to be healthy. */
    static void patch(Group group, String spec) {
        group.namespace()
                .kubectl("patch", "redisha/" + group.get("{.metadata.name}"), "--type=merge")
                .with("--patch", "spec: " + spec)
                .run();
    }

    static void moveMaster(Group group, Pod successor) {
        if (!group.master().name().equals(successor.name())) {
            String[] address =
                    group.info(successor.ip()).text("announced_address").split(":", -1);
            group.call(group.master().ip(), "FAILOVER", "TO", address[0], address[1]);
            Group.eventually("the master to move")
                    .until(() -> group.master().name().equals(successor.name()));
            group.awaitHealthy();
        }
    }

    static List<String> processes(Group group) {
        return group.dataPods().stream()
                .map(pod -> group.info(pod.ip()).text("run_id"))
                .toList();
    }
}
