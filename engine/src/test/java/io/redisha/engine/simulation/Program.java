package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.replication.Replication;
import io.redisha.engine.server.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One process, from its start to its end, and the event loop that it runs on. */
final class Program implements EventLoop {
    private static final long UNIX_ORIGIN_MILLIS = 1_800_000_000_000L;

    final Host host;
    final Set<Socket> sockets = new LinkedHashSet<>();
    private final World world;
    private final String name;
    private final List<Runnable> overdue = new ArrayList<>();

    /** Null for a client. */
    Server server;

    /** Null unless this is a data node. */
    Replication replication;

    /** Counts the times that the node became or stopped being master, so it is odd for a master. */
    int roleChanges;

    Runnable afterEachEvent = () -> {};

    private boolean alive = true;
    private boolean paused;
    private long lastTaskMicros;
    private long diskIdleMicros;
    private long urgentDiskIdleMicros;

    Program(World world, Host host) {
        this.world = world;
        this.host = host;
        name = host.starts++ == 0 ? host.toString() : host + "#" + host.starts;
        host.programs.add(this);
    }

    Member member() {
        return replication.member();
    }

    boolean isAlive() {
        return alive;
    }

    boolean isPaused() {
        return paused;
    }

    void pause() {
        paused = true;
    }

    /** Timers and connections are all overdue now, and either may come first. */
    void resume() {
        if (paused) {
            paused = false;
            List<Runnable> tasks = List.copyOf(overdue);
            overdue.clear();
            if (world.dice.chance(0.5)) {
                List.copyOf(sockets).forEach(Socket::receive);
            }
            tasks.forEach(this::run);
            world.network.retryStalled();
        }
    }

    /** @param silently whether its peers are left to find out for themselves, as after a power cut */
    void end(boolean silently) {
        if (alive) {
            alive = false;
            host.programs.remove(this);
            List.copyOf(sockets).forEach(socket -> socket.abandon(silently));
            if (server != null) {
                server.close();
            }
            world.trace.collectLog(this);
            world.network.retryStalled();
        }
    }

    void run(Runnable task) {
        if (alive && paused) {
            overdue.add(task);
        } else if (alive) {
            try {
                task.run();
            } catch (MemoryDisk.Interruption interruption) {
                interruption.crash.run();
                return;
            } catch (RuntimeException e) {
                throw new Invariant.Violation(Invariant.NO_INTERNAL_ERROR, this + " threw " + e, e);
            } finally {
                world.trace.collectLog(this);
            }
            afterEachEvent.run();
        }
    }

    @Override
    public long unixMillis() {
        return UNIX_ORIGIN_MILLIS + monotonicMillis();
    }

    @Override
    public long monotonicMillis() {
        return world.clock.nowMicros() / MILLI;
    }

    @Override
    public void execute(Runnable task) {
        lastTaskMicros = Math.max(lastTaskMicros, world.clock.nowMicros() + world.dice.between(0, 40));
        world.clock.at(lastTaskMicros, () -> run(task));
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        // The flag also stops a timer that fell due during a pause.
        class Scheduled implements Timer, Runnable {
            boolean cancelled;

            @Override
            public void cancel() {
                cancelled = true;
            }

            @Override
            public void run() {
                if (!cancelled) {
                    task.run();
                }
            }
        }
        Scheduled scheduled = new Scheduled();
        world.clock.after(delay.toNanos() / 1000 + world.dice.between(1, 200), () -> run(scheduled));
        return scheduled;
    }

    @Override
    public Link connect(Address address, Link.Listener listener) {
        return world.network.connect(this, address, listener);
    }

    @Override
    public void offload(DiskWork work, Consumer<IOException> done) {
        diskIdleMicros = offloadAfter(diskIdleMicros, work, done);
    }

    @Override
    public void offloadUrgent(DiskWork work, Consumer<IOException> done) {
        urgentDiskIdleMicros = offloadAfter(urgentDiskIdleMicros, work, done);
    }

    /** Returns when the work will be done. */
    private long offloadAfter(long idleMicros, DiskWork work, Consumer<IOException> done) {
        long doneMicros = Math.max(Math.max(idleMicros, host.disk.stalledUntilMicros), world.clock.nowMicros())
                + world.diskMicros();
        Runnable onDiskThread = () -> {
            try {
                work.run();
                execute(() -> done.accept(null));
            } catch (IOException e) {
                execute(() -> done.accept(e));
            }
        };
        world.clock.at(doneMicros, () -> run(onDiskThread));
        return doneMicros;
    }

    @Override
    public String toString() {
        return name;
    }
}
