package io.redisha.e2e.bench;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One row's connections to one server. They work in waves: each sends a batch, and then each reads its replies. */
final class Load implements Closeable {
    interface Dialer {
        Connection connect(Server server, int number) throws IOException;
    }

    private final Row row;
    private final Dialer dialer;
    private final List<Connection> senders = new ArrayList<>();
    private final List<Connection> waiters = new ArrayList<>();
    private final List<Connection> subscribers = new ArrayList<>();
    private final List<Connection> all = new ArrayList<>();

    Load(Row row, Server server, Dialer dialer) throws IOException {
        this.row = row;
        this.dialer = dialer;
        open(server, row.connections(), senders);
        open(server, row.waiting().isEmpty() ? 0 : row.connections(), waiters);
        open(server, row.subscribers(), subscribers);
        for (Connection subscriber : subscribers) {
            subscriber.run(row.subscription(), 1);
        }
    }

    private void open(Server server, int count, List<Connection> role) throws IOException {
        for (int i = 0; i < count; i++) {
            role.add(dialer.connect(server, i));
        }
        all.addAll(role);
    }

    /** Runs whole waves for at least this long, and returns the number of commands. */
    long run(Duration time) throws IOException {
        long start = System.nanoTime();
        long commands = 0;
        do {
            commands += wave();
        } while (System.nanoTime() - start < time.toNanos());
        return commands;
    }

    private long wave() throws IOException {
        long commands = 0;
        for (Connection waiter : waiters) {
            commands += waiter.send(row.waiting(), row.stepsInBatch());
        }
        for (Connection sender : senders) {
            commands += sender.send(row.step(), row.stepsInBatch());
        }
        for (Connection subscriber : subscribers) {
            subscriber.expect(senders.size() * row.stepsInBatch());
        }
        for (Connection connection : all) {
            connection.awaitReplies();
        }
        return commands;
    }

    @Override
    public void close() throws IOException {
        for (Connection connection : all) {
            connection.close();
        }
    }
}
