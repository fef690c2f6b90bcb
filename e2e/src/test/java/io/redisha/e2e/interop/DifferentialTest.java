package io.redisha.e2e.interop;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.TestFactory;

/**
 * Sends the same random commands to the engine and to Redis 7.2, in RESP2 and RESP3. {@code -Ddifferential.seed} and
 * {@code -Ddifferential.steps} explore further.
 */
class DifferentialTest {
    private static final long SEED = Long.getLong("differential.seed", 1);
    private static final int STEPS = Integer.getInteger("differential.steps", 2000);

    /** Data is compared this often, since a later write can cover a difference up. */
    private static final int STEPS_IN_ROUND = 500;

    @AutoClose
    private final DifferentialServers servers = new DifferentialServers();

    private DifferentialCoverage coverage;
    private List<Named<DifferentialFamily>> families;

    @TestFactory
    Stream<DynamicTest> repliesAndDataMatchRedisAlsoOnReplicasAndAfterAReload() throws IOException {
        servers.start();
        List<DifferentialCommand> commands = DifferentialCommand.allOf(servers.redis);
        coverage = new DifferentialCoverage(commands);
        families = List.of(
                named("strings", new DifferentialStrings()),
                named("hashes", new DifferentialHashes()),
                named("sets", new DifferentialSets()),
                named("lists", new DifferentialLists()),
                named("sorted sets", new DifferentialSortedSets()),
                named("bitmaps", new DifferentialBitmaps()),
                named("HyperLogLogs", new DifferentialHyperLogLogs()),
                named("geo", new DifferentialGeo()),
                named("SORT and LCS", new DifferentialSort()),
                named("DUMP, RESTORE and MIGRATE", new DifferentialDump(servers.engineTarget, servers.redisTarget)),
                named("streams", new DifferentialStreams()),
                named("scripts", new DifferentialScripts()),
                named("keys", new DifferentialKeys()),
                named("OBJECT and MEMORY", new DifferentialObjects()),
                named("transactions", new DifferentialTransactions()),
                named("blocked clients", new DifferentialBlocking()),
                named("arbitrary arguments", new DifferentialArguments(commands)));
        return Stream.concat(
                DynamicTest.stream(families.stream(), this::runFamily),
                Stream.of(dynamicTest("every data command both succeeded and was refused", coverage::assertComplete)));
    }

    private void runFamily(DifferentialFamily family) throws IOException {
        servers.reset();
        Random random = new Random(SEED);
        for (int round = 0; round * STEPS_IN_ROUND < STEPS; round++) {
            runRound(family, random, 2 + round % 2);
            servers.assertSameData();
        }
        servers.assertSameDataAfterReloads();
    }

    private void runRound(DifferentialFamily family, Random random, int protocol) throws IOException {
        try (DifferentialRun run = new DifferentialRun(random, servers, protocol, coverage)) {
            try {
                for (int step = 0; step < STEPS_IN_ROUND; step++) {
                    // Other families supply keys of the wrong type, expiries and changes of database.
                    (run.oneIn(6) ? run.oneOf(families).getPayload() : family).step(run);
                }
                // Has the last events compared.
                run.onRedis("PING");
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "seed " + SEED + ", RESP" + protocol + ": " + e.getMessage()
                                + "\nThe latest commands, newest first:" + run.history(),
                        e);
            }
        }
    }
}
