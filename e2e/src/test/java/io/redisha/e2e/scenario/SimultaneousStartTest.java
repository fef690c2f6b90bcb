package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.client.Wire;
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

    /** In every tenth no pod has data, as in a new group. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void podsThatAllStartAtTheSameMomentElectExactlyOneMaster(Group group) {
        String previous = "null";
        for (int start = 1; start <= STARTS; start++) {
            if (start % 10 == 0) {
                group.namespace()
                        .kubectl("delete", "pvc", "--all", "--wait=false")
                        .run();
                previous = "null";
            }
            Changes.forceDelete(group, group.members());

            Pod master = awaitOneMasterWithTwoReplicas(group);

            String value = "start " + start;
            assertThat(group.call(master.ip(), "SET", "start", value, "GET"))
                    .as(value)
                    .isEqualTo(previous);
            previous = value;
        }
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
