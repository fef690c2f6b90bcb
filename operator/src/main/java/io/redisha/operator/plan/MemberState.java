package io.redisha.operator.plan;

import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.Topology;

/** A data node's part in the group, as the status gives it. */
enum MemberState {
    SERVING("Serving"),
    IN_SYNC("InSync"),
    JOINING("Joining"),
    SYNCING("Syncing"),
    LOADING("Loading"),
    AWAITING_MASTER("AwaitingMaster"),
    OUT_OF_SYNC("OutOfSync"),
    DEPOSED("Deposed"),
    DOWN("Down");

    private final String word;

    MemberState(String word) {
        this.word = word;
    }

    String word() {
        return word;
    }

    static MemberState of(Topology topology, Member<NodeReport> node) {
        NodeReport report = node.report();
        if (report == null) {
            return DOWN;
        }
        return switch (report.activity()) {
            case MASTER -> topology.isMaster(node) ? SERVING : DEPOSED;
            case FOLLOWING, LINK_DOWN -> {
                if (!topology.inSync(node)) {
                    yield OUT_OF_SYNC;
                }
                yield topology.hasJoined(node) ? IN_SYNC : JOINING;
            }
            case SYNCING -> SYNCING;
            case LOADING -> LOADING;
            case AWAITING_MASTER -> topology.inSync(node) ? IN_SYNC : AWAITING_MASTER;
        };
    }
}
