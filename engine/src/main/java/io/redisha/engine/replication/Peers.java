package io.redisha.engine.replication;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** Requests to the other data nodes. A connection stays for a moment, since an election asks each node several times. */
public final class Peers {
    private static final long IDLE_MILLIS = 2000;

    private final Node node;
    private final Map<Address, Connection> connections = new LinkedHashMap<>();

    Peers(Node node) {
        this.node = node;
    }

    /** The callback is run later and exactly once. A timeout or a broken connection is a {@link Reply.Failure}. */
    public void call(Address address, List<String> command, Duration timeout, Consumer<Reply> callback) {
        Connection connection = connections.computeIfAbsent(address, Connection::new);
        EventLoop.Timer timer =
                node.loop().schedule(timeout, () -> connection.fail("no answer in " + timeout.toMillis() + " ms"));
        connection.add(new Request(command, timer, callback));
    }

    void tick() {
        for (Connection connection : List.copyOf(connections.values())) {
            if (connection.requests.isEmpty() && node.nowMillis() - connection.usedAtMillis > IDLE_MILLIS) {
                connection.close();
            }
        }
    }

    /** No callback is run any more. */
    void close() {
        List.copyOf(connections.values()).forEach(Connection::close);
    }

    private record Request(List<String> command, EventLoop.Timer timer, Consumer<Reply> callback) {}

    private final class Connection implements RespClient.Listener {
        private final Address address;
        private final RespClient client;
        private final Queue<Request> requests = new ArrayDeque<>();
        private boolean open;
        private long usedAtMillis;

        Connection(Address address) {
            this.address = address;
            client = new RespClient(node.loop(), address, this);
        }

        void add(Request request) {
            usedAtMillis = node.nowMillis();
            requests.add(request);
            if (open) {
                send(request);
            }
        }

        @Override
        public void onOpen() {
            open = true;
            if (!node.authentication().isEmpty()) {
                client.send(node.authentication(), _ -> {});
            }
            requests.forEach(this::send);
        }

        private void send(Request request) {
            client.send(request.command(), reply -> {
                requests.remove().timer().cancel();
                request.callback().accept(reply);
            });
        }

        @Override
        public void onClosed(Link.Failure failure) {
            fail(failure.reason());
        }

        void fail(String reason) {
            close();
            requests.forEach(request -> request.callback().accept(new Reply.Failure(reason)));
        }

        void close() {
            connections.remove(address);
            client.close();
            requests.forEach(request -> request.timer().cancel());
        }
    }
}
