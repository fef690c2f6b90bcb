package io.redisha.engine.server;

import static io.redisha.engine.server.AccessTest.logIn;
import static io.redisha.engine.server.HandoverTest.failOver;
import static io.redisha.engine.server.Wire.CLOSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class AccessInGroupTest extends WithNodes {
    private static final String APP = "user app on >pw ~app:* +@all -@dangerous";

    @Test
    void nodesElectReplicateAndHandOverWithTheLeastRules() throws IOException {
        List<TestNode> group = prepareGroup(
                3, "user node on >node-pw +ping +replconf +psync +quorum|peer +quorum|takeover", "masteruser node");
        group.forEach(node -> node.password("secret").configure("masterauth node-pw"));
        found(group).getFirst().ask("SET k v");
        TestNode successor = failOver(group);
        assertThat(successor.ask("GET k")).isEqualTo("v");
        for (TestNode node : group) {
            assertThat(node.ask("ACL LOG")).isEqualTo("[]");
        }
    }

    @Test
    void aForwardedClientIsItselfOnTheNewMaster() throws IOException {
        List<TestNode> group = prepareGroup(2, APP);
        group.forEach(node -> node.password("secret"));
        Wire app = logIn(found(group).getFirst(), "app pw");
        app.askAll("SELECT 2", "SET app:1 old");
        TestNode successor = failOver(group);
        assertThat(app.askAll("SET app:1 new GET", "SET other v", "EVAL \"return redis.call('SET', 'other', 1)\" 0"))
                .satisfiesExactly(
                        reply -> assertThat(reply).isEqualTo("old"),
                        reply -> assertThat(reply).startsWith("-NOPERM"),
                        reply -> assertThat(reply).startsWith("-ERR ACL failure in script"));
        assertThat(successor.ask("CLIENT LIST")).containsPattern("db=2 .* user=app");
        assertThat(successor.ask("ACL LOG")).doesNotContain("quorum");
    }

    @Test
    void aClientThatTheNewMasterDoesNotKnowIsClosedRatherThanRunAsTheDefaultUser() throws IOException {
        List<TestNode> group = prepareGroup(2);
        group.getFirst().configure(APP);
        Wire app = logIn(found(group).getFirst(), "app pw");
        app.ask("SET app:1 old");
        TestNode successor = failOver(group);
        assertThat(app.ask("SET app:1 new")).isEqualTo(CLOSED);
        assertThat(successor.ask("GET app:1")).isEqualTo("old");
    }

    @Test
    void aClientIsClosedRatherThanRunInAnotherDatabase() throws IOException {
        List<TestNode> group = startGroup(2, APP);
        group.get(1).ask("ACL SETUSER app -select");
        Wire app = logIn(group.getFirst(), "app pw");
        app.askAll("SELECT 2", "SET app:1 old");
        TestNode successor = failOver(group);
        assertThat(app.ask("SET app:1 new")).isEqualTo(CLOSED);
        assertThat(successor.ask("DBSIZE")).isEqualTo("0");
    }

    @Test
    void aTunnelIsNotUsedByTheNextUserOfTheConnection() throws IOException {
        List<TestNode> group = startGroup(2, APP);
        Wire wire = group.getFirst().connect();
        wire.ask("SET app:1 old");
        failOver(group);
        assertThat(wire.askAll("SET app:1 new", "AUTH app pw", "GET app:1")).containsExactly(OK, OK, CLOSED);
    }

    @Test
    void aConnectionThatIsOlderThanRequirepassIsStillForwarded() throws IOException {
        List<TestNode> group = prepareGroup(2);
        group.forEach(node -> node.password("first"));
        Wire wire = found(group).getFirst().connect();
        wire.ask("SET k old");
        failOver(group);
        for (TestNode node : group) {
            node.set("requirepass second");
        }
        assertThat(wire.ask("SET k new GET")).isEqualTo("old");
    }

    @Test
    void aScriptIsCachedWhereItWillRun() throws IOException {
        List<TestNode> group = startGroup(2);
        failOver(group);
        Wire latecomer = group.getFirst().connect();
        assertThat(latecomer.ask("EVAL \"return redis.call('INCR', 'n')\" 0")).isEqualTo("1");
        String digest = latecomer.ask("SCRIPT LOAD \"return redis.call('INCRBY', 'n', 2)\"");
        assertThat(latecomer.ask("EVALSHA " + digest + " 0")).isEqualTo("3");
    }

    @Test
    void aCommandThatCouldBlockIsNotForwarded() throws IOException {
        List<TestNode> group = startGroup(2);
        Wire wire = group.getFirst().connect();
        wire.ask("RPUSH list x");
        TestNode successor = failOver(group);
        assertThat(wire.askAll("XREAD STREAMS s 0", "BLPOP list 0")).containsExactly("nil", CLOSED);
        assertThat(successor.ask("LLEN list")).isEqualTo("1");
    }
}
