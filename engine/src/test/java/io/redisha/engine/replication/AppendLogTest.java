package io.redisha.engine.replication;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.TestNode;
import io.redisha.engine.server.Wire;
import io.redisha.engine.server.WithNodes;
import java.io.IOException;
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
    void aNodeDoesNotStartWithoutItsLog() throws IOException {
        TestNode node = start(ALWAYS);
        node.ask("SET a 1");
        node.stop();

        assertThat(node.configure("appendonly no").launch().awaitExit()).isEqualTo(1);
        assertThat(node.configure("appendonly yes").start().ask("GET a")).isEqualTo("1");
    }
}
