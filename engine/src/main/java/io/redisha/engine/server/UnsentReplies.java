package io.redisha.engine.server;

import io.redisha.engine.net.Link;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps clients that do not read from using up the JVM's direct memory. Whoever needed the next buffer would be closed
 * in their place, be that a client that does read or a replica.
 */
final class UnsentReplies {
    /** Whether a client reads, judged once a second. */
    static final class Progress {
        long writtenBytes;
        private long takenBytes;
        private boolean hadPending;
        private boolean stalled;

        void note(long pendingBytes) {
            long taken = writtenBytes - pendingBytes;
            stalled = hadPending && taken <= takenBytes;
            takenBytes = taken;
            hadPending = pendingBytes > 0;
        }
    }

    private static final Comparator<Client> STALLED_THEN_LARGEST = Comparator.<Client, Boolean>comparing(
                    client -> client.progress.stalled)
            .thenComparingLong(Client::pendingBytes)
            .reversed();

    private final Server server;
    private final long directBytes = Link.bufferLimitBytes();
    private long bytesSinceCheck;

    UnsentReplies(Server server) {
        this.server = server;
    }

    /** Adding up all clients is slow, so it waits for much new output. */
    void beforeBuffer(int bytes) {
        bytesSinceCheck += bytes;
        if (bytesSinceCheck > directBytes / 32) {
            bytesSinceCheck = 0;
            keepRoom();
        }
    }

    /** Closes one client, which is the needy one if it is the worst or the only one. */
    void onNoMemoryFor(Client needy) {
        drop(holders().stream().min(STALLED_THEN_LARGEST).orElse(needy));
    }

    /** Links to other nodes and the log need buffers too, and cannot ask for room. */
    private void keepRoom() {
        List<Client> clients = holders();
        long total = clients.stream().mapToLong(Client::pendingBytes).sum();
        if (total <= directBytes / 4 * 3) {
            return;
        }
        for (Client client : clients.stream().sorted(STALLED_THEN_LARGEST).toList()) {
            long others = total - client.pendingBytes();
            boolean readsOneLargeReply = !client.progress.stalled && others < directBytes / 8;
            if (total <= directBytes / 2 || readsOneLargeReply) {
                return;
            }
            total = others;
            drop(client);
        }
    }

    private List<Client> holders() {
        return server.clients.all().stream()
                .filter(client -> !client.isReplicationLink() && client.pendingBytes() > 0)
                .toList();
    }

    private void drop(Client client) {
        server.clients.noteOutputOverrun(client, "the server has room for");
        client.dropOutput();
    }
}
