package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Block;
import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Records;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Clients that wait for a key, served in the order in which they came. */
final class Blocking implements Feature {
    private record Key(int database, Slice name) {}

    private record Waiter(
            long ticket,
            Client client,
            Block block,
            List<Line> lines,
            Runnable resume,
            EventLoop.@Nullable Timer timer) {}

    private static final class Line {
        final NavigableMap<Long, Waiter> byTicket = new TreeMap<>();
        final Key key;
        int watchingDeletion;

        Line(Key key) {
            this.key = key;
        }
    }

    private final Server server;
    private final Map<Key, Line> lines = new HashMap<>();
    private final Map<Client, Waiter> waiters = new LinkedHashMap<>();
    private final LinkedHashSet<Key> changed = new LinkedHashSet<>();
    private long lastTicket;
    private boolean blockedAgain;

    Blocking(Server server) {
        this.server = server;
    }

    void block(Client client, Block block) {
        if (client.waitsForKey) {
            blockedAgain = true;
            return;
        }
        EventLoop.Timer timer = block.timeoutMillis() == 0
                ? null
                : server.loop.schedule(Duration.ofMillis(block.timeoutMillis()), () -> interrupt(client, null));
        Waiter waiter = new Waiter(++lastTicket, client, block, new ArrayList<>(), client.suspend(), timer);
        client.waitsForKey = true;
        waiters.put(client, waiter);
        for (Slice name : block.keys()) {
            Line line = lines.computeIfAbsent(new Key(client.call.db().id(), name), Line::new);
            if (line.byTicket.put(waiter.ticket(), waiter) == null) {
                line.watchingDeletion += block.onDeletion() ? 1 : 0;
                waiter.lines().add(line);
            }
        }
    }

    void keyChanged(Database database, Slice name) {
        Line line = lines.isEmpty() ? null : lines.get(new Key(database.id(), name));
        if (line != null) {
            changed.add(line.key);
        }
    }

    void databaseChanging(Database database) {
        lines.keySet().stream().filter(key -> key.database() == database.id()).forEach(changed::add);
    }

    boolean hasChanges() {
        return !changed.isEmpty();
    }

    /** Call it between commands. Serving one client can change another key, as {@code BLMOVE} does. */
    void serve() {
        while (!changed.isEmpty()) {
            Key key = changed.removeFirst();
            Line line = lines.get(key);
            if (line != null) {
                serve(key, line);
            }
        }
    }

    private void serve(Key key, Line line) {
        Database database = server.keyspace.database(key.database());
        for (var next = line.byTicket.firstEntry(); next != null; next = line.byTicket.higherEntry(next.getKey())) {
            Waiter waiter = next.getValue();
            long record = database.peekQuietly(key.name());
            if (record == Records.NONE && line.watchingDeletion == 0) {
                return;
            }
            boolean wanted = waiter.block().onDeletion()
                    || (record != Records.NONE
                            && Records.hasType(record, waiter.block().type()));
            // What is popped for a client that has hung up would be lost.
            if (wanted && !waiter.client().isClosing()) {
                blockedAgain = false;
                server.dispatcher.rerun(
                        waiter.client(),
                        waiter.block().command(),
                        waiter.block().request());
                if (!blockedAgain) {
                    release(waiter.client());
                }
            }
        }
    }

    /** Whether the command that has just run, for the first time or again, left its client waiting. */
    boolean leftWaiting(Client client, boolean rerun) {
        return rerun ? blockedAgain : client.waitsForKey;
    }

    /** Ends a wait with an error, or as if it had timed out. Returns false if the client waits for no key. */
    boolean interrupt(Client client, @Nullable String error) {
        Waiter waiter = waiters.get(client);
        if (waiter == null) {
            return false;
        }
        if (error == null) {
            client.reply.nilArray();
        } else {
            client.reply.error(error);
        }
        server.statistics.onInterrupted(waiter.block().command(), error != null);
        release(client);
        return true;
    }

    /** @param silently leaves the command unanswered, so that a client library sends it to the next master */
    void dismissAll(boolean silently) {
        for (Client client : List.copyOf(waiters.keySet())) {
            if (silently) {
                release(client);
            } else {
                interrupt(client, Waits.DEMOTED);
            }
            client.closeAfterReply();
        }
    }

    @Override
    public void onClosed(Client client) {
        release(client);
    }

    private void release(Client client) {
        Waiter waiter = waiters.remove(client);
        if (waiter == null) {
            return;
        }
        for (Line line : waiter.lines()) {
            line.byTicket.remove(waiter.ticket());
            line.watchingDeletion -= waiter.block().onDeletion() ? 1 : 0;
            if (line.byTicket.isEmpty()) {
                lines.remove(line.key);
            }
        }
        if (waiter.timer() != null) {
            waiter.timer().cancel();
        }
        client.waitsForKey = false;
        client.flushSoon();
        waiter.resume().run();
    }

    @Override
    public void describe(Info info) {
        info.add("clients", this::describeWaiters);
    }

    private void describeWaiters(InfoWriter info) {
        long timed = waiters.values().stream()
                .filter(waiter -> waiter.timer() != null)
                .count();
        long watched = lines.values().stream()
                .filter(line -> line.watchingDeletion > 0)
                .count();
        info.field("clients_in_timeout_table", timed)
                .field("total_blocking_keys", lines.size())
                .field("total_blocking_keys_on_nokey", watched);
    }
}
