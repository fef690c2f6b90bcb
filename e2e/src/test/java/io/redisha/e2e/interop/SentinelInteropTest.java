package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.exceptions.JedisException;

/** Our sentinels and nodes beside real ones, with Redis' plain configuration. */
class SentinelInteropTest {
    private static final Program OURS = Program.REDISHA;
    private static final JedisClientConfig AUTH =
            DefaultJedisClientConfig.builder().password(SentinelGroup.PASSWORD).build();

    private final SentinelGroup group = new SentinelGroup();

    @AfterEach
    void stop() {
        group.close();
    }

    private ServerProcess killTheMaster() {
        group.write("before");
        ServerProcess old = group.awaitMaster();
        old.kill();
        group.awaitMasterOtherThan(old);
        group.write("after");
        group.awaitEverywhere("before");
        return old;
    }

    @ParameterizedTest
    @EnumSource(Program.class)
    void ourSentinelsReplaceADeadMasterAndBringItBackAsAReplica(Program node) {
        group.startPlain(node, OURS, OURS, OURS);
        ServerProcess old = killTheMaster();
        old.start();
        group.awaitMasterOtherThan(old);
        group.awaitEverywhere("before", "after");
    }

    @Test
    void ourSentinelsReplaceAFrozenMaster() {
        group.startPlain(Program.REDIS, OURS, OURS, OURS);
        ServerProcess old = group.nodes.getFirst();
        old.signal("STOP");
        group.eventually(() ->
                assertThat(group.sentinels).allMatch(sentinel -> sentinel.log().contains("+switch-master")));
        old.signal("CONT");
        assertThat(group.awaitMasterOtherThan(old).info("connected_slaves")).isEqualTo("2");
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "VALKEY"})
    void realSentinelsFailOverOurEngine(Program real) {
        group.startPlain(OURS, real, real, real);
        killTheMaster();
    }

    @ParameterizedTest
    @CsvSource({"REDISHA, REDISHA, REDIS", "REDISHA, REDIS_72, VALKEY"})
    void aMixedSetElectsOneLeader(Program first, Program second, Program third) {
        group.startPlain(Program.REDIS, first, second, third);
        killTheMaster();
        assertThat(group.sentinels)
                .filteredOn(sentinel -> sentinel.log().contains("+elected-leader"))
                .hasSize(1);
    }

    @Test
    void aRealLeaderWinsWithOurVoteAndOurSentinelFollowsIt() {
        group.startPlain(Program.REDIS, OURS, Program.REDIS, Program.REDIS);
        // With a quorum that it cannot reach ours never stands, and with one real sentinel gone its vote is needed.
        ServerProcess ours = group.sentinels.getFirst();
        ours.ask(jedis -> jedis.sentinelSet(SentinelGroup.NAME, Map.of("quorum", "3")));
        group.sentinels.getLast().kill();
        killTheMaster();
        assertThat(ours.log())
                .contains("+vote-for-leader", "+config-update-from")
                .doesNotContain("+try-failover");
    }

    @ParameterizedTest
    @EnumSource(names = {"REDISHA", "REDIS"})
    void jedisFollowsASwitchoverThatLosesNoWrite(Program node) {
        group.startPlain(node, OURS, OURS, OURS);
        ServerProcess old = group.nodes.getFirst();
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        AtomicBoolean writing = new AtomicBoolean(true);
        try (RedisSentinelClient client = client();
                ExecutorService writer = Executors.newSingleThreadExecutor()) {
            writer.execute(() -> write(client, writing, acknowledged));
            try {
                group.eventually(() -> assertThat(acknowledged).hasSizeGreaterThan(100));
                group.switchOverFrom(old);
                group.awaitMasterOtherThan(old);
                int atSwitch = acknowledged.size();
                group.eventually(() -> assertThat(acknowledged).hasSizeGreaterThan(atSwitch + 100));
            } finally {
                writing.set(false);
            }
        }
        Set<String> lost = new HashSet<>(acknowledged);
        lost.removeAll(group.awaitMaster().ask(jedis -> jedis.smembers("writes")));
        assertThat(lost).isEmpty();
    }

    @Test
    void jedisFollowsACrash() {
        group.startPlain(OURS, OURS, OURS, OURS);
        try (RedisSentinelClient client = client()) {
            assertThat(client.getCurrentMaster())
                    .isEqualTo(group.nodes.getFirst().address());
            killTheMaster();
            group.eventually(() -> assertThat(client.set("through", "jedis")).isEqualTo("OK"));
            group.awaitEverywhere("through");
        }
    }

    @Test
    void eachKindOfSentinelResumesFromTheFileThatTheOtherWrote() throws IOException {
        group.startPlain(Program.REDIS, OURS, Program.REDIS_72, Program.REDIS);
        killTheMaster();
        Map<String, String> before = SentinelGroup.view(group.sentinels.getFirst());
        List<Program> successors = List.of(Program.REDIS, OURS, OURS);
        for (ServerProcess sentinel : group.sentinels) {
            sentinel.terminate();
        }
        for (int i = 0; i < successors.size(); i++) {
            String file = Files.readAllLines(group.sentinels.get(i).configFile()).stream()
                    .filter(line -> !line.matches("(port|dir|logfile|bind) .*"))
                    .collect(Collectors.joining("\n"));
            try (ServerProcess next = successors.get(i).prepare()) {
                next.config(file)
                        .password(SentinelGroup.PASSWORD)
                        .options("--sentinel")
                        .start();
                assertThat(file).contains("sentinel myid " + next.ask(Jedis::sentinelMyId));
                assertThat(SentinelGroup.view(next))
                        .containsEntry("port", before.get("port"))
                        .containsEntry("config-epoch", before.get("config-epoch"))
                        .containsEntry("num-slaves", "2")
                        .containsEntry("num-other-sentinels", "2");
            }
        }
    }

    private RedisSentinelClient client() {
        return RedisSentinelClient.builder()
                .masterName(SentinelGroup.NAME)
                .sentinels(group.sentinels.stream().map(ServerProcess::address).collect(Collectors.toSet()))
                .clientConfig(AUTH)
                .sentinelClientConfig(AUTH)
                .build();
    }

    private static void write(RedisSentinelClient client, AtomicBoolean writing, Set<String> acknowledged) {
        for (long i = 0; writing.get(); i++) {
            try {
                client.sadd("writes", Long.toString(i));
                acknowledged.add(Long.toString(i));
            } catch (JedisException notAcknowledged) {
                // A write that fails during the switch was never promised.
            }
        }
    }
}
