package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Sends the same random commands to the engine and to Redis 7.2, in RESP2 and RESP3. {@code -Ddifferential.seed} and
 * {@code -Ddifferential.steps} explore further.
 */
class DifferentialTest {
    private static final List<Named<DifferentialFamily>> FAMILIES = List.of(
            named("strings", new DifferentialStrings()), //
            named("hashes", new DifferentialHashes()),
            named("sets", new DifferentialSets()),
            named("lists", new DifferentialLists()),
            named("sorted sets", new DifferentialSortedSets()),
            named("bitmaps", new DifferentialBitmaps()),
            named("HyperLogLogs", new DifferentialHyperLogLogs()),
            named("geo", new DifferentialGeo()),
            named("SORT and LCS", new DifferentialSort()),
            named("DUMP and RESTORE", new DifferentialDump()),
            named("streams", new DifferentialStreams()),
            named("scripts", new DifferentialScripts()),
            named("keys", new DifferentialKeys()));

    private static final long SEED = Long.getLong("differential.seed", 1);
    private static final int STEPS = Integer.getInteger("differential.steps", 3000);

    /** Data is compared this often, since a later write can cover a difference up. */
    private static final int STEPS_IN_ROUND = 500;

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @AutoClose
    private final ServerProcess engine = Program.REDISHA.prepare().options("--save", "3600 1");

    @AutoClose
    private final ServerProcess redis = Program.REDIS_72.prepare().options("--save", "");

    @AutoClose
    private final ServerProcess engineReplica = replicaOfEngine(Program.REDISHA);

    @AutoClose
    private final ServerProcess redisReplica = replicaOfEngine(Program.REDIS_72);

    @ParameterizedTest(name = "{0}")
    @FieldSource("FAMILIES")
    void repliesAndDataMatchRedisAlsoOnReplicasAndAfterARestart(DifferentialFamily family) throws IOException {
        engine.start();
        List.of(redis, engineReplica, redisReplica).forEach(ServerProcess::start);
        awaitReplicas();
        Random random = new Random(SEED);
        for (int round = 0; round * STEPS_IN_ROUND < STEPS; round++) {
            runRound(family, random, round % 2 == 0 ? "2" : "3");
            assertSameData();
        }

        DifferentialData data = DifferentialData.of(engine);
        assertThat(engine.terminate()).isZero();
        engine.start();
        await().atMost(PATIENCE).until(() -> engine.info("loading").equals("0"));
        assertThat(DifferentialData.of(engine)).as("after a restart").isEqualTo(data);
    }

    private void runRound(DifferentialFamily family, Random random, String protocol) throws IOException {
        try (DifferentialConnection toEngine = new DifferentialConnection(engine);
                DifferentialConnection toRedis = new DifferentialConnection(redis);
                DifferentialEvents events = new DifferentialEvents(engine, redis)) {
            assertThat(toEngine.ask("HELLO", protocol).type())
                    .isEqualTo(toRedis.ask("HELLO", protocol).type());
            DifferentialRun run = new DifferentialRun(random, toEngine, toRedis);
            run.compareEvents(events);
            try {
                for (int step = 0; step < STEPS_IN_ROUND; step++) {
                    // Other families supply keys of the wrong type, expiries and changes of database.
                    (run.oneIn(6) ? run.oneOf(FAMILIES).getPayload() : family).step(run);
                }
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "seed " + SEED + ", RESP" + protocol + ", after" + run.history() + "\n" + e.getMessage(), e);
            }
        }
    }

    private void assertSameData() throws IOException {
        DifferentialData actual = DifferentialData.of(engine);
        DifferentialData expected = DifferentialData.of(redis);
        assertThat(actual.values()).isEqualTo(expected.values());
        expected.expiries()
                .forEach((key, expiry) -> assertThat(actual.expiries().get(key))
                        .as("the expiry of %s", key)
                        .isCloseTo(expiry, within(DifferentialKeys.CLOCK_TOLERANCE.toMillis())));
        awaitReplicas();
        assertThat(DifferentialData.of(engineReplica)).as("on our replica").isEqualTo(actual);
        assertThat(DifferentialData.withoutLag(redisReplica))
                .as("on Redis as replica")
                .isEqualTo(DifferentialData.withoutLag(engine));
        assertThat(engine.info("sync_full"))
                .as("full syncs, which would hide a bad stream")
                .isEqualTo("2");
    }

    private void awaitReplicas() {
        for (ServerProcess replica : List.of(engineReplica, redisReplica)) {
            await(replica + " catches up")
                    .atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> replica.info("master_link_status").equals("up")
                            && replica.info("master_repl_offset").equals(engine.info("master_repl_offset")));
        }
    }

    private ServerProcess replicaOfEngine(Program program) {
        return program.prepare()
                .options("--save", "", "--replicaof", ServerProcess.HOST, Integer.toString(engine.port()));
    }
}
