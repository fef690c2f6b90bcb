package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;
import static io.redisha.engine.simulation.Clock.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.config.Configuration;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.net.NoLink;
import io.redisha.engine.persistence.rdb.Contents;
import io.redisha.engine.quorum.Status;
import io.redisha.engine.replication.Replication;
import io.redisha.engine.server.Peephole;
import io.redisha.engine.server.Server;
import io.redisha.engine.store.Keyspace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** A data node with a log, on a clock and a disk of its own. What it dials never answers, unless the caller does. */
final class LoneNode implements EventLoop, AutoCloseable {
    static final String LOG_NAME = "appendonly.aof";

    /** The listener of the latest connection that it has asked for. */
    Link.Listener dialled;

    private final Clock clock = new Clock();
    private final Server server;
    private boolean exited;

    LoneNode(MemoryDisk disk, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(List.of("--appendonly yes", "--appendfsync always", "--min-replicas-to-write 1"));
        server = new Server(Configuration.parse(arguments), this, disk, new Random(1), _ -> exited = true);
        server.start();
        assertThat(clock.runUntil(() -> exited || replication().hasStarted(), SECOND))
                .as("it starts or exits")
                .isTrue();
    }

    static byte[] emptySnapshot(Map<String, String> aux) {
        try (Keyspace keyspace = new Keyspace(1, new Random(1))) {
            return Contents.save(keyspace, aux);
        }
    }

    Replication replication() {
        return Peephole.replication(server);
    }

    Keyspace keyspace() {
        return Peephole.keyspace(server);
    }

    boolean hasExited() {
        return exited;
    }

    void settle() {
        clock.run(SECOND / 4);
    }

    /** Checks that it has a place in the stream that it can tell others of, and stops it as a crash would. */
    @Override
    public void close() {
        try (server) {
            if (!exited) {
                settle();
                Status status = replication().member().status();
                assertThat(Status.parse(status.toString())).isEqualTo(status);
            }
        }
    }

    @Override
    public long unixMillis() {
        return monotonicMillis();
    }

    @Override
    public long monotonicMillis() {
        return clock.nowMicros() / MILLI;
    }

    @Override
    public void execute(Runnable task) {
        clock.after(0, task);
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        return clock.after(delay.toNanos() / 1000 + 1, task);
    }

    @Override
    public Link connect(Address address, Link.Listener listener) {
        dialled = listener;
        return new NoLink();
    }

    @Override
    public void offload(DiskWork work, Consumer<IOException> done) {
        execute(() -> {
            try {
                work.run();
                execute(() -> done.accept(null));
            } catch (IOException e) {
                execute(() -> done.accept(e));
            }
        });
    }

    @Override
    public void offloadUrgent(DiskWork work, Consumer<IOException> done) {
        offload(work, done);
    }
}
