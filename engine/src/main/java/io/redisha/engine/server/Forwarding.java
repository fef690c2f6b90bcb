package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.Address;
import io.redisha.engine.resp.Request;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * After a handover the old master passes its clients' commands on to the new one for a few seconds, which is how long
 * the slowest client library takes to move by itself. It then closes each connection between two commands.
 *
 * <p>Only what concerns the data is passed on. Commands about the connection or about this node still run here.
 */
final class Forwarding {
    private static final long WINDOW_MILLIS = 7000;
    private static final long LATECOMER_MILLIS = 1000;

    /** How much longer a reply that is on its way is waited for. */
    private static final long DRAIN_MILLIS = 2000;

    /** A script has to be cached where it will run. */
    private static final Set<String> ALSO_FORWARDED =
            Set.of("watch", "unwatch", "wait", "waitaof", "script|load", "script|exists", "script|flush");

    private final DataNode node;
    private final Server server;
    private final Set<Client> carried = new LinkedHashSet<>();
    private @Nullable Address master;
    private long endsAtMillis;
    private long lastEarlierClientId;

    Forwarding(DataNode node) {
        this.node = node;
        server = node.server;
    }

    void start(Address master) {
        this.master = master;
        endsAtMillis = server.loop.monotonicMillis() + WINDOW_MILLIS;
        for (Client client : server.clients.all()) {
            lastEarlierClientId = client.id;
            if (client.usesData) {
                carried.add(client);
            }
        }
    }

    /** This node is master again. Were it to go on later, two nodes could forward to each other without end. */
    void stop() {
        endsAtMillis = Math.min(endsAtMillis, server.loop.monotonicMillis());
    }

    boolean isUnderWay() {
        return master != null;
    }

    /** Whether any client depends on it, or may yet connect before it hears of the new master. */
    boolean isNeeded() {
        return !carried.isEmpty()
                || (master != null && server.loop.monotonicMillis() < endsAtMillis - WINDOW_MILLIS + LATECOMER_MILLIS);
    }

    /** Whether this command is the new master's business. A client that connects later may well want a replica. */
    boolean covers(Client client, Command command) {
        if (master == null || node.replication.isMaster()) {
            return false;
        }
        // A script that declares nothing may write.
        if (client.hasFlag(command, Flag.WRITE)
                || (command.isIn(Category.SCRIPTING) && command.has(Flag.MAY_REPLICATE))) {
            return true;
        }
        if (client.hasFlag(command, Flag.READONLY)) {
            return client.id <= lastEarlierClientId || client.forwarded || carried.contains(client);
        }
        return (client.hasFlag(command, Flag.MAY_REPLICATE) || ALSO_FORWARDED.contains(command.name()))
                && (client.forwarded || carried.contains(client));
    }

    Mode.Route route(Client client, Command command, Request request) {
        Transaction transaction = client.transaction;
        Tunnel tunnel = client.tunnel;
        if (tunnel != null && node.replication.isMaster()) {
            // What it has watched is on the other node.
            closeIfIdle(client);
            return Mode.Route.WAIT;
        }
        boolean covered = covers(client, command);
        if (covered) {
            carried.add(client);
            // A key may have changed unseen since it was watched here. EXEC then fails, and the client tries again.
            transaction.conflicted |= !transaction.watches.isEmpty();
        }
        boolean runsThere = covered
                && (!transaction.isOpen()
                        || (Transaction.isExec(command) && !transaction.isSpoiled() && !transaction.conflicted));
        if (!runsThere) {
            return client.awaitsForwardedReply() ? Mode.Route.WAIT : Mode.Route.RUN;
        }
        if (isOver() || !canCarry(client) || mayBlock(command, request)) {
            closeIfIdle(client);
            return Mode.Route.WAIT;
        }
        if (client.tunnel == null) {
            client.tunnel = new Tunnel(server, client, requireNonNull(master));
        }
        return client.tunnel.prepare() ? Mode.Route.FORWARD : Mode.Route.WAIT;
    }

    /** A tunnel is closed at a set time, which could lose what a blocked command had just popped. */
    private static boolean mayBlock(Command command, Request request) {
        if (!command.has(Flag.BLOCKING) || ALSO_FORWARDED.contains(command.name())) {
            return false;
        }
        return !command.isIn(Category.STREAM)
                || IntStream.range(1, request.count())
                        .mapToObj(request::argument)
                        .anyMatch(argument -> argument.is("block"));
    }

    private static boolean canCarry(Client client) {
        return client.subscriptions.isEmpty()
                && !client.tracking.isOn()
                && (client.tunnel == null || client.tunnel.speaksForClient())
                && client.replyMode == Client.ReplyMode.ON
                && client.transaction.queued().stream().allMatch(queued -> isPortable(queued.command()));
    }

    /** Anything else in a transaction would change the tunnel's state, or act on the wrong node. */
    private static boolean isPortable(Command command) {
        return command.has(Flag.WRITE) || command.has(Flag.READONLY) || command.has(Flag.MAY_REPLICATE);
    }

    void forward(Client client, Request request) {
        requireNonNull(client.tunnel).forward(request, client.transaction.queued());
        if (client.transaction.isOpen()) {
            server.watches.endTransaction(client);
        }
    }

    void onClosed(Client client) {
        carried.remove(client);
        if (client.tunnel != null) {
            client.tunnel.close();
        }
    }

    void tick() {
        if (master == null || !isOver()) {
            return;
        }
        boolean overdue = server.loop.monotonicMillis() >= endsAtMillis + DRAIN_MILLIS;
        for (Client client : List.copyOf(carried)) {
            if (node.replication.isMaster() && client.tunnel == null) {
                carried.remove(client);
            } else if (overdue) {
                client.close();
            } else {
                closeIfIdle(client);
            }
        }
        if (carried.isEmpty()) {
            master = null;
            server.clients.retryPostponed();
        }
    }

    private boolean isOver() {
        return server.loop.monotonicMillis() >= endsAtMillis;
    }

    private static void closeIfIdle(Client client) {
        if (!client.awaitsForwardedReply()) {
            client.closeAfterReply();
        }
    }
}
