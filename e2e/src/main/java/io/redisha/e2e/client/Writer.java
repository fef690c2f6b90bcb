package io.redisha.e2e.client;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;

/** Appends 0, 1, 2... to a list of its own. It never repeats a write, and leaves reconnecting to Jedis. */
public final class Writer {
    private static final Duration PAUSE = Duration.ofMillis(2);

    private final Route route;
    private final String key = "writes:" + UUID.randomUUID();
    private final Ledger ledger = new Ledger();
    private final CompletableFuture<Long> stoppedNanos;
    private volatile boolean stopping;

    public Writer(Route route, UnifiedJedis redis) {
        this.route = route;
        this.stoppedNanos = CompletableFuture.supplyAsync(
                () -> writeUntilStopped(redis),
                task -> Thread.ofPlatform().daemon().start(task));
    }

    private long writeUntilStopped(UnifiedJedis redis) {
        try (redis) {
            for (int number = 0; !stopping; number++) {
                try {
                    redis.rpush(key, Integer.toString(number));
                    ledger.acknowledge(number, System.nanoTime());
                } catch (JedisException e) {
                    ledger.fail();
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
            return System.nanoTime();
        }
    }

    public int acknowledged() {
        return ledger.acknowledged();
    }

    /** Returns the time of its end, in nanoseconds. */
    public long halt() {
        stopping = true;
        return stoppedNanos.join();
    }

    /** When each of the writes that the master holds was acknowledged. */
    public List<Long> survivorNanos(UnifiedJedis master) {
        return ledger.survivorNanos(master.lrange(key, 0, -1));
    }

    WriteReport stop(UnifiedJedis master) {
        long stopped = halt();
        return ledger.report(route, master.lrange(key, 0, -1), stopped);
    }
}
