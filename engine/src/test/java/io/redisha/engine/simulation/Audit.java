package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;
import static io.redisha.engine.simulation.Clock.SECOND;

import io.redisha.engine.resp.Reply;
import java.util.ArrayList;
import java.util.List;

/** The end of a run, when nothing goes wrong any more: the group must recover, and must have kept what it showed. */
final class Audit {
    private static final long RECOVERY_MICROS = 60 * SECOND;
    private static final int MAX_DIFFERENCES = 5;

    private final Cluster cluster;
    private final Clock clock;
    private final long deadlineMicros;
    private int differences;

    private Audit(Cluster cluster) {
        this.cluster = cluster;
        clock = cluster.world.clock;
        deadlineMicros = clock.nowMicros() + RECOVERY_MICROS;
    }

    /** Returns the final value of each key, or nothing if the group was rightly replaced by a new one. */
    static List<String> of(Cluster cluster) {
        Audit audit = new Audit(cluster);
        List<String> values = List.of();
        // An order that was given during the faults can still move the master.
        while (values.isEmpty() && audit.awaitHealth()) {
            values = audit.attempt();
        }
        return values;
    }

    private boolean awaitHealth() {
        long left = deadlineMicros - clock.nowMicros();
        if (left <= 0 || !clock.runUntil(this::isOver, left)) {
            cluster.nodes()
                    .forEach(node -> cluster.world.trace.note(
                            node, () -> "is left at " + node.member().status()));
            throw Invariant.WRITES_RESUME.violated("the group has not recovered a minute after the last fault");
        }
        return !cluster.watcher.refounded;
    }

    private boolean isOver() {
        cluster.watcher.checkForWipeOut();
        return cluster.watcher.refounded || cluster.isHealthy();
    }

    private List<String> attempt() {
        Program leader = cluster.leader();
        List<String> values = new ArrayList<>();
        Session session = new Session(cluster, leader.host);
        session.write(Ledger.KEYS.getFirst(), () -> Ledger.KEYS.forEach(key -> session.readWithRole(key, values::add)));
        clock.runUntil(() -> values.size() == Ledger.KEYS.size(), 200 * MILLI);
        session.close();
        long offset = leader.replication.stream().offset();
        List<Reply> copies = new ArrayList<>();
        List<String> command = new ArrayList<>(Ledger.KEYS);
        command.addFirst("MGET");
        if (values.size() < Ledger.KEYS.size() || !clock.runUntil(() -> haveAllReached(offset), 200 * MILLI)) {
            return List.of();
        }
        cluster.members.forEach(host -> cluster.command(host, copies::add, command.toArray(String[]::new)));
        if (!clock.runUntil(() -> copies.size() == cluster.members.size(), 200 * MILLI)
                || copies.stream().anyMatch(Reply.Failure.class::isInstance)) {
            return List.of();
        }
        cluster.ledger.checkFinal(values);
        for (Reply copy : copies) {
            if (!((Reply.Array) copy)
                    .elements().stream().map(Session::text).toList().equals(values)) {
                // A write that was delayed on its way can explain a difference, but not again and again.
                if (++differences < MAX_DIFFERENCES) {
                    clock.run(100 * MILLI);
                    return List.of();
                }
                throw Invariant.ONE_COMMITTED_HISTORY.violated("a node has " + copy + ", the master " + values);
            }
        }
        return values;
    }

    private boolean haveAllReached(long offset) {
        return cluster.members.stream()
                .allMatch(host ->
                        host.isUp() && host.program().replication.stream().offset() >= offset);
    }
}
