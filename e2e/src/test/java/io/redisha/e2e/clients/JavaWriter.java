package io.redisha.e2e.clients;

import static io.redisha.e2e.interop.SentinelGroup.NAME;
import static io.redisha.e2e.interop.SentinelGroup.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;

/** A Java library, shared by one thread for each lane. It is given addresses and the password, and nothing else. */
final class JavaWriter extends Writer {
    private final AtomicLong last = new AtomicLong();
    private final Runnable disconnect;
    private final List<Thread> lanes;
    private volatile boolean stopping;

    /** @param addToSet takes the library's name and a member, and returns whether that was new */
    JavaWriter(String library, Duration pause, BiPredicate<String, String> addToSet, Runnable disconnect) {
        super(library);
        this.disconnect = disconnect;
        lanes = Stream.generate(() -> Thread.ofPlatform().daemon().start(() -> write(addToSet, pause)))
                .limit(LANES)
                .toList();
    }

    static Writer jedis(List<HostAndPort> sentinels) {
        var config = DefaultJedisClientConfig.builder().password(PASSWORD).build();
        var redis = RedisSentinelClient.builder()
                .masterName(NAME)
                .sentinels(Set.copyOf(sentinels))
                .sentinelClientConfig(config)
                .clientConfig(config)
                .build();
        return new JavaWriter("Jedis", PAUSE, (key, member) -> redis.sadd(key, member) == 1, redis::close);
    }

    static Writer lettuce(List<HostAndPort> sentinels) {
        var uri = RedisURI.builder().withSentinelMasterId(NAME).withPassword(PASSWORD.toCharArray());
        sentinels.forEach(sentinel -> uri.withSentinel(sentinel.getHost(), sentinel.getPort(), PASSWORD));
        var client = RedisClient.create(uri.build());
        var redis = client.connect().sync();
        return new JavaWriter("Lettuce", PAUSE, (key, member) -> redis.sadd(key, member) == 1, client::shutdown);
    }

    static RedissonClient connectRedisson(List<HostAndPort> sentinels) {
        var config = new Config().setPassword(PASSWORD);
        var servers = config.useSentinelServers().setMasterName(NAME);
        sentinels.forEach(sentinel -> servers.addSentinelAddress("redis://" + sentinel));
        return Redisson.create(config);
    }

    static Writer redisson(List<HostAndPort> sentinels) {
        var redis = connectRedisson(sentinels);
        return new JavaWriter(
                "Redisson",
                PAUSE,
                (key, member) -> redis.getSet(key, StringCodec.INSTANCE).add(member),
                redis::shutdown);
    }

    private void write(BiPredicate<String, String> addToSet, Duration pause) {
        while (!stopping) {
            String member = Long.toString(last.incrementAndGet());
            try {
                acknowledge(member, addToSet.test(library, member));
            } catch (RuntimeException e) {
                errors.add(e.toString());
            }
            LockSupport.parkNanos(pause.toNanos());
        }
    }

    @Override
    void finish() throws InterruptedException {
        stopping = true;
        for (Thread lane : lanes) {
            assertThat(lane.join(PATIENCE))
                    .as("%s has ended its last write", library)
                    .isTrue();
        }
    }

    @Override
    public void close() {
        stopping = true;
        disconnect.run();
    }
}
