package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.client.Route;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
@Slow
class FullVolumeTest {
    /** A volume is a folder, so its files move to a small file system that is mounted over it. */
    private static final String LIMIT = """
            mkdir /run/limited; mount -t tmpfs -o size=32m volume /run/limited; cp -a . /run/limited
            mount --bind /run/limited "$0"; umount /run/limited; rmdir /run/limited""";

    private static final String FILL = "! cat /dev/zero >ballast";

    @Test
    void aMasterWhoseVolumeFillsIsReplaced(Cluster cluster, Namespace namespace) {
        try (Group group = Group.apply(namespace, Testbed.manifest("cache", "{}"))) {
            Pod full = limitVolume(cluster, group, group.replicas().getFirst());
            Changes.moveMaster(group, full);

            Expect.noLostWrite(group, () -> {
                cluster.nodes().onVolume(namespace, full, FILL);
                assertThat(Expect.warning(group, "Stalled", "VolumeFull")).contains(full.name(), "No space left");
                Changes.awaitOtherMaster(group, full);
                group.awaitWrites(Route.values());
                cluster.nodes().onVolume(namespace, full, "rm ballast");
            });
        }
    }

    @Test
    void aLonePodWhoseVolumeFillsSaysSoAndStillLoadsWhatItStored(Cluster cluster, Namespace namespace) {
        try (Group group = Group.apply(namespace, Testbed.manifest("solo", "{replicas: 1, sentinel: {replicas: 1}}"))) {
            Pod full = limitVolume(cluster, group, group.master());
            group.call(full.ip(), "SET", "precious", "kept");

            Expect.noLostWrite(group, () -> {
                cluster.nodes().onVolume(namespace, full, FILL);
                Expect.warning(group, "Stalled", "VolumeFull");
                assertThatThrownBy(() -> group.call(full.ip(), "SET", "more", "no"))
                        .hasMessageContainingAll("MISCONF", "No space left");

                cluster.processes().kill(namespace, full);
                eventually("a restart").until(() -> namespace.restarts(full) > 0);
                eventually("the data to load")
                        .until(() -> group.info(full.ip()).text("db0").startsWith("keys=3,"));
                Expect.warning(group, "Stalled", "VolumeFull");
                cluster.nodes().onVolume(namespace, full, "rm ballast");
            });

            assertThat(group.call(full.ip(), "GET", "precious")).isEqualTo("kept");
        }
    }

    private static Pod limitVolume(Cluster cluster, Group group, Pod pod) {
        try (Fault _ = cluster.nodes().cordon(List.of(pod.node()))) {
            group.delete(List.of(pod));
            cluster.nodes().onVolume(group.namespace(), pod, LIMIT);
        }
        group.awaitHealthy();
        return group.namespace().pod(pod.name());
    }
}
