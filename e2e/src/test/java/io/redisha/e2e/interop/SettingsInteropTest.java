package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.util.SafeEncoder;

class SettingsInteropTest {
    @Test
    void everySettingOfRedisAndValkeyLoadsAtItsDefault() {
        for (Program peer : List.of(Program.REDIS_72, Program.REDIS, Program.VALKEY)) {
            try (ServerProcess theirs = peer.start();
                    ServerProcess ours = Program.REDISHA.prepare()) {
                Map<String, String> defaults = theirs.ask(jedis -> new TreeMap<>(jedis.configGet("*")));
                defaults.keySet().removeAll(List.of("dir", "replicaof", "slaveof"));
                ours.config(defaults.entrySet().stream()
                                .map(setting -> setting.getKey() + " \"" + setting.getValue() + "\"")
                                .collect(Collectors.joining("\r\n")))
                        .start();
                if (peer == Program.REDIS_72) {
                    defaults.remove("port");
                    assertThat(ours.<Map<String, String>>ask(jedis -> jedis.configGet("*")))
                            .containsAllEntriesOf(defaults);
                }
            }
        }
    }

    @Test
    void theLogLevelChangesLiveAndNoLevelShowsAPassword() {
        try (ServerProcess server = Program.REDISHA
                .prepare()
                .password("hunter2")
                .options("--requirepass", "hunter2", "--masterauth", "hunter3", "--enable-debug-command", "local")
                .start()) {
            for (String level : List.of("nothing", "debug")) {
                server.ask(jedis -> jedis.configSet("loglevel", level));
                server.ask(jedis -> debug(jedis, "LOG", "at " + level));
            }
            server.ask(jedis -> jedis.replicaof(ServerProcess.HOST, server.port()));
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(server.log()).contains("No link to master"));
            assertThat(server.log()).contains("at debug").doesNotContain("at nothing", "hunter");
        }
    }

    @Test
    void redisCliCopiesASnapshotAndTheDigestsAgreeWithRedis() throws IOException {
        String[] options = {"--enable-debug-command", "yes", "--save", ""};
        try (ServerProcess ours = Program.REDISHA.start(options);
                ServerProcess redis = Program.REDIS_72.prepare().options(options)) {
            try (Jedis jedis = ours.jedis()) {
                debug(jedis, "POPULATE", "1000", "key", "20");
                jedis.select(3);
                jedis.set("expiring", "1", SetParams.setParams().ex(1000));
                jedis.rpush("list", "b", "a");
                jedis.sadd("set", "1", "x");
                jedis.hset("hash", Map.of("a", "1", "b", "2"));
                jedis.xadd("stream", new StreamEntryID(1, 2), Map.of("a", "1", "b", "2"));
                jedis.zadd("sorted", Map.of("a", 0.1, "b", 1e100, "c", 3.0));
            }
            Path cli = Path.of(System.getProperty("redisha.tools"), "redis72/bin/redis-cli");
            String port = Integer.toString(ours.port());
            Process copy = new ProcessBuilder(cli.toString(), "-h", ServerProcess.HOST, "-p", port, "--rdb", "dump.rdb")
                    .directory(redis.folder().toFile())
                    .start();
            assertThat(copy.onExit().join().exitValue()).isZero();
            assertThat(Files.size(redis.folder().resolve("dump.rdb"))).isPositive();
            redis.start();
            String digest = redis.ask(jedis -> debug(jedis, "DIGEST"));
            assertThat(ours.<String>ask(jedis -> debug(jedis, "DIGEST"))).isEqualTo(digest);
            ours.ask(jedis -> debug(jedis, "RELOAD"));
            assertThat(ours.<String>ask(jedis -> debug(jedis, "DIGEST"))).isEqualTo(digest);
        }
    }

    private static String debug(Jedis jedis, String... arguments) {
        return SafeEncoder.encode((byte[]) jedis.sendCommand(() -> SafeEncoder.encode("DEBUG"), arguments));
    }
}
