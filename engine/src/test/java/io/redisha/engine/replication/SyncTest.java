package io.redisha.engine.replication;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.TestNode;
import io.redisha.engine.server.Wire;
import io.redisha.engine.server.WithNodes;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncTest extends WithNodes {
    @Test
    void aReplicaResumesInsideTheBacklogAndSyncsFullyPastIt() throws IOException {
        TestNode master = start("repl-backlog-size 100kb");
        TestNode replica = start().follow(master);
        appendWhileCutOff(master, replica, 99_000);
        assertSyncs(master, 1, 1);
        appendWhileCutOff(master, replica, 103_000);
        assertSyncs(master, 2, 1);
        assertThat(replica.ask("STRLEN k")).isEqualTo("202000");
        assertThat(replica.ask("SET k v")).startsWith("-READONLY");
        eventually(() -> assertThat(replica.folder).isEmptyDirectory());
    }

    private static void appendWhileCutOff(TestNode master, TestNode replica, int bytes) throws IOException {
        master.proxy.cut();
        master.connect().sendWords("APPEND", "k", "x".repeat(bytes)).read();
        master.proxy.heal();
        replica.awaitInStepWith(master);
    }

    @Test
    void cleanRestartsOfEitherSideNeedNoFullSync() throws IOException {
        TestNode master = start("save 3600 1");
        TestNode replica =
                start("save 3600 1", "replicaof " + master.hostAndPort()).awaitInStepWith(master);
        Wire writer = master.connect();
        writer.askAll("SELECT 3", "INCR n");
        replica.awaitInStepWith(master).stop();
        writer.ask("INCR n");
        replica.start().awaitInStepWith(master);
        assertSyncs(master, 1, 1);

        master.stop();
        master.start().connect().askAll("SELECT 3", "INCR n");
        assertThat(replica.awaitInStepWith(master).connect().askAll("SELECT 3", "GET n"))
                .endsWith("3");
        assertSyncs(master, 0, 1);
    }

    @Test
    void aSlowReplicaGetsAHugeCollectionThatChangesMeanwhile() throws IOException {
        TestNode master = start();
        Wire writer = master.connect();
        String filler = "x".repeat(50_000);
        for (int i = 0; i < 500; i++) {
            writer.sendWords("RPUSH", "huge", i + filler).read();
        }
        TestNode replica = start();
        master.proxy.holdAfter(100_000);
        replica.ask("REPLICAOF " + master.hostAndPort());
        replica.awaitInfo("master_sync_in_progress", "1");
        eventually(() -> assertThat(bytesOnLink(master)).isPositive());
        writer.askAll("LPOP huge", "RPUSH huge last", "INCR n");
        assertThat(bytesOnLink(master)).as("bytes in memory, of 25 MB").isLessThan(5L << 20);
        master.proxy.heal();

        Wire reader = replica.awaitInStepWith(master).connect();
        assertThat(reader.ask("LRANGE huge 0 -1").equals(writer.ask("LRANGE huge 0 -1")))
                .isTrue();
        assertThat(reader.askAll("LLEN huge", "GET n")).containsExactly("500", "1");
        assertSyncs(master, 1, 0);
        assertThat(master.folder).isEmptyDirectory();
    }

    @Test
    void keysThatChangeWhileASlowReplicaSyncsQueueInAFile() throws IOException {
        TestNode master = start("enable-debug-command yes");
        Wire writer = master.connect();
        for (int i = 0; i < 400; i++) {
            writer.ask("SETRANGE " + i + " 100000 " + i);
        }
        TestNode replica = start("enable-debug-command yes");
        master.proxy.holdAfter(100_000);
        replica.ask("REPLICAOF " + master.hostAndPort());
        replica.awaitInfo("master_sync_in_progress", "1");
        eventually(() -> assertThat(bytesOnLink(master)).isPositive());
        for (int i = 0; i < 400; i++) {
            writer.ask("APPEND " + i + " more");
        }
        assertThat(bytesOnLink(master)).as("bytes in memory, of 40 MB").isLessThan(5L << 20);
        master.proxy.heal();

        assertThat(replica.awaitInStepWith(master).ask("DEBUG DIGEST")).isEqualTo(master.ask("DEBUG DIGEST"));
        assertSyncs(master, 1, 0);
    }

    private static long bytesOnLink(TestNode master) throws IOException {
        return Long.parseLong(master.ask("CLIENT LIST TYPE replica").replaceAll("(?s).* omem=(\\d+) .*", "$1"));
    }

    @Test
    void aBrokenFullSyncLeavesTheOldDataInPlace() throws IOException {
        TestNode master = start();
        master.ask("SETRANGE big 1000000 x");
        TestNode replica = start();
        replica.ask("SET old v");
        master.proxy.holdAfter(100_000);
        replica.ask("REPLICAOF " + master.hostAndPort());
        replica.awaitInfo("master_sync_in_progress", "1");
        master.proxy.cut();
        master.crash();
        master.proxy.heal();
        replica.awaitInfo("master_sync_in_progress", "0");
        assertThat(replica.ask("KEYS *")).isEqualTo("[old]");
        eventually(() -> assertThat(replica.folder).isEmptyDirectory());
    }

    @ParameterizedTest
    @ValueSource(strings = {"PING", "SET old v"})
    void aSnapshotThatIsDamagedOnItsWayIsSentAgain(String onReplica) throws IOException {
        TestNode master = start();
        master.ask("SET k a~b");
        TestNode replica = start();
        replica.ask(onReplica);
        master.proxy.garbleTilde();

        assertThat(replica.follow(master).ask("GET k")).isEqualTo("a~b");
        assertSyncs(master, 2, 0);
    }

    @Test
    void onlyAReplicaThatAsksForCrc32cGetsIt() throws IOException {
        TestNode master = start();
        Wire asking = master.connect();
        asking.askAll("REPLCONF capa eof capa crc32c", "PSYNC ? -1");
        assertThat(asking.readLine()).startsWith("$CRC32C:");
        Wire plain = master.connect();
        plain.askAll("REPLCONF capa eof", "PSYNC ? -1");
        assertThat(plain.readLine()).startsWith("$EOF:");
    }

    @Test
    void aReplicaThatFallsPastItsOutputLimitIsDropped() throws IOException {
        TestNode master = start("client-output-buffer-limit replica 1mb 0 0");
        start().follow(master);
        master.proxy.hold();
        Wire writer = master.connect();
        eventually(() -> {
            writer.sendWords("SET", "k", "x".repeat(1 << 20)).read();
            assertThat(master.info("connected_slaves")).isEqualTo("0");
        });
    }

    @Test
    void aChainPassesWritesOnAndSurvivesAPromotionInItsMiddle() throws IOException {
        TestNode master = start();
        TestNode middle = start().follow(master);
        Wire writer = master.connect();
        writer.askAll("SELECT 2", "INCR n");
        TestNode end = start().follow(middle.awaitInStepWith(master));
        writer.askAll("MULTI", "INCR n", "INCR n", "EXEC");
        end.awaitInStepWith(master);
        middle.connect().askAll("REPLICAOF NO ONE", "SELECT 2", "INCR n");
        assertThat(end.awaitInStepWith(middle).connect().askAll("SELECT 2", "GET n"))
                .endsWith("4");
        assertSyncs(middle, 1, 1);
    }

    @Test
    void aMasterDemotedInsideATransactionReplicatesAgainAfterAPromotion() throws IOException {
        TestNode first = start();
        TestNode second = start().follow(first);
        second.ask("REPLICAOF NO ONE");
        first.connect().askAll("MULTI", "REPLICAOF " + second.hostAndPort(), "EXEC");
        first.awaitInStepWith(second).ask("REPLICAOF NO ONE");
        second.follow(first);
        first.ask("SET k v");
        assertThat(second.awaitInStepWith(first).ask("GET k")).isEqualTo("v");
    }

    @Test
    void aLargeSpopTravelsAsOneTransactionAlsoInsideAnother() throws IOException {
        TestNode master = start();
        Wire writer = master.connect();
        writer.ask(
                "SADD s " + IntStream.range(0, 9000).mapToObj(Integer::toString).collect(Collectors.joining(" ")));
        start().follow(master);
        Wire tap = master.connect();
        assertThat(tap.ask("PSYNC " + master.info("master_replid") + " " + (master.offset() + 1)))
                .startsWith("CONTINUE");
        writer.askAll("SPOP s 4000", "MULTI", "SPOP s 4000", "INCR n", "EXEC", "DEL s");
        StringBuilder names = new StringBuilder();
        while (names.indexOf("DEL") < 0) {
            names.append(tap.read().split("\\W+", 3)[1]).append(' ');
        }
        assertThat(names).matches("MULTI SELECT (SREM ){2,}EXEC MULTI (SREM ){2,}INCR EXEC DEL ");
    }

    @Test
    void waitCountsTheReplicasThatHaveTheWrite() throws IOException {
        TestNode master = start();
        start().follow(master);
        master.proxy.hold();
        Wire wire = master.connect();
        assertThat(wire.askAll("SET k v", "WAIT 1 10")).containsExactly(OK, "0");
        master.assertHeld(wire.send("WAIT 1 0"), "wait");
        master.proxy.heal();
        assertThat(wire.read()).isEqualTo("1");
    }

    @Test
    void aReplicaTakesNoDataFromAnotherGroup() throws IOException {
        TestNode stranger = start("group-name blue");
        stranger.ask("SET theirs v");
        TestNode node = start("group-name green");
        node.connect().askAll("SET ours v", "REPLICAOF " + stranger.hostAndPort());
        eventually(() ->
                assertThat(stranger.info("total_connections_received")).asInt().isGreaterThan(4));
        assertThat(stranger.info("sync_full")).isEqualTo("0");
        assertThat(node.ask("KEYS *")).isEqualTo("[ours]");
        node.follow(start("group-name green"));
    }

    @Test
    void aMemberNeverStartsAsMaster() throws IOException {
        TestNode node = prepareGroup(1, "min-replicas-to-write 0", "save 3600 1")
                .getFirst()
                .start();
        assertThat(node.info("awaiting_master")).isEqualTo("1");
        assertThat(node.connect().askAll("REPLICAOF NO ONE", "SET k v")).containsOnly(OK);
        node.stop();
        assertThat(node.start().ask("ROLE")).startsWith("[slave, ?, 0");
        assertThat(node.ask("GET k")).startsWith("-MASTERDOWN");
        assertThat(node.connect().askAll("REPLICAOF NO ONE", "GET k")).endsWith("v");
    }

    private static void assertSyncs(TestNode master, int full, int partial) throws IOException {
        assertThat(master.info("sync_full")).as("full syncs").isEqualTo("" + full);
        assertThat(master.info("sync_partial_ok")).as("partial syncs").isEqualTo("" + partial);
    }
}
