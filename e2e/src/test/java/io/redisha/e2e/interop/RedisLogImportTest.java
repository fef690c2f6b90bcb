package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Transaction;

/** The engine's first start in a folder where Redis or Valkey kept an append-only log. */
class RedisLogImportTest {
    private static final String FOLDER = "appendonlydir";
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String LIBRARY =
            "#!lua name=library\nredis.register_function('answer', function() return 42 end)";

    @ParameterizedTest(name = "{0}, aof-use-rdb-preamble {1}")
    @CsvSource({"REDIS_72, yes", "REDIS, no", "VALKEY, yes"})
    void takesEverythingButATornTransaction(Program peer, String preamble) throws IOException {
        try (ServerProcess source = startWithLog(peer, preamble);
                ServerProcess engine =
                        Program.REDISHA.prepare().options("--appendonly", "yes", "--appendfsync", "always");
                Jedis jedis = source.jedis()) {
            Dataset.fill(source);
            jedis.functionLoad(LIBRARY);
            jedis.bgrewriteaof();
            await().atMost(PATIENCE)
                    .until(() -> source.info("aof_rewrite_in_progress").equals("0"));
            jedis.select(1);
            jedis.expire("small list", 3600);
            jedis.incrByFloat("sum", 0.1);
            jedis.spop("small set");
            jedis.eval("redis.call('RPUSH', 'jobs', 'a', 'b') redis.call('LPOP', 'jobs')");
            countTwice(jedis, "whole");
            countTwice(jedis, "torn");
            source.kill();
            byte[] bytes = Files.readAllBytes(lastFile(source));
            Files.write(lastFile(source), Arrays.copyOf(bytes, bytes.length - 3));
            copyLog(source, engine);

            // A log of commands does not hold quite all that a stream had, so the peer must load it too.
            Dataset.assertSame(engine.start(), source.start());
            assertThat(engine.log()).contains("Leaving out the torn end of");
            assertThat(lastFile(engine)).hasSize(bytes.length - 3);

            engine.ask(own -> own.set("later", "1"));
            source.ask(own -> own.set("later", "1"));
            Dataset.assertSame(engine.restart(), source);
            assertThat(engine.<Object>ask(own -> own.fcall("answer", List.of(), List.of())))
                    .isEqualTo(42L);
        }
    }

    @Test
    void refusesWhatItCannotHoldAndSaysWhere() throws IOException {
        try (ServerProcess source = startWithLog(Program.REDIS, "yes");
                ServerProcess engine = Program.REDISHA.prepare().options("--appendonly", "yes");
                Jedis jedis = source.jedis()) {
            jedis.hset("session", Map.of("user", "u", "token", "t"));
            jedis.hexpire("session", 3600, "token");
            copyLog(source, engine);

            assertThat(engine.launch().awaitExit()).isNotZero();
            assertThat(engine.log()).contains(lastFile(engine).getFileName() + ": the command after byte", "session");
        }
    }

    /** With no syncs of its own to wait for, it writes each command before it replies. */
    private static ServerProcess startWithLog(Program peer, String preamble) {
        return peer.start(
                "--appendonly", "yes",
                "--appendfsync", "no",
                "--aof-timestamp-enabled", "yes",
                "--aof-use-rdb-preamble", preamble);
    }

    private static void countTwice(Jedis jedis, String key) {
        try (Transaction transaction = jedis.multi()) {
            transaction.incr(key);
            transaction.incr(key);
            transaction.exec();
        }
    }

    private static void copyLog(ServerProcess from, ServerProcess to) throws IOException {
        Path source = from.folder().resolve(FOLDER);
        Path target = Files.createDirectory(to.folder().resolve(FOLDER));
        try (Stream<Path> files = Files.list(source)) {
            for (Path file : files.toList()) {
                Files.copy(file, target.resolve(file.getFileName()));
            }
        }
    }

    private static Path lastFile(ServerProcess server) throws IOException {
        try (Stream<Path> files = Files.list(server.folder().resolve(FOLDER))) {
            return files.filter(file -> file.toString().endsWith(".incr.aof"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }
}
