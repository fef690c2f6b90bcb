package io.redisha.operator.topology;

import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.exceptions.JedisException;

/** Tells of each message on some of one pod's channels, and reconnects until it is closed. */
final class Subscription implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);
    private static final Duration RETRY = Duration.ofMillis(500);

    private final Thread thread;
    private volatile boolean closed;

    Subscription(Supplier<Jedis> connect, String pattern, Runnable onEvent) {
        thread = Thread.startVirtualThread(() -> {
            try {
                while (!closed) {
                    listen(connect, pattern, onEvent);
                    Thread.sleep(RETRY);
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private static void listen(Supplier<Jedis> connect, String pattern, Runnable onEvent) {
        try (Jedis jedis = connect.get()) {
            jedis.psubscribe(
                    new JedisPubSub() {
                        // Stands for whatever was published while there was no subscription.
                        @Override
                        public void onPSubscribe(String pattern, int subscriptions) {
                            onEvent.run();
                        }

                        @Override
                        public void onPMessage(String pattern, String channel, String message) {
                            onEvent.run();
                        }
                    },
                    pattern);
        } catch (JedisException e) {
            LOG.debug("Lost a pod's events", e);
        }
    }

    /** Interrupting a virtual thread closes the socket that it reads. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
