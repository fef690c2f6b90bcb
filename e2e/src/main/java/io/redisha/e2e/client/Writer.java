package io.redisha.e2e.client;

import io.redisha.e2e.client.History.Append;
import io.redisha.e2e.client.History.Outcome;
import io.redisha.e2e.client.History.Read;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** Appends 0, 1, 2... to a list of its own. It never repeats a write, and leaves reconnecting to Jedis. */
public final class Writer {
    private static final Duration WRITE_PAUSE = Duration.ofMillis(2);
    private static final Duration READ_PAUSE = Duration.ofMillis(10);

    private final Route route;
    private final String key = "writes:" + UUID.randomUUID();
    private final List<Append> appends = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final Loop writing;
    private @Nullable Loop reading;

    public Writer(Route route, UnifiedJedis redis) {
        this.route = route;
        this.writing = new Loop(redis, WRITE_PAUSE, this::append);
    }

    /** Has another client follow the list's end. */
    void readThrough(UnifiedJedis redis) {
        reading = new Loop(redis, READ_PAUSE, this::read);
    }

    private void append(UnifiedJedis redis) {
        try {
            long length = redis.rpush(key, Integer.toString(appends.size()));
            appends.add(new Append(Outcome.ACKNOWLEDGED, System.nanoTime(), length));
            acknowledged.incrementAndGet();
        } catch (JedisException e) {
            Outcome outcome = e instanceof JedisDataException ? Outcome.REFUSED : Outcome.UNANSWERED;
            appends.add(new Append(outcome, System.nanoTime(), 0));
        }
    }

    private void read(UnifiedJedis redis) {
        int from = reads.isEmpty()
                ? 0
                : reads.getLast().from() + reads.getLast().numbers().size();
        try {
            List<Integer> numbers = numbers(redis, key, from);
            reads.add(new Read(System.nanoTime(), from, numbers));
        } catch (JedisException _) {
            // A read that fails shows nothing.
        }
    }

    /** A writer's list, from an index to its end. */
    public static List<Integer> numbers(UnifiedJedis redis, String key, int from) {
        return redis.lrange(key, from, -1).stream().map(Integer::valueOf).toList();
    }

    public int acknowledged() {
        return acknowledged.get();
    }

    public History halt() {
        long stoppedNanos = writing.halt();
        if (reading != null) {
            reading.halt();
        }
        long epochNanos = Duration.between(Instant.EPOCH, Instant.now()).toNanos();
        return new History(route, key, appends, reads, stoppedNanos, epochNanos - System.nanoTime());
    }
}
