package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.net.Link;
import io.redisha.engine.replication.Applier;
import io.redisha.engine.replication.Replication;

/** Passes what happens in replication, such as a commit or a change of role, on to the parts of a data node. */
final class ReplicationHost implements Replication.Host {
    /** Where a node tells the sentinels that watch it of a change of role, so that they need not poll for it. */
    private static final Slice ROLE_CHANNEL = Slice.of("__redisha__:role");

    private final DataNode node;
    private final Server server;

    ReplicationHost(DataNode node) {
        this.node = node;
        server = node.server;
    }

    @Override
    public Applier openApplier(Link link, int database, Applier.Listener listener) {
        Client client = server.clients.open(link);
        server.access.grantEverything(client);
        return new MasterClient(client, database, listener);
    }

    @Override
    public void flushSoon() {
        server.clients.flushSoon();
    }

    @Override
    public void beforeDataReplaced() {
        node.saves.cancel();
        server.keyspace.databases().forEach(server.writes::databaseChanging);
    }

    @Override
    public void onReplicaProgress() {
        if (!node.replication.member().isWritable()) {
            // Commands that wait for room are now to be refused.
            server.clients.retryPostponed();
        }
        node.waits.check();
        node.handover.check();
        node.shutdown.check();
    }

    @Override
    public void onPromoted() {
        node.forwarding.stop();
        node.admission.onDataCurrent();
        node.durability.review();
        announceRole();
    }

    @Override
    public void onSynced() {
        node.admission.onDataCurrent();
        server.loop.execute(node.handover::check);
    }

    @Override
    public void onDemoted() {
        server.heldReplies.abandon();
        node.waits.abort();
        server.blocking.dismissAll(node.isInGroup());
        if (node.isInGroup()) {
            node.admission.onDeposed();
        }
        if (!node.handover.isPromoting()) {
            node.dismissClients();
        }
        announceRole();
    }

    private void announceRole() {
        node.prepareKeyspace();
        server.pubSub.publish(ROLE_CHANNEL, Slice.of(node.role()), 0);
    }

    @Override
    public void holdReplies() {
        server.heldReplies.begin(true);
        announceRole();
    }

    @Override
    public void onCommitted(long offset) {
        server.heldReplies.onCommitted(offset);
    }

    @Override
    public void releaseReplies() {
        node.durability.review();
    }

    @Override
    public void onLogProgress() {
        node.durability.review();
        node.waits.check();
        server.clients.retryPostponed();
    }
}
