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

    /** A master gives a handover up if the machine stalls for a second, and refuses another while one is under way. */
    static void moveMaster(Group group, Pod successor) {
        String[] address = group.info(successor.ip()).text("announced_address").split(":", -1);
        Group.eventually(successor.name() + " to be master").until(() -> {
            Pod master = group.master();
            boolean moved = master.name().equals(successor.name());
            if (!moved) {
                group.call(master.ip(), "FAILOVER", "TO", address[0], address[1]);
            }
            return moved;
        });
        group.awaitHealthy();
    }

    static List<String> processes(Group group) {
        return group.dataPods().stream()
                .map(pod -> group.info(pod.ip()).text("run_id"))
                .toList();
    }
}
