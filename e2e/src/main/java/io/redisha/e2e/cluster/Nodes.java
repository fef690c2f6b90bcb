package io.redisha.e2e.cluster;

import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;

/** The local cluster's machines: their scheduling, their disks and their power. */
public final class Nodes {
    private final ClusterProvider provider;
    private final Command kubectl;

    Nodes(ClusterProvider provider) {
        this.provider = provider;
        this.kubectl = provider.inside().with("kubectl");
    }

    public List<String> names() {
        return ClusterProvider.NODES;
    }

    /** No pod starts on these nodes meanwhile. */
    public Fault cordon(List<String> nodes) {
        Cluster.requireLocal("cordon the nodes of");
        String[] names = nodes.toArray(String[]::new);
        kubectl.with("cordon").with(names).run();
        return kubectl.with("uncordon").with(names)::run;
    }

    /** Runs a shell script on a data pod's node, in the folder of its volume. */
    public String onVolume(Namespace namespace, Pod pod, String script) {
        String volume = namespace.get("pvc/data-" + pod.name(), "{.spec.volumeName}");
        String folder = namespace.get("pv/" + volume, "{.spec.local.path}{.spec.hostPath.path}");
        return provider.onNode(pod.node())
                .with("sh", "-ec", "cd \"$0\"; " + script, folder)
                .run();
    }

    public boolean canPowerOff() {
        return provider.powerSwitch().isPresent();
    }

    /** Closing the fault returns once the node takes pods again, so that the next ones spread over all nodes. */
    public Fault powerOff(String node) {
        Fault cut = provider.powerSwitch().orElseThrow().powerOff(node);
        return () -> {
            cut.close();
            Command state = kubectl.with("get", "node/" + node)
                    .with("--output=jsonpath={.status.conditions[?(@.type=='Ready')].status}{.spec.taints}");
            Command runtime = provider.onNode(node).with("ctr", "version");
            Awaitility.await(node + " to be back")
                    .pollInterval(Duration.ofMillis(500))
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> runtime.succeeds() && state.run().equals("True"));
        };
    }
}
