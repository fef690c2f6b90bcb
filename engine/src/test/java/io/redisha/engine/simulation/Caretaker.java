package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;

import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Policy;
import java.util.List;

/**
 * Does what the operator would: it brings each node's settings up to date. In runs with no real sentinels it stands in
 * for them too, and is no more careful than they may be: it picks any node as the candidate.
 */
final class Caretaker {
    private final Cluster cluster;
    private final Dice dice;
    private final long periodMicros;
    private long nextTakeoverMicros;

    Caretaker(Cluster cluster) {
        this.cluster = cluster;
        dice = cluster.world.dice;
        periodMicros = dice.spread(40 * MILLI, 300 * MILLI);
    }

    void keepWatch() {
        cluster.world.clock.after(dice.spread(periodMicros / 4, periodMicros), () -> {
            configure();
            if (!cluster.setup.sentinels()) {
                standInForSentinels();
            } else if (!cluster.setup.listed()) {
                introduceSpare();
            }
            keepWatch();
        });
    }

    boolean isConfigured(Program node) {
        Policy policy = node.member().policy();
        return policy.w() == cluster.w
                && (!cluster.setup.listed()
                        || policy.members()
                                .equals(cluster.members.stream()
                                        .map(host -> host.address)
                                        .toList()));
    }

    private void configure() {
        for (Program node : cluster.nodes()) {
            if (!node.isPaused() && !isConfigured(node) && dice.chance(0.7)) {
                String members = cluster.setup.listed() ? Cluster.addresses(cluster.members) : "";
                String w = Integer.toString(cluster.w);
                cluster.command(node.host, "CONFIG", "SET", "min-replicas-to-write", w, "group-members", members);
            }
        }
    }

    /** Sentinels learn of replicas from the master, and the spare is configured with the first master's address. */
    private void introduceSpare() {
        Host spare = cluster.dataHosts.getLast();
        Program leader = cluster.leader();
        if (spare.isUp() && leader != null) {
            repoint(spare.program(), leader);
        }
    }

    private void standInForSentinels() {
        Program leader = cluster.leader();
        List<Program> nodes = cluster.nodes();
        if (leader != null && !isSuspect(leader)) {
            if (!cluster.setup.listed()) {
                nodes.forEach(node -> repoint(node, leader));
            }
            return;
        }
        long now = cluster.world.clock.nowMicros();
        nodes.removeIf(
                node -> node == leader || node.isPaused() || !node.member().needsElection());
        if (!nodes.isEmpty() && now >= nextTakeoverMicros) {
            nextTakeoverMicros = now + dice.spread(20 * MILLI, 1500 * MILLI);
            cluster.command(dice.pick(nodes).host, "QUORUM", "TAKEOVER", "0", Long.toString(latestTerm()));
        }
    }

    private boolean isSuspect(Program leader) {
        for (Network.Obstacle obstacle : cluster.world.network.obstacles()) {
            if (obstacle.from == leader.host && obstacle.text.isEmpty() && dice.chance(0.3)) {
                return true;
            }
        }
        return leader.isPaused();
    }

    private void repoint(Program node, Program leader) {
        Address master = leader.host.address;
        if (node.host != leader.host && !master.equals(node.replication.masterAddress()) && dice.chance(0.2)) {
            cluster.command(node.host, "REPLICAOF", master.host(), Integer.toString(master.port()));
        }
    }

    long latestTerm() {
        long term = 0;
        for (Program node : cluster.nodes()) {
            term = Math.max(term, node.member().marker().term().number());
        }
        return term;
    }
}
