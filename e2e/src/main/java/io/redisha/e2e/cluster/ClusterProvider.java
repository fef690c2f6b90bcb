package io.redisha.e2e.cluster;

import java.util.List;
import java.util.Optional;

/** A way to run the nodes in {@link #NODES}. Whatever works alike on every provider belongs in {@link Cluster}. */
interface ClusterProvider {
    List<String> NODES = List.of("n1", "n2", "n3");

    /** Its value of CLUSTER_PROVIDER. */
    String name();

    /** Whether it has started a cluster and not stopped it. A reboot leaves one that exists and does not answer. */
    boolean exists();

    /** Starts a cluster that outlives this process, and leaves what hack/cluster/in.sh needs in the state folder. */
    void start();

    void stop();

    /** Runs a program that finds kubectl and helm on its PATH, and this cluster in its kubeconfig. */
    default Command inside() {
        return Command.script("hack/cluster/in.sh");
    }

    /** Runs a program as root on a node. Every node has ctr and iptables. */
    Command onNode(String node);

    Optional<PowerSwitch> powerSwitch();
}
