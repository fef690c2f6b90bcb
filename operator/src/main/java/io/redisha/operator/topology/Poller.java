package io.redisha.operator.topology;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Keeps one pod's latest answer, on a thread of its own, so that a silent pod holds up nothing else. */
final class Poller<R extends Report> implements AutoCloseable {
    private static final Duration STEADY_PERIOD = Duration.ofSeconds(1);
    private static final Duration UNSTEADY_PERIOD = Duration.ofMillis(250);

    /** @param round the value of {@link #wantedRound} when the question was sent */
    private record Answer<R extends Report>(@Nullable R report, String silence, long round) {
        @Nullable
        Report essentials() {
            return report == null ? null : report.essentials();
        }
    }

    private final Supplier<Jedis> connect;
    private final Function<Jedis, R> ask;
    private final Runnable onChange;
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicLong wantedRound = new AtomicLong(1);
    private final Thread thread = Thread.ofVirtual().unstarted(this::run);
    private volatile Answer<R> latest = new Answer<>(null, "not asked yet", 0);
    private volatile boolean closed;

    Poller(Supplier<Jedis> connect, Function<Jedis, R> ask, Runnable onChange) {
        this.connect = connect;
        this.ask = ask;
        this.onChange = onChange;
        thread.start();
    }

    Member<R> member(PodState pod) {
        Answer<R> answer = latest;
        return new Member<>(pod, answer.report(), answer.silence());
    }

    boolean isCurrent() {
        return latest.round() == wantedRound.get();
    }

    void askNow() {
        wakeUps.release();
    }

    /** The answer stays readable, but is not current until a question sent after this call has ended. */
    void outdate() {
        wantedRound.incrementAndGet();
        askNow();
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void run() {
        try {
            while (!closed) {
                pollUntilFailure();
                pause(UNSTEADY_PERIOD);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void pollUntilFailure() throws InterruptedException {
        long round = wantedRound.get();
        try (Jedis jedis = connect.get()) {
            while (!closed) {
                round = wantedRound.get();
                R report = ask.apply(jedis);
                publish(new Answer<>(report, "", round));
                pause(report.steady() ? STEADY_PERIOD : UNSTEADY_PERIOD);
            }
        } catch (JedisConnectionException _) {
            publish(new Answer<>(null, "does not answer", round));
        } catch (RuntimeException e) {
            publish(new Answer<>(null, "gives an error: " + e.getMessage(), round));
        }
    }

    private void pause(Duration period) throws InterruptedException {
        if (wakeUps.tryAcquire(period.toMillis(), TimeUnit.MILLISECONDS)) {
            wakeUps.drainPermits();
        }
    }

    private void publish(Answer<R> answer) {
        Answer<R> previous = latest;
        latest = answer;
        if (!closed
                && (answer.round() != previous.round()
                        || !Objects.equals(answer.essentials(), previous.essentials()))) {
            onChange.run();
        }
    }
}
