package io.redisha.operator.topology;

import java.util.Set;

/**
 * What a node that becomes master only by election says of its quorum.
 *
 * @param group empty until the node has data of a group
 * @param voters hosts, of the newer roster during a change
 * @param votingReplicas on a master, the hosts whose present process it lists
 * @param settled whether no change of the voters or of w is pending
 * @param hasCommitted on a master, whether a write quorum knows of its term
 * @param lossTerm the latest term that began with a possible loss, or 0
 * @param blocked why its last election was blocked, or empty
 */
public record QuorumReport(
        String group,
        long term,
        boolean voter,
        Set<String> voters,
        Set<String> votingReplicas,
        boolean settled,
        boolean writable,
        boolean hasCommitted,
        long lossTerm,
        String blocked) {

    public boolean isFounded() {
        return !group.isEmpty();
    }

    boolean isSettledVoter() {
        return voter && settled;
    }

    boolean supersedes(QuorumReport other) {
        return group.equals(other.group) && term > other.term;
    }
}
