package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.Keys;
import io.redisha.engine.resp.Request;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Client-side caching: remembers who has read each key, and tells them once when it changes. */
final class Tracking implements Feature {
    private static final long NO_WRITER = 0;

    /** How many keys go at once when the limit has been lowered. */
    private static final int FORGOTTEN_IN_STEP = 10_000;

    private final Server server;
    private final TrackingTable table;
    private final TrackingMessages messages;
    private final TrackingBroadcasts broadcasts;
    private final Set<Client> trackers = new LinkedHashSet<>();
    private final Keys.Visitor remember;
    private long readerId;
    private boolean flushPending;

    Tracking(Server server) {
        this.server = server;
        table = new TrackingTable(server.keyspace);
        messages = new TrackingMessages(server);
        broadcasts = new TrackingBroadcasts(server, messages);
        remember = (request, position, _) -> {
            table.add(request.argument(position), readerId);
            return true;
        };
        server.settings.onChange(this::tick);
    }

    @Override
    public void register(CommandTable commands) {
        new TrackingCommands(server, this).register(commands);
    }

    @Override
    public void describe(Info info) {
        info.add("clients", out -> out.field("tracking_clients", trackers.size()));
        info.add(
                "stats",
                out -> out.field("tracking_total_keys", table.keyCount())
                        .field("tracking_total_items", table.idCount())
                        .field("tracking_total_prefixes", broadcasts.prefixCount()));
    }

    void turnOn(Client client, TrackingState.Mode mode, List<Slice> prefixes) {
        trackers.add(client);
        // It is to move with the master's role, as its reads do.
        client.usesData = true;
        client.tracking.mode = mode;
        client.tracking.redirectBroken = false;
        if (mode == TrackingState.Mode.BCAST) {
            (prefixes.isEmpty() ? List.of(new Slice()) : prefixes).forEach(prefix -> broadcasts.join(client, prefix));
        }
    }

    /** Its ID stays in the table, where each key drops it at its next change. */
    void turnOff(Client client) {
        if (trackers.remove(client)) {
            broadcasts.leaveAll(client);
            client.tracking.reset();
        }
    }

    @Override
    public void onReset(Client client) {
        turnOff(client);
    }

    @Override
    public void onClosed(Client client) {
        turnOff(client);
    }

    /** Also called for each command inside a transaction or a script. */
    void afterCommand(Client client, Command command, Request request, boolean outermost) {
        TrackingState state = client.tracking;
        if (command.has(Flag.READONLY) && !command.isIn(Category.SCRIPTING) && state.cachesThisRead()) {
            readerId = client.id;
            command.keys().walk(request, remember);
            enforceLimit(request.count());
        }
        // CLIENT CACHING covers the next command, which may be a whole transaction.
        if (state.cachingGiven
                && outermost
                && !client.transaction.isOpen()
                && !command.root().name().equals("client")) {
            state.cachingGiven = false;
        }
    }

    /** The client behind a change is {@link Dispatcher#current}. */
    void keyChanged(Slice key) {
        if (isInUse()) {
            Client writer = server.dispatcher.current();
            invalidate(key, writer == null ? NO_WRITER : writer.id);
        }
    }

    /** The key has expired or been evicted, which is nobody's own write. */
    void keyDropped(Slice key) {
        if (isInUse()) {
            invalidate(key, NO_WRITER);
        }
    }

    /** One message serves all the databases that change in this turn of the loop. */
    void databaseChanging() {
        table.clear();
        if (!trackers.isEmpty() && !flushPending) {
            flushPending = true;
            server.loop.execute(() -> {
                flushPending = false;
                trackers.forEach(client -> messages.invalidate(client, null, true));
            });
        }
    }

    @Override
    public void tick() {
        if (trackers.isEmpty()) {
            forget(0, FORGOTTEN_IN_STEP);
        } else {
            enforceLimit(FORGOTTEN_IN_STEP);
        }
    }

    @Override
    public void close() {
        table.clear();
    }

    private boolean isInUse() {
        return table.idCount() > 0 || broadcasts.prefixCount() > 0;
    }

    private void invalidate(Slice key, long writerId) {
        broadcasts.keyChanged(key, writerId);
        table.remove(key, id -> tell(id, key, writerId, true));
    }

    private void enforceLimit(int effort) {
        long limit = server.settings.events.maxTrackedKeys.get();
        if (limit > 0) {
            forget(limit, effort);
        }
    }

    /** A key that is no longer followed must not stay cached, so its readers are told as if it had changed. */
    private void forget(long kept, int effort) {
        for (int i = 0; i < effort && table.keyCount() > kept; i++) {
            Slice key = table.randomKey();
            table.remove(key, id -> tell(id, key, NO_WRITER, false));
        }
    }

    private void tell(long id, Slice key, long writerId, boolean written) {
        Client reader = server.clients.find(id);
        if (reader != null && reader.tracking.followsReads() && !(reader.tracking.skipsOwnWrites && id == writerId)) {
            messages.invalidate(reader, List.of(key.copy()), written);
        }
    }
}
