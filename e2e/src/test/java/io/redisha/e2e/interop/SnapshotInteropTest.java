package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.params.SetParams;

class SnapshotInteropTest {
    @ParameterizedTest(name = "{1} loads what {0} saved")
    @CsvSource({
        "REDISHA, REDIS_72", "REDISHA, REDIS", "REDISHA, VALKEY",
        "REDIS_72, REDISHA", "REDIS, REDISHA", "VALKEY, REDISHA"
    })
    void everyTypeCrossesInASnapshot(Program from, Program to) throws IOException {
        try (ServerProcess source = from.start();
                ServerProcess target = to.prepare()) {
            Dataset.fill(source);
            handOver(source, target);

            Dataset.assertSame(target.start(), source);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS_72", "REDIS", "VALKEY"})
    void loadsASnapshotWithEvictionHintsAndNoChecksum(Program peer) throws IOException {
        try (ServerProcess source = peer.start("--maxmemory-policy", "allkeys-lfu", "--rdbchecksum", "no");
                ServerProcess engine = Program.REDISHA.prepare()) {
            Dataset.fill(source);
            handOver(source, engine);

            Dataset.assertSame(engine.start(), source);
        }
    }

    @ParameterizedTest(name = "{1} loads what {0} saved")
    @CsvSource({"REDISHA, REDIS", "REDISHA, VALKEY", "REDIS_72, REDISHA", "REDIS, REDISHA"})
    void aStreamValueCrossesInEitherFraming(Program from, Program to) throws IOException {
        try (ServerProcess source = from.start();
                ServerProcess target = to.prepare()) {
            source.ask(jedis ->
                    jedis.sendCommand(Command.XADD, "stream", "*", "x".repeat(Dataset.DISPUTED_BYTES), "value"));
            handOver(source, target);

            Dataset.assertSame(target.start(), source);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "VALKEY"})
    void loadsTheSnapshotOfAClusterNode(Program peer) throws IOException {
        try (ServerProcess engine = Program.REDISHA.prepare();
                ServerProcess source = peer.start("--cluster-enabled", "yes", "--cluster-port", "" + engine.port())) {
            source.ask(jedis -> jedis.clusterAddSlotsRange(0, 16_383));
            await().atMost(Duration.ofSeconds(60))
                    .ignoreExceptions()
                    .until(() -> source.ask(jedis -> jedis.set("expiring", "1", new SetParams().ex(3600))) != null);
            source.ask(jedis -> jedis.set("plain", "2"));
            handOver(source, engine);
            source.kill();

            List<String> values = engine.start().ask(jedis -> jedis.mget("expiring", "plain"));
            assertThat(values).containsExactly("1", "2");
        }
    }

    @Test
    void refusesAStreamWhoseProducersRedisStillRemembers() throws IOException {
        try (ServerProcess source = Program.REDIS.start()) {
            source.ask(jedis -> jedis.sendCommand(Command.XADD, "orders", "IDMP", "shop", "order 1", "*", "id", "1"));

            assertRefused(source, "key orders in database 0: a stream with idempotent producers");
        }
    }

    @ParameterizedTest
    @CsvSource({"REDIS, 1", "REDIS, 500", "VALKEY, 1"})
    void takesAHashOnlyOnceItsFieldsNoLongerExpire(Program peer, int valueBytes) throws IOException {
        try (ServerProcess source = peer.start();
                ServerProcess engine = Program.REDISHA.prepare();
                Jedis jedis = source.jedis()) {
            jedis.hset("session", Map.of("user", "u".repeat(valueBytes), "token", "t"));
            jedis.hexpire("session", 3600, "token");
            assertRefused(source, "key session in database 0: a hash field with an expiry");

            jedis.hpersist("session", "token");
            handOver(source, engine);
            Dataset.assertSame(engine.start(), source);
        }
    }

    private static void assertRefused(ServerProcess source, String cause) throws IOException {
        try (ServerProcess engine = Program.REDISHA.prepare()) {
            handOver(source, engine);

            assertThat(engine.launch().awaitExit()).isNotZero();
            assertThat(engine.log()).contains(cause);
        }
    }

    private static void handOver(ServerProcess source, ServerProcess target) throws IOException {
        source.ask(Jedis::save);
        Files.copy(source.folder().resolve("dump.rdb"), target.folder().resolve("dump.rdb"));
    }
}
