package io.redisha.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.interop.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.redisson.api.RFencedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import redis.clients.jedis.HostAndPort;

/** Two Redisson clients contend for one lock all the time, and the first holds another through each change of master. */
final class RedissonLocks implements Application {
    /** Long enough that the lock is nearly always taken, and wanted by others. */
    private static final Duration HOLD = PAUSE.dividedBy(2);

    private final List<RedissonClient> clients;
    private final AtomicInteger holders = new AtomicInteger();
    private final AtomicInteger mostHolders = new AtomicInteger();
    private final RFencedLock kept;
    private final Writer writer;
    private long keptToken;

    RedissonLocks(List<HostAndPort> sentinels) {
        clients = List.of(JavaWriter.connectRedisson(sentinels), JavaWriter.connectRedisson(sentinels));
        kept = clients.getFirst().getFencedLock("kept");
        keptToken = kept.lockAndGetToken();
        writer = new JavaWriter(
                "Redisson locks",
                PAUSE,
                (_, turn) -> takeTurn(clients.get(Integer.parseInt(turn) % 2).getLock("contended")),
                () -> clients.forEach(RedissonClient::shutdown));
    }

    /** Returns false if the lock was taken twice, as it is when Redisson repeats a command whose reply was lost. */
    private boolean takeTurn(RLock lock) {
        try {
            lock.lock();
            mostHolders.accumulateAndGet(holders.incrementAndGet(), Math::max);
            LockSupport.parkNanos(HOLD.toNanos());
            holders.decrementAndGet();
            return lock.getHoldCount() == 1;
        } finally {
            while (lock.isHeldByCurrentThread()) {
                lock.unlock();
            }
        }
    }

    @Override
    public Writer writer() {
        return writer;
    }

    @Override
    public void assertPromisesKept(Drill drill, ServerProcess master) {
        assertThat(mostHolders).as("the most holders at once").hasValue(1);

        RFencedLock wanted = clients.getLast().getFencedLock(kept.getName());
        assertThat(wanted.tryLock())
                .as("another client takes a lock that is held")
                .isFalse();
        CompletableFuture<Long> nextToken = wanted.lockAndGetTokenAsync().toCompletableFuture();
        kept.unlock();
        assertThat(nextToken).succeedsWithin(Writer.PATIENCE).matches(token -> token > keptToken);
        wanted.unlock();
        keptToken = kept.lockAndGetToken();
    }
}
