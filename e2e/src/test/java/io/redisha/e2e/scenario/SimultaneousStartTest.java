package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.client.Wire;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@OnCluster
@Slow
@LeavesGroupChanged
class SimultaneousStartTest {
    private static final int STARTS = Integer.getInteger("starts", 100);

    /** In the first tenth no pod has data, as in a new group. Clients write through the rest. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void podsThatAllStartAtTheSameMomentElectExactlyOneMaster(Group group) {
        int emptyStarts = Math.ceilDiv(STARTS, 10);
        for (int start = 0; start < emptyStarts; start++) {
            group.namespace().kubectl("delete", "pvc", "--all", "--wait=false").run();
            assertThat(restartAndCount(group)).isOne();
        }
        // The status may still be of an earlier start, whose loss has another name.
        eventually("the group to be whole")
                .until(() -> group.condition("Ready", "status").equals("True")
                        && group.condition("Degraded", "status").equals("False"));
        Changes.acceptLoss(group, "GroupStartedAfresh");

        List<WriteReport> reports = Expect.noLostWrite(group, () -> {
            for (int start = 1; start <= STARTS - emptyStarts; start++) {
                assertThat(restartAndCount(group)).isEqualTo(1 + start);
            }
        });
        IO.println("Through the starts with data: " + reports);
    }

    /** Returns how many starts the data has been through. */
    private static int restartAndCount(Group group) {
        Changes.forceDelete(group, group.members());
        return Integer.parseInt(group.call(awaitOneMasterWithTwoReplicas(group).ip(), "INCR", "starts"));
    }

    private static Pod awaitOneMasterWithTwoReplicas(Group group) {
        List<Pod> masters = new ArrayList<>();
        eventually("a master with two replicas").until(() -> {
            List<Pod> pods = group.dataPods();
            pods.stream()
                    .filter(pod -> isMaster(group, pod)
                            && masters.stream().noneMatch(seen -> seen.ip().equals(pod.ip())))
                    .forEach(masters::add);
            return masters.size() > 1 || (pods.size() == 3 && pods.stream().allMatch(Pod::ready) && !masters.isEmpty());
        });
        assertThat(masters).as("the pods that said they were master").hasSize(1);
        assertThat(group.info(masters.getFirst().ip()).number("connected_slaves"))
                .isEqualTo(2);
        return masters.getFirst();
    }

    private static boolean isMaster(Group group, Pod pod) {
        try {
            return !pod.ip().isEmpty() && group.info(pod.ip()).isMaster();
        } catch (Wire.ClientFailed notListeningYet) {
            return false;
        }
    }
}
