package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static io.redisha.engine.server.Wire.CLOSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandoverTest extends WithNodes {
    @ParameterizedTest
    @ValueSource(strings = {"quorum", "async"})
    void aPipelineAcrossAFailoverLosesAndRepeatsNothing(String acknowledge) throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode old = group.getFirst();
        for (TestNode node : group) {
            node.set("acknowledge " + acknowledge);
        }
        Wire wire = old.connect();
        String half = "INCR n\r\nECHO local\r\n".repeat(100) + "INCR n\r\n".repeat(1500);
        wire.sendRaw(half + "FAILOVER TO " + group.get(1).hostAndPort() + "\r\n" + half);
        List<String> replies = new ArrayList<>(wire.read(3401));
        assertThat(replies.remove(1700)).isEqualTo(OK);
        for (int i = 0, n = 0; i < replies.size(); i++) {
            assertThat(replies.get(i)).isEqualTo(i % 1700 < 200 && i % 2 == 1 ? "local" : "" + ++n);
        }
        assertThat(group.get(1).ask("GET n")).isEqualTo("3200");
        assertThat(old.awaitInStepWith(group.get(1)).info("role")).isEqualTo("slave");
    }

    @Test
    void forwardingCarriesPasswordDatabaseProtocolAndName() throws IOException {
        List<TestNode> group = prepareGroup(2);
        group.forEach(node -> node.password("secret"));
        TestNode old = found(group).getFirst();
        Wire wire = old.connect();
        wire.askAll("HELLO 3 SETNAME me", "SELECT 4", "HSET h a 1");
        TestNode successor = failOver(group);
        assertThat(wire.askAll("HSET h b 2", "HGETALL h", "NONSENSE", "SELECT 5", "SET k v"))
                .containsExactly(
                        "1", "%[a, 1, b, 2]", "-ERR unknown command 'NONSENSE', with args beginning with:", OK, OK);
        assertThat(successor.ask("CLIENT LIST")).containsPattern("name=me .* db=5 .* resp=3");
        assertThat(old.connectAnonymously().ask("SET k w")).startsWith("-NOAUTH");
    }

    @Test
    void transactionsSpanAFailoverAndWatchesStaySafe() throws IOException {
        List<TestNode> group = startGroup(2);
        Wire open = group.getFirst().connect();
        Wire watcher = group.getFirst().connect();
        open.askAll("MULTI", "INCR n");
        watcher.askAll("WATCH k", "GET k");
        TestNode successor = failOver(group);
        assertThat(open.askAll("INCR n", "EXEC")).containsExactly("QUEUED", "[1, 2]");

        assertThat(watcher.askAll("MULTI", "SET k mine", "EXEC"))
                .as("watched on the old master")
                .endsWith("nil");
        watcher.ask("WATCH k");
        successor.ask("SET k theirs");
        assertThat(watcher.askAll("MULTI", "SET k mine", "EXEC")).endsWith("nil");
        assertThat(watcher.askAll("WATCH k", "MULTI", "SET k mine", "EXEC")).endsWith("[OK]");
        assertThat(watcher.askAll("MULTI", "SELECT 1", "SET k v", "EXEC"))
                .as("cannot be carried")
                .endsWith(CLOSED);
    }

    @Test
    void subscribersOfBothNodesGoOnHearingMessages() throws IOException {
        List<TestNode> group = startGroup(2);
        List<Wire> subscribers = List.of(group.get(0).connect(), group.get(1).connect());
        for (Wire subscriber : subscribers) {
            subscriber.ask("SUBSCRIBE news");
        }
        Wire publisher = group.getFirst().connect();
        publisher.ask("PUBLISH other thing");
        failOver(group);
        publisher.askAll("PUBLISH news one", "MULTI", "PUBLISH news two", "EXEC");
        for (Wire subscriber : subscribers) {
            assertThat(subscriber.read(2)).containsExactly("[message, news, one]", "[message, news, two]");
        }
    }

    @Test
    void forwardingEndsByClosingBetweenCommands() throws IOException {
        List<TestNode> group = startGroup(2);
        Wire wire = group.getFirst().connect();
        TestNode successor = failOver(group);
        assertThat(wire.ask("INCR n")).isEqualTo("1");
        assertThat(wire.read()).isEqualTo(CLOSED);
        eventually(() -> assertThat(group.getFirst().ask("INCR n")).startsWith("-READONLY"));
        assertThat(successor.ask("GET n")).isEqualTo("1");
    }

    @Test
    void aFailoverThatTimesOutLetsWritesGoOn() throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode master = group.getFirst();
        master.proxy.hold();
        assertThat(master.ask("FAILOVER TO " + group.get(1).hostAndPort() + " TIMEOUT 20"))
                .isEqualTo(OK);
        Wire writer = master.connect().send("SET k v");
        master.awaitInfo("master_failover_state", "no-failover");
        master.proxy.heal();
        assertThat(writer.read()).isEqualTo(OK);
        assertThat(master.info("role")).isEqualTo("master");
    }

    @Test
    void sigtermHandsOverToTheBestPriorityAndExitsWhenItsClientsHaveGone() throws IOException {
        List<TestNode> group = prepareGroup(3);
        TestNode preferred = group.get(2).configure("replica-priority 1");
        TestNode old = found(group).getFirst();
        Wire wire = old.connect();
        wire.ask("INCR n");
        old.terminate();
        preferred.awaitInfo("role", "master");
        assertThat(wire.ask("INCR n")).isEqualTo("2");
        wire.close();
        assertThat(old.awaitExit()).isZero();
        assertThat(preferred.ask("GET n")).isEqualTo("2");
    }

    @Test
    void sigtermSavesAndExitsWhenNoReplicaCanTakeOver() throws IOException {
        List<TestNode> group = startGroup(2, "save 3600 1", "shutdown-timeout 1");
        TestNode master = group.getFirst();
        master.ask("SET k v");
        master.proxy.hold();
        Wire writer = master.connect().send("INCR unanswered");
        master.assertHeld(writer, "incr");
        master.stop();
        assertThat(writer.read()).isEqualTo(CLOSED);
        assertThat(master.start().info("db0")).startsWith("keys=2,");
    }

    static TestNode failOver(List<TestNode> group) throws IOException {
        TestNode successor = group.get(1);
        assertThat(group.getFirst().ask("FAILOVER TO " + successor.hostAndPort()))
                .isEqualTo(OK);
        group.getFirst().awaitInfo("master_failover_state", "no-failover");
        group.getFirst().awaitInStepWith(successor);
        return successor;
    }
}
