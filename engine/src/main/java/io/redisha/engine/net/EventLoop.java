package io.redisha.engine.net;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one thread that runs a server. Every callback runs on it, and never inside the call that asked for it. */
public interface EventLoop {
    /** Wall-clock time, for expiry and reports. It can jump. */
    long unixMillis();

    /** Time for timeouts. It never goes back, and its origin is arbitrary. */
    long monotonicMillis();

    /** As {@link #monotonicMillis}, for timing commands. */
    default long monotonicNanos() {
        return 1_000_000 * monotonicMillis();
    }

    /** A file of {@code /proc/self}, or nothing where there is none. */
    default String processFile(String name) {
        return "";
    }

    /** Runs a task once the connections that are ready now have been read. Any thread may call this. */
    void execute(Runnable task);

    /** Runs a task after a delay. Even with no delay, connections get a turn first. */
    Timer schedule(Duration delay, Runnable task);

    /** Resolves the name off the loop, and connects. The listener hears how it ends. */
    Link connect(Address address, Link.Listener listener);

    /** As {@link #connect}, to a server outside the group, for which TLS is switched on separately. */
    default Link connectToMigrate(Address address, Link.Listener listener) {
        return connect(address, listener);
    }

    /** As {@link #connect}, to the server that {@code source} names, which has TLS settings of its own. */
    default Link connectToSource(Address address, Link.Listener listener) {
        return connect(address, listener);
    }

    /** Accepts the connections that are waiting, from inside a callback that is keeping the loop busy. */
    default void pollListeners() {}

    /**
     * Runs disk work off the loop, one piece at a time and in the order of the calls.
     *
     * @param done is given the failure, or null
     */
    void offload(DiskWork work, Consumer<@Nullable IOException> done);

    /** As {@link #offload}, in a line of its own, for work that replies wait for. */
    void offloadUrgent(DiskWork work, Consumer<@Nullable IOException> done);

    interface Timer {
        void cancel();
    }

    interface DiskWork {
        void run() throws IOException;
    }
}
