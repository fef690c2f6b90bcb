package io.redisha.e2e.bench;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionFactory;
import redis.clients.jedis.exceptions.JedisException;

/** Polls a condition on the calling thread. An error from Jedis counts as "not yet". */
final class Wait {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private Wait() {}

    static void until(String what, Callable<Boolean> condition) {
        every(Duration.ofMillis(10), what).until(condition);
    }

    static ConditionFactory every(Duration interval, String what) {
        return await(what)
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(interval)
                .ignoreExceptionsInstanceOf(JedisException.class);
    }
}
