package io.redisha.operator.plan;

import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.QuorumReport;
import io.redisha.operator.topology.Topology;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which pods the master and replicas Services select. */
public final class Routing {
    /** @param role the pod's new role label, or null to take it out of both Services */
    public record Relabel(PodState pod, @Nullable String role) {}

    private Routing() {}

    /**
     * In order. An asynchronous master loses its label before the next gets it, since both could acknowledge writes. An
     * elected master gets its label first: the old one can acknowledge nothing, and kube-proxy would hold on to a
     * Service with no pod for a whole sync period.
     */
    public static List<Relabel> changes(Topology topology) {
        Comparator<Relabel> oldMasterFirst =
                Comparator.comparing(change -> !Names.MASTER.equals(change.pod().role()));
        Comparator<Relabel> newMasterFirst = Comparator.comparing(change -> !Names.MASTER.equals(change.role()));
        return topology.nodes().stream()
                .map(node -> new Relabel(node.pod(), role(topology, node)))
                .filter(change -> !Objects.equals(change.role(), change.pod().role()))
                .sorted(
                        topology.masterQuorum().filter(QuorumReport::isFounded).isPresent()
                                ? newMasterFirst.thenComparing(oldMasterFirst)
                                : oldMasterFirst.thenComparing(newMasterFirst))
                .toList();
    }

    private static @Nullable String role(Topology topology, Member<NodeReport> node) {
        if (topology.isMaster(node)) {
            return Names.MASTER;
        }
        if (topology.inSync(node)) {
            return Names.REPLICA;
        }
        return keepsItsRole(topology, node) ? node.pod().role() : null;
    }

    /** That the operator cannot reach a pod does not show that clients cannot, so only evidence takes a role away. */
    private static boolean keepsItsRole(Topology topology, Member<NodeReport> node) {
        Optional<Member<NodeReport>> master = topology.master();
        if (!Names.REPLICA.equals(node.pod().role())) {
            return master.isEmpty() && (!node.answers() || node.says(NodeReport::handingOver));
        }
        if (!node.answers()) {
            return master.isEmpty()
                    || master.get().says(report -> report.hearsFrom(node.pod().host()));
        }
        // Reads go on while there is no master to be in sync with.
        return master.isEmpty() && node.says(Routing::holdsServableData);
    }

    private static boolean holdsServableData(NodeReport report) {
        return switch (report.activity()) {
            case FOLLOWING, LINK_DOWN -> report.hasSynced();
            case MASTER, SYNCING, LOADING, AWAITING_MASTER -> false;
        };
    }
}
