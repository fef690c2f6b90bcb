package io.redisha.engine.server;

import io.redisha.engine.net.Link;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps clients that do not read from using up the JVM's direct memory. Whoever needed the next buffer would be closed
 * in their place, be that a client that does read or a replica.
 */
final class UnsentReplies {
    private static final Comparator<Client> STALLED_THEN_LARGEST = Comparator.<Client, Boolean>comparing(
                    client -> client.stalled)
            .thenComparingLong(Client::pendingBytes)
            .reversed();

    private final Server server;
    private final long directBytes = Link.bufferLimitBytes();
    private long checkedAtOutputBytes;

    UnsentReplies(Server server) {
        this.server = server;
    }

    /** Call it for each client once a second. */
    static void noteProgress(Client client) {
        long pending = client.link.pendingBytes();
        client.stalled = client.pendingASecondAgo > 0 && pending >= client.pendingASecondAgo;
        client.pendingASecondAgo = pending;
    }

    /** Adding up all clients is slow, so it waits for much new output. CONFIG RESETSTAT sets that count back. */
    void betweenCommands() {
        if (Math.abs(server.statistics.outputBytes - checkedAtOutputBytes) > directBytes / 32) {
            checkedAtOutputBytes = server.statistics.outputBytes;
            shed();
        }
    }

    private void shed() {
        List<Client> clients = server.clients.all().stream()
                .filter(client -> ClientEviction.isNormal(client) && client.pendingBytes() > 0)
                .toList();
        long total = clients.stream().mapToLong(Client::pendingBytes).sum();
        if (total <= directBytes / 4 * 3) {
            return;
        }
        for (Client client : clients.stream().sorted(STALLED_THEN_LARGEST).toList()) {
            boolean readsAlone = !client.stalled && client.pendingBytes() == total;
            if (total <= directBytes / 2 || readsAlone) {
                return;
            }
            total -= client.pendingBytes();
            server.clients.closeForOutput(client, "the server has room for");
        }
    }
}
