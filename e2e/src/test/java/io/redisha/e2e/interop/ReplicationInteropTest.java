package io.redisha.e2e.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.params.SetParams;

class ReplicationInteropTest {
    private static final String PASSWORD = "open sesame";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final AtomicInteger rounds = new AtomicInteger();

    @ParameterizedTest(name = "{1} follows {0}, with {2} {3} on the peer")
    @CsvSource({
        "REDISHA, REDIS,   --repl-diskless-load, disabled",
        "REDISHA, REDIS,   --repl-diskless-load, swapdb",
        "REDISHA, VALKEY,  --repl-diskless-load, disabled",
        "REDISHA, VALKEY,  --repl-diskless-load, swapdb",
        "REDIS,   REDISHA, --repl-diskless-sync, no",
        "REDIS,   REDISHA, --repl-diskless-sync, yes",
        "VALKEY,  REDISHA, --repl-diskless-sync, no",
        "VALKEY,  REDISHA, --repl-diskless-sync, yes"
    })
    void aReplicaSyncsFullyUnderWritesAndThenResumes(Program leader, Program follower, String option, String value) {
        try (ServerProcess master = start(leader, option, value);
                ServerProcess replica = start(follower, option, value)) {
            Dataset.fill(master);
            follow(replica, master);
            writeUntil(master, () -> isLinked(replica));
            assertCatchesUp(replica, master);
            assertSyncs(master, 1, 0);

            cutLinkAndWrite(master);
            assertCatchesUp(replica, master);
            assertSyncs(master, 1, 1);
            assertThat(master.<Long>ask(jedis -> {
                        jedis.set("acknowledged", "yes");
                        return jedis.waitReplicas(1, 5000);
                    }))
                    .isOne();
        }
    }

    @ParameterizedTest(name = "{1} takes over from {0}")
    @CsvSource({"REDISHA, REDIS", "REDISHA, VALKEY", "REDIS, REDISHA", "VALKEY, REDISHA"})
    void partialSyncSurvivesAPromotion(Program leader, Program follower) {
        try (ServerProcess old = start(leader);
                ServerProcess promoted = start(follower);
                ServerProcess sibling = start(leader)) {
            follow(promoted, old);
            follow(sibling, old);
            writeUntil(old, () -> isLinked(promoted) && isLinked(sibling));
            assertCatchesUp(promoted, old);
            assertCatchesUp(sibling, old);

            promoted.ask(Jedis::replicaofNoOne);
            writeUntil(promoted, () -> true);
            follow(sibling, promoted);
            follow(old, promoted);

            assertCatchesUp(sibling, promoted);
            assertCatchesUp(old, promoted);
            assertSyncs(promoted, 0, 2);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "VALKEY"})
    void aPeerFollowsAQuorumsMarkersWithoutVoting(Program follower) {
        try (ServerProcess master = start(Program.REDISHA);
                ServerProcess voter = start(Program.REDISHA);
                ServerProcess peer = start(follower)) {
            Dataset.fill(master);
            master.ask(jedis -> jedis.configSet("min-replicas-to-write", "1"));
            follow(peer, master);
            assertCatchesUp(peer, master);
            assertThatThrownBy(() -> master.ask(jedis -> jedis.set("refused", "yes")))
                    .hasMessageStartingWith("NOREPLICAS");

            follow(voter, master);
            await().atMost(PATIENCE).until(() -> master.info("quorum_settled").equals("1"));
            writeUntil(master, () -> true);
            assertCatchesUp(peer, master);
            assertThat(master.info("slave0")).contains("port=" + peer.port()).endsWith("voter=0");
            assertSyncs(master, 2, 0);
        }
    }

