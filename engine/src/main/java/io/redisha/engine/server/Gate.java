package io.redisha.engine.server;

import io.redisha.engine.command.Command;
import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.Settings;
import io.redisha.engine.resp.Request;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which new connections may stay, under {@code maxclients} and {@code protected-mode}. */
final class Gate {
    private static final int RESERVED_FOR_PEERS = 128;
    private static final long PROBATION_MILLIS = 1000;
    private static final Set<String> PEER_OPENINGS = Set.of("replconf", "quorum|peer", "quorum|takeover");
    private static final Set<String> LOGINS = Set.of("auth", "hello");
    private static final String GROUP_USER_PREFIX = "redisha-";
    private static final String PROTECTED =
            "DENIED Running in protected mode because no password is set. Only connections"
                    + " from the loopback interface are accepted. Set requirepass, or set protected-mode to no.";

    private final Server server;
    private final Settings settings;
    private long acceptedCount;
    private long rejectedCount;

    Gate(Server server) {
        this.server = server;
        settings = server.settings;
    }

    /** @param clientCount with this one */
    void admit(Client client, int clientCount) {
        int excess = clientCount - settings.maxClients.get();
        client.onProbation = excess > 0;
        if (client.onProbation && (!server.mode().hasPeers() || excess > RESERVED_FOR_PEERS)) {
            refuseAsTooMany(client);
        } else if (settings.protectedMode.get()
                && server.access.isOpenToAll()
                && !client.link.remoteAddress().isLoopback()) {
            rejectedCount++;
            client.refuse(PROTECTED);
        } else {
            acceptedCount++;
        }
    }

    /** Applications that use up {@code maxclients} must not keep out elections, replicas, sentinels and the operator. */
    boolean passesProbation(Client client, @Nullable Command command, Request request) {
        String name = command == null || !command.accepts(request.count()) ? "" : command.name();
        if (isGroupUser(client)
                || PEER_OPENINGS.contains(name)
                || (name.equals("client|setname")
                        && request.argument(2).toString().startsWith("sentinel-"))) {
            client.onProbation = !server.access.isAuthenticated(client);
        } else if (!LOGINS.contains(name)) {
            refuseAsTooMany(client);
            return false;
        }
        return true;
    }

    void endProbationIfDue(Client client, long nowMillis) {
        if (client.onProbation && nowMillis - client.createdAtMillis > PROBATION_MILLIS && !isGroupUser(client)) {
            refuseAsTooMany(client);
        }
    }

    /** Such users run the group, and must be able to undo a limit that was set too low. */
    static boolean isGroupUser(Client client) {
        return client.login.userName().startsWith(GROUP_USER_PREFIX);
    }

    private void refuseAsTooMany(Client client) {
        client.onProbation = false;
        rejectedCount++;
        client.refuse("ERR max number of clients reached");
    }

    void describe(InfoWriter info) {
        info.field("total_connections_received", acceptedCount).field("rejected_connections", rejectedCount);
    }

    void resetCounts() {
        acceptedCount = 0;
        rejectedCount = 0;
    }
}
