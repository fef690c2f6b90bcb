package io.redisha.engine.replication;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.TestNode;
import io.redisha.engine.server.WithNodes;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest extends WithNodes {
    private static final String HELD = "-ERR this node's role cannot change while it has a source";

    @Test
    void membersFollowReadOnlyAndFoundAGroupWithTheNewestDataOnceTheSourceIsGone() throws IOException {
        TestNode source = prepare().password("theirs").start();
        source.ask("SET before 1");
        List<TestNode> group = following(source, 3, "source-pass theirs");
        TestNode first = group.getFirst();

        assertThat(first.ask("GET before")).isEqualTo("1");
        assertThat(first.ask("SET k v")).startsWith("-READONLY");
        assertThat(first.info("slave_priority")).isEqualTo("0");
        for (String order : List.of(
                "QUORUM TAKEOVER 0 0",
                "QUORUM FORCE",
                "QUORUM LEAVE",
                "REPLICAOF NO ONE",
                "REPLICAOF " + source.hostAndPort())) {
            assertThat(first.ask(order)).isEqualTo(HELD);
        }

        first.set("source ''");
        assertThat(first.ask("QUORUM TAKEOVER 0 0")).startsWith("-NOQUORUM");
        source.ask("SET after 2");
        for (TestNode node : group.subList(1, 3)) {
            node.awaitInStepWith(source).set("source ''");
        }
        elect(first);
        awaitVoters(first, group);

        assertThat(first.ask("MGET before after")).isEqualTo("[1, 2]");
        assertThat(first.ask("SET k v")).isEqualTo(OK);
        assertThat(first.info("quorum_possible_loss_term")).isEqualTo("0");
    }

    @Test
    void aNodeIsDrainedOnlyOnceItHasWhatTheSourceHadAndThenTakesNoMore() throws IOException {
        TestNode source = start();
        TestNode node = following(source, 1, "appendonly yes").getFirst();
        eventually(() -> assertThat(node.info("source_lag_bytes")).isEqualTo("0"));

        source.proxy.cut();
        source.ask("SET last 1");
        node.set("source-drain yes");
        eventually(() -> assertThat(node.info("source_error")).isNotEmpty());
        node.awaitInfo("source_state", "connecting");

        source.proxy.heal();
        node.awaitInfo("source_state", "drained");
        source.awaitInfo("connected_slaves", "0");
        assertThat(node.ask("GET last")).isEqualTo("1");
    }

    @Test
    void aRestartResumesByPartialSyncEvenAfterTheSourceHasFailedOver() throws IOException {
        TestNode source = start();
        TestNode node = following(source, 1, "appendonly yes").getFirst();
        source.ask("REPLICAOF " + prepare().hostAndPort());
        source.ask("REPLICAOF NO ONE");
        source.ask("SET k v");
        node.awaitInStepWith(source).stop();
        source.ask("CONFIG RESETSTAT");
        source.ask("SET k w");

        node.start().awaitInStepWith(source);

        assertThat(node.ask("GET k")).isEqualTo("w");
        assertThat(source.info("sync_full")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "async"})
    void aGroupsOwnDataIsNeverReplaced(String acknowledge) throws IOException {
        TestNode source = start();
        List<TestNode> group = following(source, 2, "appendonly yes", "acknowledge " + acknowledge);
        TestNode master = group.getFirst();
        for (TestNode node : group) {
            node.set("source ''");
        }
        assertThat(master.ask("REPLICAOF NO ONE")).isEqualTo(OK);
        group.getLast().ask("REPLICAOF " + master.hostAndPort());
        eventually(() -> assertThat(master.ask("SET ours 1")).isEqualTo(OK));
        group.getLast().awaitInStepWith(master);

        for (TestNode node : group.reversed()) {
            assertThat(node.ask("CONFIG SET source " + source.address())).contains("its group's own data");
            node.stop();
        }
        for (TestNode node : group) {
            node.start();
            assertThat(node.info("source_state")).isEqualTo("refused");
            assertThat(node.info("db0")).startsWith("keys=1,");
        }
        assertThat(source.info("connected_slaves")).isEqualTo("0");

        for (TestNode node : group) {
            node.set("source ''");
        }
        assertThat(master.ask("REPLICAOF NO ONE")).isEqualTo(OK);
        eventually(() -> assertThat(master.ask("GET ours")).isEqualTo("1"));
    }

    @Test
    void theVotersOfASourceNeverBecomeThisGroups() throws IOException {
        List<TestNode> theirs = startGroup(3);
        TestNode source = theirs.getFirst();
        TestNode node = following(source, 1).getFirst();

        source.set("min-replicas-to-write 2");
        source.awaitInfo("quorum_w", "2");
        source.awaitInfo("quorum_settled", "1");
        source.ask("SET k v");
        node.awaitInStepWith(source);

        assertThat(node.ask("GET k")).isEqualTo("v");
        assertThat(node.info("quorum_group")).isEmpty();
        assertThat(node.info("repl_generation")).isEqualTo("0");
    }

    @Test
    void dataThatOutgrowsMaxmemoryIsReportedAndTakenOnceThereIsRoom() throws IOException {
        TestNode source = start();
        TestNode node = following(source, 1, "maxmemory 4mb").getFirst();

        source.ask("SETRANGE big 6000000 x");
        node.awaitInfo("source_state", "unholdable");
        eventually(() -> assertThat(node.info("source_error")).contains("more than maxmemory"));
        assertThat(node.ask("DBSIZE")).startsWith("-");

        node.set("maxmemory 64mb");
        node.awaitInStepWith(source);
        assertThat(node.ask("STRLEN big")).isEqualTo("6000001");
    }

    @Test
    void theGroupsOwnPasswordIsNeverSentToTheSource() throws IOException {
        TestNode source = prepare().password("same").start();
        TestNode node = prepareGroup(1, "masterauth same", "source " + source.address())
                .getFirst()
                .start();

        eventually(() -> assertThat(node.info("source_error")).contains("NOAUTH"));
    }

    private List<TestNode> following(TestNode source, int size, String... settings) throws IOException {
        List<TestNode> group = prepareGroup(size, settings);
        for (TestNode node : group) {
            node.configure("source " + source.address()).start().awaitInStepWith(source);
        }
        return group;
    }
}
