package io.redisha.e2e.client;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import redis.clients.jedis.UnifiedJedis;

/** Takes a step again and again on a thread of its own, and closes its client at the end. */
final class Loop {
    private final CompletableFuture<Long> stoppedNanos;
    private volatile boolean stopping;

    Loop(UnifiedJedis redis, Duration pause, Consumer<UnifiedJedis> step) {
        this.stoppedNanos = CompletableFuture.supplyAsync(
                () -> {
                    try (redis) {
                        while (!stopping) {
                            step.accept(redis);
                            LockSupport.parkNanos(pause.toNanos());
                        }
                        return System.nanoTime();
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }

    /** Returns the time of its end, in nanoseconds. After that, all that the steps wrote may be read. */
    long halt() {
        stopping = true;
        return stoppedNanos.join();
    }
}
