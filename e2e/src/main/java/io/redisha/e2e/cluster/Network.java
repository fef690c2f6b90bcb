package io.redisha.e2e.cluster;

import java.util.List;
import java.util.stream.Stream;

/** Faults of the pods' network. Packets are dropped silently, on the node of the pods that are named first. */
public final class Network {
    private static final String ADDRESSES = "/var/lib/cni/networks/*";

    private final ClusterProvider provider;

    Network(ClusterProvider provider) {
        this.provider = provider;
    }

    public Fault partition(List<Pod> side, List<Pod> otherSide) {
        return Fault.all(side.stream()
                .flatMap(one -> otherSide.stream()
                        .flatMap(other -> Stream.of(
                                drop(one.node(), "--source", one.ip(), "--destination", other.ip()),
                                drop(one.node(), "--source", other.ip(), "--destination", one.ip()))))
                .toList());
    }

    /** Drops large packets one way, so that a handshake succeeds and a bulk transfer hangs. */
    public Fault stallTransfers(Pod from, Pod to) {
        return drop(
                from.node(),
                "--source",
                from.ip(),
                "--destination",
                to.ip(),
                "--match",
                "length",
                "--length",
                "1000:65535");
    }

    public Fault silenceDns(List<Pod> pods) {
        return Fault.all(List.of(dropToPort(pods, "udp", 53), dropToPort(pods, "tcp", 53)));
    }

    /** Their watches stay open, and hear nothing. */
    public Fault silenceApiServer(List<Pod> pods) {
        return dropToPort(pods, "tcp", 6443);
    }

    /** Waits until the node has this address back from its last pod, and has it given to the next. */
    public void giveNextPod(String node, String ip) {
        int dot = ip.lastIndexOf('.') + 1;
        String before = ip.substring(0, dot) + (Integer.parseInt(ip.substring(dot)) - 1);
        provider.onNode(node)
                .with("timeout", "60", "sh", "-ec")
                .with("cd " + ADDRESSES + "; while [ -e $0 ]; do sleep 0.1; done; printf $1 >last_reserved_ip.0")
                .with(ip, before)
                .run();
    }

    private Fault dropToPort(List<Pod> pods, String protocol, int port) {
        return Fault.all(pods.stream()
                .map(pod -> drop(pod.node(), "--source", pod.ip(), "--protocol", protocol, "--dport", "" + port))
                .toList());
    }

    private Fault drop(String node, String... match) {
        Command iptables = provider.onNode(node).with("iptables", "--wait", "--table", "mangle");
        iptables.with("--insert", "FORWARD", "--jump", "DROP").with(match).run();
        return iptables.with("--delete", "FORWARD", "--jump", "DROP").with(match)::run;
    }
}
