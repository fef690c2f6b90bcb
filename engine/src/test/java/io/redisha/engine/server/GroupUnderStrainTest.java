package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupUnderStrainTest extends WithNodes {
    private static final String PAST_THE_WINDOW = "x".repeat(9 << 20);

    @Test
    void aSentinelsHelloPassesWhileWritesWaitForRoom() throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.proxy.hold();
        master.assertHeld(master.connect().sendWords("SET", "big", PAST_THE_WINDOW), "set");
        assertThat(master.connect().askAll("PUBLISH __sentinel__:hello hi", "PING"))
                .containsExactly("0", "PONG");
    }

    @Test
    void aFullMasterThatHasLostItsReplicasRefusesInsteadOfWaiting() throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.proxy.hold();
        master.assertHeld(master.connect().sendWords("SET", "big", PAST_THE_WINDOW), "set");
        Wire waiting = master.connect().send("SET k v");
        master.awaitInfo("blocked_clients", "1");
        master.proxy.cut();
        assertThat(waiting.read()).startsWith("-NOREPLICAS");
    }

    @Test
    void aValueBeyondTheReplicaLimitCostsNoVoter() throws IOException {
        TestNode master =
                startGroup(2, "client-output-buffer-limit replica 1mb 0 0").getFirst();
        String fullSyncs = master.info("sync_full");
        assertThat(master.connect().sendWords("SET", "big", PAST_THE_WINDOW).read())
                .isEqualTo(OK);
        assertThat(master.info("sync_full")).isEqualTo(fullSyncs);
    }

    @Test
    void aHalfClosedPipelineStillRunsAfterAPause() throws IOException {
        TestNode node = start();
        node.ask("CLIENT PAUSE 600000 WRITE");
        Wire wire = node.connect().send("INCR n", "INCR n");
        wire.endOutput();
        node.awaitInfo("blocked_clients", "1");
        node.ask("CLIENT UNPAUSE");
        assertThat(wire.read(3)).containsExactly("1", "2", Wire.CLOSED);
    }

    @Test
    void aNodeAtMaxclientsStillTakesPartInAnElection() throws IOException {
        List<TestNode> group = startGroup(3);
        group.get(2).set("maxclients 1");
        assertThat(group.get(2).ask("PING")).contains("max number of clients reached");
        group.getFirst().crash();
        elect(group.get(1));
        assertThat(group.get(1).ask("SET k v")).isEqualTo(OK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"AUTH", "HELLO 2 AUTH"})
    void onlyAUserOfTheGroupItselfGetsPastMaxclients(String login) throws IOException {
        TestNode node = startGroup(2, "user redisha-operator on >secret +@all", "user app on >secret +@all")
                .getFirst();
        node.set("maxclients 1");

        assertThat(node.connect().askAll(login + " app secret", "PING").getLast())
                .contains("max number of clients reached");
        assertThat(node.connect()
                        .askAll(login + " redisha-operator wrong", "PING")
                        .getLast())
                .contains("max number of clients reached");
        assertThat(node.connect().askAll(login + " redisha-operator secret", "CONFIG SET maxclients 100"))
                .endsWith(OK);
    }

    @Test
    void theIdleTimeoutSparesAUserOfTheGroupItself() throws IOException {
        TestNode node = start("user redisha-operator on >secret +@all");
        Wire operator = node.connect();
        assertThat(operator.ask("AUTH redisha-operator secret")).isEqualTo(OK);
        Wire idle = node.connect();

        node.set("timeout 1");

        assertThat(idle.read()).isEqualTo(Wire.CLOSED);
        assertThat(operator.ask("PING")).isEqualTo("PONG");
    }

    @Test
    void aCutOffMasterThatTurnsAsynchronousDoesNotOutrankItsSuccessor() throws IOException {
        List<TestNode> group = startGroup(3);
        TestNode old = group.getFirst();
        String term = old.info("quorum_term");
        old.proxy.cut();
        old.set("min-replicas-to-write 0");
        old.set("min-replicas-to-write 1");
        assertThat(old.info("quorum_promise")).isEqualTo(term);
        elect(group.get(1));
        assertThat(group.get(1).ask("SET k acknowledged")).isEqualTo(OK);
        old.proxy.heal();
        old.awaitInfo("master_link_status", "up");
        assertThat(old.ask("GET k")).isEqualTo("acknowledged");
    }

    @Test
    void aRestoredCopyCannotTakeTheLiveGroupOverButCanFoundItsOwn() throws IOException {
        TestNode master = startGroup(3).getFirst();
        master.ask("SET k restored");
        master.ask("SAVE");
        String term = master.info("quorum_term");
        TestNode copy = prepare("min-replicas-to-write 1");
        Files.copy(master.folder.resolve("dump.rdb"), copy.folder.resolve("dump.rdb"));
        assertThat(copy.start().ask("REPLICAOF NO ONE")).startsWith("-TRYAGAIN");
        assertThat(List.of(master.info("role"), master.info("quorum_term"))).containsExactly("master", term);

        assertThat(copy.connect().askAll("QUORUM LEAVE", "REPLICAOF NO ONE", "GET k"))
                .containsExactly(OK, OK, "restored");
        start("min-replicas-to-write 1").follow(copy);
        eventually(() -> assertThat(copy.info("quorum_group")).isNotEmpty().isNotEqualTo(master.info("quorum_group")));
    }
}
