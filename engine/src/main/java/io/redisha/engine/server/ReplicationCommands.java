package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.ALLOW_BUSY;
import static io.redisha.engine.command.Flag.BETWEEN_NODES;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_ASYNC_LOADING;
import static io.redisha.engine.command.Flag.NO_MULTI;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.Category;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Candidacy;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.replication.Replica;
import io.redisha.engine.replication.Replication;
import io.redisha.engine.replication.ReplicationReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Redis' commands for replication: those that set a node's role, and those that a replica sends its master. */
final class ReplicationCommands {

    private final DataNode node;
    private final Replication replication;
    private final QuorumCommands quorum;

    ReplicationCommands(DataNode node, QuorumCommands quorum) {
        this.node = node;
        this.quorum = quorum;
        replication = node.replication;
    }

    void register(CommandTable table) {
        Flag[] changesMaster = {ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, LOADING, STALE};
        table.family("admin")
                .add("replicaof", 3, this::replicaOf, changesMaster)
                .add("slaveof", 3, this::replicaOf, changesMaster)
                .add("replconf", -1, this::configure, ADMIN, NO_SCRIPT, ALLOW_BUSY, LOADING, STALE, BETWEEN_NODES)
                .add("psync", -3, this::resync, ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, STALE, NO_MULTI)
                .add("sync", 1, call -> sync(call, null, -1), ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, NO_MULTI)
                .add("failover", -1, this::failover, ADMIN, NO_SCRIPT, STALE, NO_MULTI)
                .add("role", 1, this::role, NO_SCRIPT, LOADING, STALE, FAST)
                .also(Category.ADMIN, Category.DANGEROUS);
    }

    private void resync(Call call) {
        sync(call, call.text(1), call.integer(2));
    }

    private void role(Call call) {
        new ReplicationReport(node.server.settings, replication).describeRole(call.reply());
    }

    private void replicaOf(Call call) {
        Member member = node.handshake.requireFreeMember();
        if (node.handover.isUnderWay() || node.shutdown.isUnderWay()) {
            throw CommandException.error("REPLICAOF not allowed while failing over or shutting down.");
        }
        if (call.arg(1).is("no") && call.arg(2).is("one")) {
            if (!replication.isMaster()
                    && member.needsElection()
                    && member.policy().w() > 0) {
                quorum.stand(
                        call,
                        Candidacy.byAdministrator(Candidacy.Kind.ASKED),
                        term -> call.reply().ok());
                return;
            }
            if (!replication.isMaster()) {
                replication.promoteWithoutElection();
            }
        } else if (address(call, 1).equals(replication.masterAddress())) {
            call.reply().status("OK Already connected to specified master");
            return;
        } else {
            // An administrator who gives the order is not one of the clients to be sent away.
            Client.of(call).usesData = false;
            replication.follow(address(call, 1));
        }
        node.prepareKeyspace();
        call.reply().ok();
    }

    private static Address address(Call call, int index) {
        int port = (int) call.integer(index + 1, 0, Address.MAX_PORT, CommandException.error("Invalid master port"));
        try {
            return new Address(call.text(index), port);
        } catch (IllegalArgumentException e) {
            throw CommandException.error("Invalid master host");
        }
    }

    private void configure(Call call) {
        Client client = Client.of(call);
        if (call.count() % 2 == 0) {
            throw CommandException.SYNTAX;
        }
        if (call.count() > 1 && call.arg(1).is("ack")) {
            if (client.replica != null) {
                long offset = call.integer(2);
                long durableOffset = call.count() > 4 && call.arg(3).is("fack") ? call.integer(4) : -1;
                replication.replicas().acknowledge(client.replica, offset, durableOffset);
            }
        } else if (call.count() > 1 && call.arg(1).is("getack")) {
            if (client.master != null) {
                client.master.listener().onAckRequest();
            }
        } else {
            String status = "OK";
            for (int i = 1; i < call.count(); i += 2) {
                status = node.handshake.configure(replica(client), call.text(i), call.text(i + 1));
            }
            call.reply().status(status);
        }
    }

    private void sync(Call call, @Nullable String historyId, long nextOffset) {
        Client client = Client.of(call);
        if (client.isReplica()) {
            return;
        }
        // From here on the link carries the stream, so earlier replies must have gone.
        client.flush();
        if (client.holdsReplies()) {
            throw CommandException.error("SYNC and PSYNC are invalid with pending output");
        }
        // A Redis master that hands over to this node asks in this way.
        if (call.count() > 3 && call.arg(3).is("failover")) {
            if (!replication.stream().history().id().equalsIgnoreCase(historyId)) {
                throw CommandException.error("PSYNC FAILOVER replid must match my replid.");
            }
            if (!replication.isMaster() && !node.handshake.requireFreeMember().needsElection()) {
                replication.promoteWithoutElection();
            }
        }
        node.handshake.attach(replica(client), historyId, nextOffset);
        node.prepareKeyspace();
    }

    private static Replica replica(Client client) {
        if (client.replica == null) {
            client.replica = new Replica(client.link, client::close);
        }
        return client.replica;
    }

    private void failover(Call call) {
        if (call.count() == 2 && call.arg(1).is("abort")) {
            abortFailover(call);
            return;
        }
        Address target = null;
        long timeoutMillis = 0;
        boolean force = false;
        int at = 1;
        while (at < call.count()) {
            if (call.arg(at).is("to") && at + 2 < call.count() && target == null) {
                target = address(call, at + 1);
                at += 3;
            } else if (call.arg(at).is("timeout") && at + 1 < call.count() && timeoutMillis == 0) {
                if (call.integer(at + 1) <= 0) {
                    throw CommandException.error("FAILOVER timeout must be greater than 0");
                }
                timeoutMillis = call.timeoutMillis(at + 1);
                at += 2;
            } else if (call.arg(at).is("force") && !force) {
                force = true;
                at++;
            } else {
                throw CommandException.SYNTAX;
            }
        }
        checkFailover(target, timeoutMillis, force);
        node.handover.start(target, timeoutMillis, force);
        node.prepareKeyspace();
        call.reply().ok();
    }

    private void abortFailover(Call call) {
        if (!node.handover.isUnderWay()) {
            throw CommandException.error("No failover in progress.");
        }
        if (node.handover.isPromoting()) {
            throw CommandException.error("The replica is already taking over.");
        }
        node.handover.abort("FAILOVER ABORT");
        call.reply().ok();
    }

    private void checkFailover(@Nullable Address target, long timeoutMillis, boolean force) {
        List<Replica> replicas = replication.replicas().all();
        if (node.handover.isUnderWay() || node.shutdown.isUnderWay()) {
            throw CommandException.error("FAILOVER already in progress.");
        }
        if (!replication.isMaster()) {
            throw CommandException.error("FAILOVER is not valid when server is a replica.");
        }
        if (replicas.isEmpty()) {
            throw CommandException.error("FAILOVER requires connected replicas.");
        }
        if (force && (timeoutMillis == 0 || target == null)) {
            throw CommandException.error("FAILOVER with force option requires both a timeout and target HOST and IP.");
        }
        if (target != null) {
            Replica replica = replicas.stream()
                    .filter(candidate -> candidate.address().equals(target))
                    .findFirst()
                    .orElseThrow(() -> CommandException.error("FAILOVER target HOST and PORT is not a replica."));
            if (!replica.isOnline()) {
                throw CommandException.error("FAILOVER target replica is not online.");
            }
            if (!node.handover.canTakeOver(replica)) {
                throw CommandException.error("FAILOVER target replica is not a voter.");
            }
        }
    }
}
