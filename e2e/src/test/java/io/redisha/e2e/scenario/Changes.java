package io.redisha.e2e.scenario;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.Arrays;
import java.util.List;

/** What several scenarios do to a group, or ask of it. */
final class Changes {
    private Changes() {}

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

    static Pod moveMasterTo(String node, Group group) {
        Pod wanted = group.dataPods().stream()
                .filter(pod -> pod.node().equals(node))
                .findFirst()
                .orElseThrow();
        moveMaster(group, wanted);
        return wanted;
    }

    static boolean isSyncing(Group group, Pod replica) {
        return group.info(replica.ip()).number("master_sync_in_progress") == 1;
    }

    /** Puts a replica into a full sync that hangs until the fault is closed. */
    static Fault stallFullSync(Cluster cluster, Group group, Pod replica) {
        Fault stall = cluster.network().stallTransfers(group.master(), replica);
        group.client().churn(BacklogTest.PAST_THE_BACKLOG);
        group.call(replica.ip(), "CLIENT", "KILL", "TYPE", "master");
        Group.eventually("a full sync to start").until(() -> isSyncing(group, replica));
        return stall;
    }

    static void forceDelete(Group group, List<Pod> pods) {
        group.namespace()
                .kubectl("delete", "pods", "--force")
                .with(pods.stream().map(Pod::name).toArray(String[]::new))
                .run();
    }

    static void awaitOtherMaster(Group group, Pod old) {
        Group.eventually("a replica to take over")
                .until(() -> !group.master().name().equals(old.name()));
    }

    /** By the very command that the condition gives. */
    static void acceptLoss(Group group, String reason) {
        String message = Expect.warning(group, "PossibleDataLoss", reason);
        String[] command = message.substring(message.indexOf("kubectl ")).split(" ", -1);
        group.namespace()
                .kubectl(Arrays.copyOfRange(command, 1, command.length))
                .run();
        Group.eventually("the condition to clear")
                .until(() -> group.condition("PossibleDataLoss", "status").equals("False"));
    }

    static List<String> processes(Group group) {
        return group.dataPods().stream()
                .map(pod -> group.info(pod.ip()).text("run_id"))
                .toList();
    }
}
