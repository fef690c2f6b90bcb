package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Connections to the targets of {@code MIGRATE}. Each serves one migration at a time, and waits a while for another. */
final class MigrationLinks {
    private static final int MAX_IDLE_LINKS = 64;
    private static final long IDLE_MILLIS = 10_000;

    private final EventLoop loop;
    private final Set<Connection> idle = new LinkedHashSet<>();

    final class Connection implements RespClient.Listener {
        final RespClient client;

        /** Null until a {@code SELECT} has succeeded. */
        @Nullable
        Long database;

        private final Address address;
        private final List<Slice> credentials;
        private RespClient.@Nullable Listener user;
        private boolean open;
        private long idleSinceMillis;

        private Connection(Address address, List<Slice> credentials) {
            this.address = address;
            this.credentials = credentials;
            client = new RespClient(events -> loop.connectToMigrate(address, events), this);
        }

        boolean isOpen() {
            return open;
        }

        @Override
        public void onOpen() {
            open = true;
            requireNonNull(user).onOpen();
        }

        /** A target that answers what was not asked cannot be believed. */
        @Override
        public void onMessage(Reply message) {
            client.close();
            onClosed(new Link.Failure("a reply to no command", false));
        }

        @Override
        public void onClosed(Link.Failure failure) {
            idle.remove(this);
            if (user != null) {
                user.onClosed(failure);
            }
        }
    }

    MigrationLinks(EventLoop loop) {
        this.loop = loop;
    }

    int idleCount() {
        return idle.size();
    }

    /** A connection that has logged in is not lent to someone who lacks its credentials. */
    Connection borrow(Address address, List<Slice> credentials, RespClient.Listener user) {
        Connection connection = idle.stream()
                .filter(candidate -> candidate.address.equals(address) && candidate.credentials.equals(credentials))
                .findFirst()
                .orElseGet(() -> new Connection(address, credentials));
        idle.remove(connection);
        connection.user = user;
        return connection;
    }

    void giveBack(Connection connection) {
        connection.user = null;
        connection.idleSinceMillis = loop.monotonicMillis();
        if (idle.size() < MAX_IDLE_LINKS) {
            idle.add(connection);
        } else {
            connection.client.close();
        }
    }

    void closeUnused() {
        closeIdleSince(loop.monotonicMillis() - IDLE_MILLIS);
    }

    void closeAll() {
        closeIdleSince(Long.MAX_VALUE);
    }

    private void closeIdleSince(long millis) {
        for (Iterator<Connection> connections = idle.iterator(); connections.hasNext(); ) {
            Connection connection = connections.next();
            if (connection.idleSinceMillis <= millis) {
                connection.client.close();
                connections.remove();
            }
        }
    }
}