    /** Redis 8.8's own replica is the measure, as its master does not pass on all that these commands do. */
    @Test
    void redisEightsWaysToRemoveStreamEntriesNeedNoFullSync() {
        try (ServerProcess master = start(Program.REDIS);
                ServerProcess replica = start(Program.REDISHA);
                ServerProcess peer = start(Program.REDIS);
                Jedis jedis = master.jedis()) {
            follow(replica, master);
            follow(peer, master);
            await().atMost(PATIENCE).until(() -> isLinked(replica) && isLinked(peer));
            Random random = new Random(1);
            for (int stream = 0; stream < 100; stream++) {
                Pipeline pipeline = jedis.pipelined();
                for (String command : streamHistory("stream" + stream, random)) {
                    String[] words = command.split(" ", -1);
                    pipeline.sendCommand(() -> words[0].getBytes(UTF_8), Arrays.copyOfRange(words, 1, words.length));
                }
                assertThat(pipeline.syncAndReturnAll()).noneMatch(Exception.class::isInstance);
            }
            await().atMost(PATIENCE).until(() -> position(peer).equals(position(master)));
            assertCatchesUp(replica, peer);
            assertSyncs(master, 2, 0);

            jedis.hset("hash", "field", "value");
            jedis.hexpire("hash", 3600, "field");
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(replica.log()).contains("HPEXPIREAT gave ERR unknown command"));
        }
    }

    private static List<String> streamHistory(String key, Random random) {
        List<String> commands = new ArrayList<>(List.of(
                "CONFIG SET stream-node-max-entries 3",
                "XGROUP CREATE " + key + " g0 0 MKSTREAM",
                "XGROUP CREATE " + key + " g1 0"));
        for (int last = 1; last <= 20; last++) {
            String references = List.of("KEEPREF", "DELREF", "ACKED").get(random.nextInt(3));
            String trim = (random.nextBoolean() ? " MAXLEN " : " MINID ") + (random.nextBoolean() ? "~ " : "")
                    + random.nextInt(last) + " " + references;
            String ids = "IDS 2 " + random.nextInt(1, last + 2) + " " + random.nextInt(1, last + 2);
            String options = random.nextBoolean() ? references + " " + ids : ids + " " + references;
            String group = "g" + random.nextInt(2);
            commands.add("XADD " + key + (random.nextInt(8) == 0 ? trim : "") + " " + last + " name value");
            commands.add("XREADGROUP GROUP " + group + " reader COUNT 2 STREAMS " + key + " >");
            commands.add(
                    switch (random.nextInt(6)) {
                        case 0 -> "XTRIM " + key + trim;
                        case 1 -> "XDELEX " + key + " " + options;
                        case 2 -> "XACK " + key + " " + group + " " + random.nextInt(last) + " " + random.nextInt(last);
                        default -> "XACKDEL " + key + " " + group + " " + options;
                    });
        }
        return commands;
    }

    private static ServerProcess start(Program program, String... peerOptions) {
        // A master's ping after its replica's promotion would put it ahead, and rule a partial sync out.
        String settings = """
                requirepass "%1$s"
                masterauth "%1$s"
                repl-ping-replica-period 3600
                repl-timeout 7200
                repl-diskless-sync-delay 0
                """.formatted(PASSWORD);
        ServerProcess server = program.prepare().config(settings).password(PASSWORD);
        return (program == Program.REDISHA ? server : server.options(peerOptions)).start();
    }

    private static void follow(ServerProcess replica, ServerProcess master) {
        replica.ask(jedis -> jedis.replicaof(ServerProcess.HOST, master.port()));
    }

    private static boolean isLinked(ServerProcess replica) {
        return replica.info("master_link_status").equals("up");
    }

    private static void assertCatchesUp(ServerProcess replica, ServerProcess master) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(position(replica))
                        .as(() -> replica + " after:\n" + replica.log())
                        .isEqualTo(position(master)));
        Dataset.assertSame(replica, master);
    }

    private static List<String> position(ServerProcess server) {
        return Stream.of("master_replid", "master_repl_offset")
                .map(server::info)
                .toList();
    }

    private static void assertSyncs(ServerProcess master, int full, int partial) {
        assertThat(master.info("sync_full")).as("full syncs").isEqualTo("" + full);
        assertThat(master.info("sync_partial_ok")).as("partial syncs").isEqualTo("" + partial);
    }

    private void writeUntil(ServerProcess master, BooleanSupplier done) {
        try (Jedis jedis = master.jedis()) {
            await().atMost(PATIENCE).pollInterval(Duration.ofMillis(1)).until(() -> {
                boolean last = done.getAsBoolean();
                Pipeline pipeline = jedis.pipelined();
                queueWrites(pipeline);
                assertThat(pipeline.syncAndReturnAll()).noneMatch(Exception.class::isInstance);
                return last;
            });
        }
    }

    /** In one packet, so that the writes are made before the replica can be back. */
    private void cutLinkAndWrite(ServerProcess master) {
        try (Jedis jedis = master.jedis()) {
            Pipeline pipeline = jedis.pipelined();
            pipeline.sendCommand(Protocol.Command.CLIENT, "KILL", "TYPE", "replica");
            queueWrites(pipeline);
            assertThat(pipeline.syncAndReturnAll()).startsWith(1L).noneMatch(Exception.class::isInstance);
        }
    }

    /** Writes whose result shows if one is lost, applied twice, or replayed with its own clock or dice. */
    private void queueWrites(Pipeline pipeline) {
        int round = rounds.incrementAndGet();
        pipeline.select(round % 2 == 0 ? 0 : 15);
        pipeline.incr("counter");
        pipeline.incrByFloat("float", 0.1);
        pipeline.set("lease " + round % 50, "held", SetParams.setParams().ex(3600));
        pipeline.rpush("many list", "round " + round);
        pipeline.expire("many list", 3600);
        pipeline.sadd("many set", "a" + round, "b" + round, "c" + round);
        pipeline.spop("many set");
        pipeline.hincrBy("many hash", "count", round);
        pipeline.zincrby("many zset", 0.5, "element " + round % 7);
        pipeline.del("lease " + (round + 20) % 50);
        pipeline.sendCommand(Protocol.Command.MULTI, new String[0]);
        pipeline.sendCommand(Protocol.Command.APPEND, "journal", "x");
        pipeline.sendCommand(Protocol.Command.LMOVE, "many list", "many list", "LEFT", "RIGHT");
        pipeline.sendCommand(Protocol.Command.EXEC, new String[0]);
    }
}
