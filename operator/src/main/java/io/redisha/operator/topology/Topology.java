package io.redisha.operator.topology;

import io.redisha.operator.resources.Names;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A group as last seen.
 *
 * @param current whether every pod with an address has been asked since the operator last acted on the group
 */
public record Topology(List<Member<NodeReport>> nodes, List<Member<SentinelReport>> sentinels, boolean current) {

    /**
     * The node that says it is master and that the sentinels with the newest epoch name. Failing that, the one that
     * already serves as master, which needs no sentinel to go on.
     */
    public Optional<Member<NodeReport>> master() {
        long epoch = sentinels.stream()
                .flatMap(sentinel -> sentinel.answer().stream())
                .mapToLong(SentinelReport::configEpoch)
                .max()
                .orElse(0);
        // A sentinel that has just started names its first guess at epoch 0, which must not displace a serving master.
        Comparator<Member<NodeReport>> byClaim = Comparator.<Member<NodeReport>>comparingLong(
                        node -> epoch == 0 ? 0 : votes(node, epoch))
                .thenComparing(Topology::servesAsMaster);
        return nodes.stream()
                .filter(node -> node.says(NodeReport::isMaster))
                .filter(node -> votes(node, epoch) > 0 || servesAsMaster(node))
                .max(byClaim);
    }

    public boolean isMaster(Member<NodeReport> node) {
        return master().filter(node::equals).isPresent();
    }

    /** Both ends must agree: a replica that is cut off believes in its link for a long time. */
    public boolean inSync(Member<NodeReport> node) {
        return master().filter(master -> master.says(
                                report -> report.hearsFrom(node.pod().host()))
                        && node.says(report -> report.activity() == NodeReport.Activity.FOLLOWING
                                && report.masterHost().equals(master.pod().host())))
                .isPresent();
    }

    public int replicasInSync() {
        return (int) nodes.stream().filter(this::inSync).count();
    }

    public boolean namesMaster(Member<SentinelReport> sentinel) {
        return master().filter(master -> sentinel.says(
                        report -> report.masterHost().equals(master.pod().host())))
                .isPresent();
    }

    private long votes(Member<NodeReport> node, long epoch) {
        return sentinels.stream()
                .filter(sentinel -> sentinel.says(report -> report.configEpoch() == epoch
                        && report.masterHost().equals(node.pod().host())))
                .count();
    }

    private static boolean servesAsMaster(Member<NodeReport> node) {
        return Names.MASTER.equals(node.pod().role());
    }
}
