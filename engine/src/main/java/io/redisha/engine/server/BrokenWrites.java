package io.redisha.engine.server;

import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deals with a write that throws on a master, as when the heap is full. Nobody knows how much of it the data has, and
 * the stream may end in the middle of a command.
 *
 * <p>A master whose replies wait for a quorum or a log has nothing acknowledged that they lack, so it exits and the write
 * is undone. Any other may hold the only copy of a write, so its data stands and is sent anew.
 *
 * <p>A write that throws before it could change anything costs only its connection. Otherwise a client that retries it
 * would end one master after another.
 */
final class BrokenWrites {
    /** EX_SOFTWARE. */
    static final int EXIT_STATUS = 70;

    private static final Logger LOG = LoggerFactory.getLogger(BrokenWrites.class);

    private final Server server;

    BrokenWrites(Server server) {
        this.server = server;
    }

    /** A number that stays the same only for as long as the data and the stream do. */
    long mark() {
        return server.keyspace.writeAccessCount() + server.writes.changeCount + server.writes.recordCount;
    }

    /** @param markBefore the {@link #mark} from before the command began */
    void afterFailure(Client client, Command command, long markBefore, Throwable cause) {
        // A script that fails between its commands keeps their writes, as in Redis.
        boolean writes = command.has(Flag.WRITE)
                || (command.has(Flag.MAY_REPLICATE) && !command.isIn(Category.SCRIPTING))
                || Transaction.isExec(command);
        if (writes && mark() != markBefore && contain(command.name(), cause)) {
            // An error would say that the write did not happen, and a script could send one.
            client.principal().close();
        }
    }

    /** Returns false on a node that is no master. Its link to the master looks after the stream's commands. */
    boolean contain(String write, Throwable cause) {
        if (!(server.mode() instanceof DataNode node) || !node.replication.isMaster()) {
            return false;
        }
        if (server.heldReplies.isHolding()) {
            try {
                LOG.error("{} broke off. Exiting, so that no part of it is kept", write, cause);
                // The replicas first, or stepping down would send them the stream's end.
                node.replication.replicas().disconnectAll();
                server.clients.all().forEach(Client::close);
                server.stop();
            } finally {
                server.exit(EXIT_STATUS);
            }
        } else {
            node.replication.resendData();
            server.keyspace.databases().forEach(server.writes::databaseChanging);
            LOG.error("{} broke off, and part of it may be kept. Replicas and the log start anew", write, cause);
        }
        return true;
    }
}
