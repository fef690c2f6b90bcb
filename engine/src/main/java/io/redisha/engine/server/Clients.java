package io.redisha.engine.server;

import io.redisha.engine.config.OutputLimits;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.Link;
import io.redisha.engine.resp.SpareArrays;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All connections, their limits on output and idleness, and the flush that ends each turn of the loop. */
final class Clients implements Feature {
    private static final Logger LOG = LoggerFactory.getLogger(Clients.class);
    private static final long TRIM_AFTER_IDLE_MILLIS = 2000;
    private static final long EARLY_FLUSH_BYTES = 256 * 1024;
    private static final long STRANGER_MAX_OUTPUT_BYTES = 64 * 1024;

    final SpareArrays spareInput = new SpareArrays();
    final UnsentReplies unsentReplies;
    final Gate gate;

    private final Server server;
    private final Settings settings;
    private final Map<Long, Client> byId = new LinkedHashMap<>();
    private final List<Client> unflushed = new ArrayList<>();
    private final List<Client> postponed = new ArrayList<>();
    private final Runnable flushTask = this::flush;
    private boolean flushScheduled;
    private boolean postponedWhileFull;

    /** Closing a client during a flush can add to the replication stream. */
    private boolean flushAgain;

    private long lastId;
    private long ticks;
    private long outputOverrunCount;
    long inputOverrunCount;

    Clients(Server server) {
        this.server = server;
        settings = server.settings;
        unsentReplies = new UnsentReplies(server);
        gate = new Gate(server);
    }

    Client accept(Link link) {
        Client client = open(link);
        gate.admit(client, byId.size());
        return client;
    }

    Client open(Link link) {
        Client client = new Client(server, ++lastId, link);
        byId.put(client.id, client);
        return client;
    }

    @Override
    public void onClosed(Client client) {
        byId.remove(client.id);
    }

    @Override
    public void onReset(Client client) {
        client.touchesKeys = true;
        client.evictable = true;
    }

    @Nullable
    Client find(long id) {
        return byId.get(id);
    }

    /** A copy, so that clients can be closed while it is walked. */
    List<Client> all() {
        return List.copyOf(byId.values());
    }

    void postpone(Client client) {
        client.postpone();
        postponedWhileFull |= server.heldReplies.isFull();
        postponed.add(client);
    }

    /** Lets every postponed command try again. */
    void retryPostponed() {
        if (!postponed.isEmpty()) {
            List<Client> waiting = List.copyOf(postponed);
            postponed.clear();
            server.loop.execute(() -> retry(waiting.iterator()));
        }
    }

    /** A command that throws must not leave the clients behind it waiting. */
    private void retry(Iterator<Client> waiting) {
        try {
            while (waiting.hasNext()) {
                waiting.next().retry();
            }
        } finally {
            if (waiting.hasNext()) {
                server.loop.execute(() -> retry(waiting));
            }
        }
    }

    void flushSoon(Client client) {
        if (!client.flushPending) {
            client.flushPending = true;
            unflushed.add(client);
            flushSoon();
        }
    }

    void flushSoon() {
        flushAgain = true;
        if (!flushScheduled) {
            flushScheduled = true;
            server.loop.execute(flushTask);
        }
    }

    /** Call it between batches. Large replies then leave while they are in the CPU's cache, and share their buffers. */
    void flushIfLarge(Client client) {
        if (client.unflushedBytes > EARLY_FLUSH_BYTES) {
            flush();
        }
    }

    /** Replicas go first: a write that a client has seen acknowledged is then safe from a crash of this process. */
    private void flush() {
        server.mode().beforeReplies();
        flushAgain = false;
        for (int i = 0; i < unflushed.size(); i++) {
            Client client = unflushed.get(i);
            client.flushPending = false;
            client.flush();
            enforceOutputLimit(client);
        }
        unflushed.clear();

        flushScheduled = false;
        if (flushAgain) {
            flushSoon();
        }
        // Memory for held replies comes free here, not at the commit.
        if (postponedWhileFull && !server.heldReplies.isFull()) {
            postponedWhileFull = false;
            retryPostponed();
        }
    }

    void enforceOutputLimit(Client client) {
        OutputLimits limits = settings.outputLimits.get();
        OutputLimits.Limit limit = client.subscriptions.isEmpty() ? limits.normal() : limits.pubsub();
        if ((limit.hardBytes() > 0 || limit.softBytes() > 0)
                && !client.isReplicationLink()
                && client.limitWatch.isExceeded(limit, client.pendingBytes(), server.loop.monotonicMillis())) {
            closeForOutput(client, "client-output-buffer-limit allows");
        } else if (isStranger(client) && client.pendingBytes() > STRANGER_MAX_OUTPUT_BYTES) {
            closeForOutput(client, "is allowed before AUTH");
        }
    }

    /** One that has used data and then sent {@code RESET} is still owed its replies. */
    private boolean isStranger(Client client) {
        return !client.usesData && !client.isClosed() && !server.access.isAuthenticated(client);
    }

    private void closeForOutput(Client client, String limit) {
        noteOutputOverrun(client, limit);
        client.close();
    }

    void noteOutputOverrun(Client client, String limit) {
        LOG.warn("Closing client {}: more is pending for it than {}", client.id, limit);
        outputOverrunCount++;
    }

    @Override
    public void resetStatistics() {
        gate.resetCounts();
        inputOverrunCount = 0;
        outputOverrunCount = 0;
    }

    @Override
    public void describe(Info info) {
        info.add(
                "clients",
                out -> out.field("connected_clients", count(client -> !client.isReplica()))
                        .field("cluster_connections", 0)
                        .field("maxclients", settings.maxClients.get())
                        .field("client_recent_max_input_buffer", largest(client -> client.input.capacity()))
                        .field("client_recent_max_output_buffer", largest(Client::pendingBytes))
                        .field("blocked_clients", count(Client::isBlocked)));
        info.add("stats", gate::describe);
        info.add(
                "stats",
                out -> out.field("client_query_buffer_limit_disconnections", inputOverrunCount)
                        .field("client_output_buffer_limit_disconnections", outputOverrunCount));
    }

    private long count(Predicate<Client> wanted) {
        return byId.values().stream().filter(wanted).count();
    }

    private long largest(ToLongFunction<Client> bytes) {
        return byId.values().stream().mapToLong(bytes).max().orElse(0);
    }

    @Override
    public void tick() {
        if (++ticks % Server.TICKS_IN_SECOND == 0) {
            everySecond();
        }
    }

    private void everySecond() {
        postponed.removeIf(Client::isClosed);
        spareInput.trim();
        long now = server.loop.monotonicMillis();
        long timeoutMillis = 1000L * settings.idleSeconds.get();
        for (Client client : all()) {
            long idleMillis = now - client.activeAtMillis;
            gate.endProbationIfDue(client, now);
            if (idleMillis > TRIM_AFTER_IDLE_MILLIS) {
                client.input.trim();
                client.reply.trim();
            }
            if (timeoutMillis > 0
                    && idleMillis > timeoutMillis
                    && !client.isBlocked()
                    && !Gate.isGroupUser(client)
                    && !server.monitors.includes(client)
                    && client.type().equals("normal")) {
                client.close();
            }
            client.progress.note(client.pendingBytes());
            enforceOutputLimit(client);
        }
    }
}
