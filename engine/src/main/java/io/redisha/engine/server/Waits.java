package io.redisha.engine.server;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.replication.Replication;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Clients inside {@code WAIT}. */
final class Waits {
    static final String DEMOTED =
            "UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)";

    private record Wait(Client client, long replicaCount, Runnable resume, EventLoop.@Nullable Timer timer) {}

    private final EventLoop loop;
    private final Replication replication;
    private final Map<Client, Wait> waiting = new LinkedHashMap<>();

    Waits(EventLoop loop, Replication replication) {
        this.loop = loop;
        this.replication = replication;
    }

    /** @param timeoutMillis 0 to wait for ever */
    void await(Client client, long replicaCount, long timeoutMillis) {
        if (acknowledged(client) >= replicaCount || !client.maySuspend()) {
            client.reply.integer(acknowledged(client));
            return;
        }
        EventLoop.Timer timer =
                timeoutMillis == 0 ? null : loop.schedule(Duration.ofMillis(timeoutMillis), () -> answer(client));
        waiting.put(client, new Wait(client, replicaCount, client.suspend(), timer));
        replication.requestAcks();
    }

    void check() {
        if (!waiting.isEmpty()) {
            for (Wait wait : List.copyOf(waiting.values())) {
                if (acknowledged(wait.client()) >= wait.replicaCount()) {
                    answer(wait.client());
                }
            }
        }
    }

    void abort() {
        for (Client client : List.copyOf(waiting.keySet())) {
            client.reply.error(DEMOTED);
            cancel(client);
        }
    }

    void cancel(Client client) {
        Wait wait = waiting.remove(client);
        if (wait != null) {
            if (wait.timer() != null) {
                wait.timer().cancel();
            }
            wait.resume().run();
        }
    }

    private void answer(Client client) {
        client.reply.integer(acknowledged(client));
        cancel(client);
    }

    private int acknowledged(Client client) {
        return replication.replicas().countAt(client.writtenOffset);
    }
}
