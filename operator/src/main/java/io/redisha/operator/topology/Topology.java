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

    /** An election needs no sentinel to vouch for it, but an asynchronous promotion does. */
    public Optional<Member<NodeReport>> master() {
        List<Member<NodeReport>> claimants = nodes.stream()
                .filter(node -> node.says(NodeReport::isMaster) && !isSuperseded(node))
                .toList();
        return claimants.stream().allMatch(node -> term(node) > 0)
                ? claimants.stream().max(Comparator.comparingLong(Topology::term))
                : namedBySentinels(claimants);
    }

    /** Empty if there is no master, or it replicates asynchronously. */
    public Optional<QuorumReport> masterQuorum() {
        return master().flatMap(Topology::quorum);
    }

    /** Whether a master has the replicas that it needs to acknowledge a write. */
    public boolean commits() {
        return master().filter(master -> master.says(NodeReport::hasEnoughReplicas))
                .isPresent();
    }

    /** Whether a master commits, and neither it nor the operator hears from this member. */
    public boolean commitsWithout(Member<?> member) {
        return !member.answers()
                && commits()
                && masterQuorum().map(QuorumReport::hasCommitted).orElse(true)
                && !master().orElseThrow()
                        .says(report -> report.hearsFrom(member.pod().host()));
    }

    /** Whether the node and the master agree that it votes, with no change pending. True if there is no quorum. */
    public boolean hasJoined(Member<NodeReport> node) {
        return masterQuorum()
                .map(master -> master.settled()
                        && quorum(node).filter(QuorumReport::isSettledVoter).isPresent()
                        && (isMaster(node)
                                || master.votingReplicas().contains(node.pod().host())))
                .orElse(true);
    }

    public static Optional<QuorumReport> quorum(Member<NodeReport> node) {
        return node.answer().map(NodeReport::quorum);
    }

    public static Optional<SourceReport> source(Member<NodeReport> node) {
        return node.answer().map(NodeReport::source);
    }

    public boolean followsSource() {
        return nodes.stream().anyMatch(node -> source(node).isPresent());
    }

    public long countWithSource(SourceReport.State state) {
        return nodes.stream()
                .flatMap(node -> source(node).stream())
                .filter(source -> source.state() == state)
                .count();
    }

    private static long term(Member<NodeReport> node) {
        return quorum(node)
                .filter(QuorumReport::isFounded)
                .map(QuorumReport::term)
                .orElse(0L);
    }

    /** A replica's word is enough: the master of its later term may be out of the operator's reach. */
    private boolean isSuperseded(Member<NodeReport> node) {
        return quorum(node)
                .filter(own -> nodes.stream()
                        .flatMap(other -> quorum(other).stream())
                        .anyMatch(other -> other.supersedes(own)))
                .isPresent();
    }

    /** By those of the newest epoch. Failing that, the one that already serves, which needs no sentinel to go on. */
    private Optional<Member<NodeReport>> namedBySentinels(List<Member<NodeReport>> claimants) {
        long epoch = sentinels.stream()
                .flatMap(sentinel -> sentinel.answer().stream())
                .mapToLong(SentinelReport::configEpoch)
                .max()
                .orElse(0);
        // A sentinel that has just started names its first guess at epoch 0, which must not displace a serving master.
        Comparator<Member<NodeReport>> byClaim = Comparator.<Member<NodeReport>>comparingLong(
                        node -> epoch == 0 ? 0 : votes(node, epoch))
                .thenComparing(Topology::servesAsMaster);
        return claimants.stream()
                .filter(node -> votes(node, epoch) > 0 || servesAsMaster(node))
                .max(byClaim);
    }

    public boolean isMaster(Member<NodeReport> node) {
        return master().filter(node::equals).isPresent();
    }

    /** Both ends must agree: a replica that is cut off believes in its link for a long time. */
    public boolean inSync(Member<NodeReport> node) {
        if (source(node).isPresent()) {
            // A copy of the source must not be served in the place of data that is the group's own.
            return source(node).get().inSync() && countWithSource(SourceReport.State.REFUSED) == 0;
        }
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
