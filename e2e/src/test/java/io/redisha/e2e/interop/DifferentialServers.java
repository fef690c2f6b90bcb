package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import redis.clients.jedis.Jedis;

/** The engine and Redis 7.2, and every other place where what they hold must turn up. */
final class DifferentialServers implements AutoCloseable {
    /** The log is compacted only between families, so that a reload replays all commands of one. */
    final ServerProcess engine = Program.REDISHA
            .prepare()
            .options("--save", "", "--appendonly", "yes", "--auto-aof-rewrite-percentage", "0");

    /** Its timer ends blocked commands, each of which would take 100 ms at the usual rate. */
    final ServerProcess redis = Program.REDIS_72.prepare().options("--save", "", "--hz", "500");

    /** Where each of the two sends keys with {@code MIGRATE}. */
    final ServerProcess engineTarget = Program.REDIS_72.prepare().options("--save", "");

    final ServerProcess redisTarget = Program.REDIS_72.prepare().options("--save", "");

    private final ServerProcess engineReplica = replicaOfEngine(Program.REDISHA);
    private final ServerProcess redisReplica = replicaOfEngine(Program.REDIS_72);
    private final List<ServerProcess> masters = List.of(engine, redis, engineTarget, redisTarget);
    private final List<ServerProcess> replicas = List.of(engineReplica, redisReplica);

    void start() {
        masters.forEach(ServerProcess::start);
        replicas.forEach(ServerProcess::start);
        awaitReplicas();
    }

    void reset() {
        for (ServerProcess master : masters) {
            master.ask(Jedis::flushAll);
            master.ask(Jedis::functionFlush);
        }
        engine.ask(Jedis::bgrewriteaof);
        eventually(
                "the log is compacted",
                () -> engine.info("aof_rewrite_in_progress").equals("0"));
    }

    void assertSameData() throws IOException {
        DifferentialData data = DifferentialData.of(engine);
        data.assertMatchesButForClocks(DifferentialData.of(redis), "on the engine");
        DifferentialData.of(engineTarget).assertMatchesButForClocks(DifferentialData.of(redisTarget), "after MIGRATE");
        awaitReplicas();
        DifferentialData.of(engineReplica).assertMatches(data, "on our replica");
        DifferentialData.withoutLag(redisReplica)
                .assertMatches(DifferentialData.withoutLag(engine), "on Redis as replica");
        assertThat(engine.info("sync_full"))
                .as("full syncs, which would hide a bad stream")
                .isEqualTo("2");
    }

    /** Our replica reloads a snapshot, and another engine starts on a copy of the log, as a crash would leave it. */
    void assertSameDataAfterReloads() throws IOException {
        try (ServerProcess fromLog = Program.REDISHA.prepare().options("--appendonly", "yes");
                DifferentialConnection toEngine = new DifferentialConnection(engine);
                DifferentialConnection toReplica = new DifferentialConnection(engineReplica)) {
            // WAITAOF waits for the writes of its own connection.
            toEngine.ask("SET", "last", "write");
            assertThat(toEngine.ask("WAITAOF", "1", "0", "0").texts()).startsWith("1");
            copyLog(fromLog.folder());
            fromLog.launch();

            DifferentialData data = DifferentialData.of(engine);
            awaitReplicas();
            assertThat(toReplica.ask("DEBUG", "RELOAD").text()).isEqualTo("OK");
            DifferentialData.of(engineReplica).assertMatches(data, "loaded from a snapshot");
            DifferentialData.of(fromLog.awaitAnswer()).assertMatches(data, "loaded from the log");
        }
    }

    private void copyLog(Path to) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(engine.folder(), "appendonly.aof*")) {
            for (Path file : files) {
                try {
                    Files.copy(file, to.resolve(file.getFileName()));
                } catch (NoSuchFileException _) {
                    // What a compaction has replaced is deleted in the background.
                }
            }
        }
    }

    private void awaitReplicas() {
        for (ServerProcess replica : replicas) {
            eventually(
                    replica + " catches up",
                    () -> replica.info("master_link_status").equals("up")
                            && replica.info("master_repl_offset").equals(engine.info("master_repl_offset")));
        }
    }

    private static void eventually(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(10))
                .until(condition);
    }

    private ServerProcess replicaOfEngine(Program program) {
        return program.prepare()
                .options(
                        "--save",
                        "",
                        "--enable-debug-command",
                        "local",
                        "--replicaof",
                        ServerProcess.HOST,
                        Integer.toString(engine.port()));
    }

    @Override
    public void close() {
        replicas.forEach(ServerProcess::close);
        masters.forEach(ServerProcess::close);
    }
}
