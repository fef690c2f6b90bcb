package io.redisha.e2e.clients;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** A library that writes the members 1, 2, 3... Retries and reconnecting are left to it. */
abstract class Writer implements AutoCloseable {
    /** How many writes can be under way at once, so that pools and pipelines take part. */
    static final int LANES = 4;

    /** Between two writes of a lane. */
    static final Duration PAUSE = Duration.ofMillis(5);

    static final Duration PATIENCE = Duration.ofMinutes(2);

    final String library;
    final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    final Queue<String> errors = new ConcurrentLinkedQueue<>();

    private final AtomicInteger repeated = new AtomicInteger();

    Writer(String library) {
        this.library = library;
    }

    /** A member that was there already shows that the library sent the write again after it had been applied. */
    final void acknowledge(String member, boolean wasNew) {
        acknowledged.add(member);
        if (!wasNew) {
            repeated.incrementAndGet();
        }
    }

    /** Begins no more writes, and waits until each has been acknowledged or has failed. */
    abstract void finish() throws InterruptedException;

    @Override
    public abstract void close();

    @Override
    public String toString() {
        List<String> examples = errors.stream().distinct().limit(3).toList();
        return "%-10s %6d acknowledged %3d applied twice %4d errors %s"
                .formatted(library, acknowledged.size(), repeated.get(), errors.size(), examples);
    }
}
