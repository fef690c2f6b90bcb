package io.redisha.engine.replication;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.TestNode;
import io.redisha.engine.server.Wire;
import io.redisha.engine.server.WithNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class AppendLogTest extends WithNodes {
    private static final String[] ALWAYS = {"appendonly yes", "appendfsync always"};

    @Test
    void acknowledgedWritesOutlastACrashAndACompaction() throws IOException {
        TestNode node = start(ALWAYS);
        Wire client = node.connect();
        client.askAll("SET a 1", "SELECT 3", "RPUSH list x y", "MULTI", "INCR n", "INCR n", "EXEC");
        node.crash();
        node.start();
        assertThat(node.ask("BGREWRITEAOF")).contains("started");
        node.connect().askAll("SELECT 3", "INCR n");
        node.awaitInfo("aof_rewrite_in_progress", "0");
        node.connect().askAll("SELECT 3", "INCR n");
        node.crash();

        assertThat(node.start().connect().askAll("GET a", "SELECT 3", "LRANGE list 0 -1", "GET n"))
                .containsExactly("1", OK, "[x, y]", "4");
    }

    /** By this the operator tells a group that has lost its data from one that has restarted. */
    @Test
    void onlyAMasterThatHadNoDataIsOfTheFirstGeneration() throws IOException {
        TestNode node = prepare(ALWAYS);
        node.configure("group-members " + node.address());
        for (int generation = 1; generation <= 3; generation++) {
            assertThat(node.start().ask("REPLICAOF NO ONE")).isEqualTo(OK);
            assertThat(node.info("repl_generation")).isEqualTo(Integer.toString(generation));
            assertThat(node.info("second_repl_offset")).isNotEqualTo("-1");
            assertThat(node.ask("SET k v")).isEqualTo(OK);
            if (generation == 1) {
                node.stop();
            } else {
                node.crash();
            }
        }
    }

    @Test
    void aCrashedReplicaResumesByPartialSync() throws IOException {
        TestNode master = start();
        TestNode replica = start(ALWAYS).follow(master);
        assertThat(master.connect().askAll("SET a 1", "WAITAOF 0 1 0")).containsExactly(OK, "[0, 1]");
        replica.crash();
        master.ask("SET b 2");

        replica.configure("replicaof " + master.hostAndPort()).start().awaitInStepWith(master);

        assertThat(replica.ask("MGET a b")).isEqualTo("[1, 2]");
        assertThat(master.info("sync_full")).isEqualTo("1");
    }

    @Test
    void theReplicaOfACrashedMasterResumesByPartialSync() throws IOException {
        TestNode master = start(ALWAYS);
        TestNode replica = start().follow(master);
        master.ask("SET a 1");
        replica.awaitInStepWith(master);
        master.crash();

        master.start().ask("SET b 2");

        assertThat(replica.awaitInStepWith(master).ask("MGET a b")).isEqualTo("[1, 2]");
        assertThat(master.info("sync_full")).isEqualTo("0");
    }

    @Test
    void waitaofSyncsAtOnceAndCountsOnlyReplicasWithALog() throws IOException {
        TestNode master = start("appendonly yes", "appendfsync no");
        start("appendonly yes").follow(master);
        start().follow(master);
        Wire client = master.connect();

        assertThat(client.askAll("SET a 1", "WAITAOF 1 1 0", "WAITAOF 1 2 1")).containsExactly(OK, "[1, 1]", "[1, 1]");
        assertThat(master.info("aof_durable_offset")).asLong().isPositive();

        master.assertHeld(client.send("WAITAOF 1 2 0"), "waitaof");
        master.set("appendonly no");
        assertThat(client.read()).contains("appendonly is disabled");
    }

    @Test
    void aPromotedReplicaKeepsWhatWasWrittenToItDirectly() throws IOException {
        TestNode master = start();
        TestNode replica = start(ALWAYS).follow(master);
        replica.awaitInfo("aof_rewrite_in_progress", "0");
        replica.set("replica-read-only no");

        assertThat(replica.connect().askAll("SET own 1", "REPLICAOF NO ONE", "RENAME own kept"))
                .containsOnly(OK);
        replica.crash();

        assertThat(replica.start().ask("GET kept")).isEqualTo("1");
    }

    @Test
    void aSecondProcessWaitsUntilTheFirstHasLeftTheFolder() throws IOException {
        TestNode first = start(ALWAYS);
        TestNode second =
                prepare(ALWAYS).configure("dir '" + first.folder + "'").launch();
        assertThat(second.ask("GET a")).startsWith("-LOADING");

        first.ask("SET a 1");
        first.crash();

        eventually(() -> assertThat(second.ask("GET a")).isEqualTo("1"));
    }

    @Test
    void aGroupThatCrashesAsAWholeReturnsWithItsVoters() throws IOException {
        List<TestNode> group = startGroup(3, ALWAYS);
        assertThat(group.getFirst().ask("SET a 1")).isEqualTo(OK);
        for (TestNode node : group) {
            node.crash();
        }

        // Two of three are an election quorum only if both are still the voters that they were.
        TestNode candidate = group.get(1).start();
        group.get(2).start();
        elect(candidate);

        assertThat(candidate.connect().askAll("SET b 2", "GET a")).containsExactly(OK, "1");
    }

    @Test
    void theLogStartsFromTheSnapshotAndLeavesOneWhenItIsTurnedOff() throws IOException {
        TestNode node = start();
        node.connect().askAll("SET a 1", "SAVE");
        node.stop();
        node.configure("appendonly yes").start().ask("SET b 2");
        node.set("appendonly no");
        eventually(() -> assertThat(node.folder).isDirectoryNotContaining("glob:**.{log,snapshot}"));
        node.crash();

        assertThat(node.configure("appendonly no").start().ask("MGET a b")).isEqualTo("[1, 2]");
    }

    @Test
    void whatRedisLeftIsImportedOnlyOnce() throws IOException {
        TestNode node = prepare(ALWAYS);
        Files.writeString(node.folder.resolve("appendonly.aof"), "*2\r\n$4\r\nINCR\r\n$1\r\nn\r\n");
        assertThat(node.start().ask("INCR n")).isEqualTo("2");
        node.crash();
        assertThat(node.start().ask("INCR n")).isEqualTo("3");
        node.set("appendonly no");
        node.stop();

        assertThat(node.start().ask("GET n")).isEqualTo("3");
    }

    @Test
    void aNodeDoesNotStartWithoutItsLog() throws IOException {
        TestNode node = start(ALWAYS);
        node.ask("SET a 1");
        node.stop();

        assertThat(node.configure("appendonly no").launch().awaitExit()).isEqualTo(1);
        assertThat(node.configure("appendonly yes").start().ask("GET a")).isEqualTo("1");
    }
}
