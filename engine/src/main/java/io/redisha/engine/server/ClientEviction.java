package io.redisha.engine.server;

import java.util.Comparator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the buffers of all clients together to {@code maxmemory-clients}, by closing the largest first. */
final class ClientEviction implements Feature {
    private static final Logger LOG = LoggerFactory.getLogger(ClientEviction.class);

    /** A lower limit would also close the connection that comes to raise it. */
    private static final long LEAST_LIMIT_BYTES = 128 * 1024;

    private final Server server;
    private long evictedCount;

    ClientEviction(Server server) {
        this.server = server;
    }

    @Override
    public void tick() {
        long limit = server.settings.memory.clientLimit.get().bytes(server.settings.maxMemory.get());
        if (limit == 0) {
            return;
        }
        List<Client> normal = server.clients.all().stream()
                .filter(client -> !client.isReplicationLink())
                .toList();
        long excess = normal.stream().mapToLong(Client::bufferBytes).sum() - Math.max(limit, LEAST_LIMIT_BYTES);
        if (excess > 0) {
            evict(normal, excess);
        }
    }

    private void evict(List<Client> clients, long excess) {
        List<Client> largestFirst = clients.stream()
                .filter(client -> client.evictable && client.bufferBytes() > 0)
                .sorted(Comparator.comparingLong(Client::bufferBytes).reversed())
                .toList();
        long left = excess;
        for (int i = 0; i < largestFirst.size() && left > 0; i++) {
            Client client = largestFirst.get(i);
            LOG.warn(
                    "Closing client {}, with {} bytes of buffers (maxmemory-clients)", client.id, client.bufferBytes());
            left -= client.bufferBytes();
            evictedCount++;
            client.close();
        }
    }

    @Override
    public void describe(Info info) {
        info.add("stats", out -> out.field("evicted_clients", evictedCount));
    }

    @Override
    public void resetStatistics() {
        evictedCount = 0;
    }
}
