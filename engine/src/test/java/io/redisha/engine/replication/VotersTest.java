package io.redisha.engine.replication;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.TestNode;
import io.redisha.engine.server.WithNodes;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class VotersTest extends WithNodes {
    @Test
    void aCandidateThatIsBehindCatchesUpBeforeItWins() throws IOException {
        List<TestNode> group = startGroup(3);
        TestNode behind = group.get(2);
        behind.proxy.cut();
        behind.ask("REPLICAOF " + behind.hostAndPort());
        assertThat(group.getFirst().ask("SET k v")).isEqualTo(OK);
        assertThat(behind.ask("GET k")).isEqualTo("nil");
        group.getFirst().crash();
        behind.proxy.heal();
        elect(behind);
        assertThat(behind.ask("GET k")).isEqualTo("v");
        assertThat(behind.info("quorum_possible_loss_term")).isEqualTo("0");
    }

    @Test
    void theVotersAndWFollowTheSettings() throws IOException {
        List<TestNode> group = startGroup(3);
        TestNode master = group.getFirst();
        master.set("min-replicas-to-write 2");
        master.awaitInfo("quorum_w", "2");
        awaitVoters(master, group);

        List<TestNode> fewer = group.subList(0, 2);
        master.set("min-replicas-to-write 1 group-members '" + addresses(fewer) + "'");
        awaitVoters(master, fewer);
        assertThat(master.info("quorum_w")).isEqualTo("1");
        group.get(2).awaitInfo("quorum_voter", "0");

        List<TestNode> others = List.of(master, group.get(1), start("min-replicas-to-write 1"));
        master.set("group-members '" + addresses(others) + "'");
        awaitVoters(master, others);
    }

    @Test
    void aChangeMadeInsideATransactionReachesReplicas() throws IOException {
        List<TestNode> group = startGroup(2);
        group.getFirst().connect().askAll("MULTI", "SET k v", "CONFIG SET acknowledge async", "EXEC");
        group.get(1).awaitInfo("quorum_voters", "");
    }

    @Test
    void onlyACleanStopKeepsAVotersIdentity() throws IOException {
        List<TestNode> group = startGroup(3, "save 3600 1");
        TestNode replica = group.get(1);
        String id = replica.info("quorum_id");
        replica.stop();
        assertThat(replica.folder.resolve("dump.rdb.voter")).exists();
        assertThat(replica.start().info("quorum_id")).isEqualTo(id);
        assertThat(replica.folder.resolve("dump.rdb.voter")).doesNotExist();
        replica.crash();
        assertThat(replica.start().info("quorum_id")).isNotEqualTo(id);
        awaitVoters(group.getFirst(), group);
    }

    @Test
    void aGroupThatAllStoppedCleanlyResumesWithNoLoss() throws IOException {
        List<TestNode> group = startGroup(3, "save 3600 1");
        group.getFirst().ask("SET k v");
        for (TestNode node : group.reversed()) {
            node.stop();
        }
        found(group.reversed());
        assertThat(group.getLast().ask("GET k")).isEqualTo("v");
        assertThat(group.getLast().info("quorum_possible_loss_term")).isEqualTo("0");
    }

    @Test
    void aResetWaitsForEveryAddressAndReportsAPossibleLoss() throws IOException {
        List<TestNode> group = startGroup(3);
        TestNode survivor = loseAllButTheLast(group);
        group.get(0).start();
        eventually(() -> assertThat(survivor.ask("REPLICAOF NO ONE"))
                .startsWith("-NOQUORUM")
                .contains(group.get(1).address()));
        group.get(1).start();
        elect(survivor);
        awaitVoters(survivor, group);
        assertThat(survivor.info("quorum_possible_loss_term")).isEqualTo(survivor.info("quorum_term"));
        assertThat(group.getFirst().ask("GET k")).isEqualTo("v");
    }

    @Test
    void forceElectsWithoutAQuorum() throws IOException {
        List<TestNode> group = startGroup(3);
        assertThat(group.getFirst().ask("QUORUM FORCE")).contains("nothing to force");
        TestNode survivor = loseAllButTheLast(group);
        group.getFirst().start();
        String term = survivor.ask("QUORUM FORCE");
        assertThat(survivor.info("quorum_possible_loss_term")).isEqualTo(term);
        eventually(() -> assertThat(survivor.ask("APPEND k w")).isEqualTo("2"));
    }

    private static TestNode loseAllButTheLast(List<TestNode> group) throws IOException {
        group.getFirst().ask("SET k v");
        group.getLast().awaitInStepWith(group.getFirst());
        group.get(0).crash();
        group.get(1).crash();
        return group.getLast();
    }

    @Test
    void aMasterThatReturnsEmptyWipesNoReplicaUntilThatLeaves() throws IOException {
        TestNode master = start("min-replicas-to-write 1");
        assertThat(master.ask("SET k v")).startsWith("-NOREPLICAS");
        TestNode replica = start("min-replicas-to-write 1").follow(master);
        eventually(() -> assertThat(master.ask("SET k v")).isEqualTo(OK));
        assertThat(master.ask("QUORUM LEAVE")).contains("a master cannot leave");
        master.crash();
        master.start();
        eventually(() ->
                assertThat(master.info("total_connections_received")).asInt().isGreaterThan(2));
        assertThat(replica.ask("GET k")).isEqualTo("v");
        assertThat(replica.ask("QUORUM LEAVE")).isEqualTo(OK);
        assertThat(replica.awaitInStepWith(master).ask("DBSIZE")).isEqualTo("0");
    }
}
