package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvictionTest extends WithNodes {
    private static final String VALUE = "v".repeat(1000);
    private static final String OOM = "-OOM command not allowed when used memory > 'maxmemory'.";

    @Test
    void aGroupStaysWithinTheLimitAndEveryMemberLosesTheSameKeys() throws IOException {
        List<TestNode> group = startGroup(2, "maxmemory 200000", "maxmemory-policy allkeys-lru");
        TestNode master = group.getFirst();
        TestNode replica = group.getLast();
        assertThat(fill(master, 600)).containsOnly(OK);

        assertThat(figure(master, "used_memory")).isBetween(150_000L, 205_000L);
        eventually(() -> assertThat(figure(master, "used_memory")).isLessThanOrEqualTo(200_000));
        assertThat(figure(master, "evicted_keys") + Long.parseLong(master.ask("DBSIZE")))
                .isEqualTo(600);
        replica.awaitInStepWith(master);
        assertThat(keys(replica)).containsExactlyInAnyOrder(keys(master));
        assertThat(figure(replica, "evicted_keys")).isZero();
    }

    @Test
    void aReplicaEvictsNothingUntilItIsMaster() throws IOException {
        TestNode master = start();
        TestNode replica =
                start("maxmemory 20000", "maxmemory-policy allkeys-random").follow(master);
        fill(master, 100);
        replica.awaitInStepWith(master);
        replica.set("maxmemory 20001");
        assertThat(replica.ask("DBSIZE")).isEqualTo("100");

        replica.ask("REPLICAOF NO ONE");
        eventually(() -> assertThat(figure(replica, "used_memory")).isLessThanOrEqualTo(20_001));
    }

    @Test
    void loweringTheLimitEvictsWithNoFurtherWriteButNotInsideATransaction() throws IOException {
        TestNode node = start("maxmemory-policy allkeys-lfu");
        fill(node, 100);
        Wire watcher = node.connect();
        watcher.ask("WATCH k1");
        assertThat(node.connect().askAll("MULTI", "CONFIG SET maxmemory 1", "SET k v", "DBSIZE", "EXEC"))
                .endsWith("[OK, OK, 101]");

        node.awaitInfo("evicted_keys", "101");
        assertThat(watcher.askAll("MULTI", "EXEC")).endsWith("nil");
        assertThat(node.ask("SET k v")).isEqualTo(OOM);
    }

    @Test
    void nothingIsEvictedWhileWritesArePaused() throws IOException {
        TestNode node = start("maxmemory-policy allkeys-lru");
        fill(node, 10);
        Wire wire = node.connect();
        wire.askAll("CLIENT PAUSE 600000 WRITE", "CONFIG SET maxmemory 1");
        assertThat(wire.ask("DBSIZE")).isEqualTo("10");
        wire.ask("CLIENT UNPAUSE");
        node.awaitInfo("evicted_keys", "10");
    }

    @Test
    void aVolatilePolicyRefusesWritesOnceNoKeyWithAnExpiryIsLeft() throws IOException {
        TestNode node = start("maxmemory 50000", "maxmemory-policy volatile-ttl");
        node.ask("SET brief v EX 1000");
        assertThat(fill(node, 100)).startsWith(OK).endsWith(OOM);
        node.awaitInfo("maxmemory_exhausted", "1");
        assertThat(node.connect().askAll("EXISTS brief", "EXISTS k0", "DEL k0 k1 k2", "SET k v"))
                .containsExactly("0", "1", "3", OK);
        node.awaitInfo("maxmemory_exhausted", "0");
    }

    @Test
    void memoryThatIsWaitingToBeFreedCostsNoKeyAndNoWrite() throws IOException {
        TestNode node = start("maxmemory-policy allkeys-lru");
        fill(node, 50);
        Wire wire = node.connect();
        wire.ask("SETRANGE huge 8000000 x");
        assertThat(wire.askAll("MULTI", "UNLINK huge", "CONFIG SET maxmemory 100000", "EXEC", "SET k v"))
                .endsWith(OK);
        node.awaitInfo("lazyfreed_objects", "1");
        assertThat(node.info("evicted_keys")).isEqualTo("0");
    }

    @Test
    void valuesThatEachPushOutThousandsOfKeysDoNotOutrunEviction() throws IOException {
        TestNode node = start("maxmemory-policy volatile-lru");
        Wire wire = node.connect();
        wire.askAll(IntStream.range(0, 12_000)
                .mapToObj(i -> "SET " + i + " v EX 1000")
                .toArray(String[]::new));
        long limit = figure(node, "used_memory");
        node.set("maxmemory " + limit);
        wire.askAll(IntStream.range(0, 5)
                .mapToObj(i -> "SETRANGE big" + i + " 100000 x")
                .toArray(String[]::new));
        assertThat(figure(node, "used_memory_peak")).isLessThan(limit + 300_000);
        assertThat(node.ask("EXISTS big4")).isEqualTo("1");
    }

    @Test
    void theClientWithTheLargestBuffersIsClosedUnlessItIsExempt() throws IOException {
        TestNode node = start("maxmemory-clients 1mb");
        Wire exempt = node.connect();
        Wire greedy = node.connect();
        String unfinished = "*2\r\n$4\r\nECHO\r\n$900000\r\n";
        exempt.ask("CLIENT NO-EVICT on");
        exempt.sendRaw(unfinished + "x".repeat(400_000));
        greedy.sendRaw(unfinished + "x".repeat(800_000));
        assertThat(greedy.readLine()).isEqualTo(Wire.CLOSED);
        assertThat(figure(node, "evicted_clients")).isPositive();
        assertThat(exempt.sendRaw("x".repeat(500_000) + "\r\n").read()).hasSize(900_000);
    }

    private static List<String> fill(TestNode node, int count) throws IOException {
        return node.connect()
                .askAll(IntStream.range(0, count)
                        .mapToObj(i -> "SET k" + i + " " + VALUE)
                        .toArray(String[]::new));
    }

    private static String[] keys(TestNode node) throws IOException {
        return node.ask("KEYS *").split("\\W+", -1);
    }

    private static long figure(TestNode node, String field) throws IOException {
        return Long.parseLong(node.info(field));
    }
}
