package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MigrationTest extends WithNodes {
    private static String migrate(int port, String rest) {
        return "MIGRATE " + TestNode.HOST + " " + port + " " + rest;
    }

    /** Starts a migration that stays in flight until the target's proxy is healed. */
    private static Wire stalled(TestNode source, TestNode target, String key) throws IOException {
        target.proxy.hold();
        Wire wire = source.connect().send(migrate(target.proxy.port(), key + " 0 60000"));
        source.assertHeld(wire, "migrate");
        return wire;
    }

    @Test
    void keysMoveWithTheirExpiryAndLeaveTheReplicasToo() throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode target = start();
        String large = "x".repeat(700_000);
        Wire wire = group.getFirst().connect();
        wire.sendWords("SET", "large", large).read();
        wire.askAll("RPUSH list a b", "EXPIRE list 1000", "SET busy here");
        Wire there = target.connect();
        there.askAll("SELECT 3", "SET busy there");

        assertThat(wire.ask(migrate(target.port, "\"\" 3 60000 KEYS large busy list list missing")))
                .startsWith("-ERR Target instance replied with error: BUSYKEY");

        assertThat(there.askAll("GET large", "LRANGE list 0 -1", "GET busy")).containsExactly(large, "[a, b]", "there");
        assertThat(Integer.parseInt(there.ask("TTL list"))).isBetween(900, 1000);
        assertThat(group.getLast().awaitInStepWith(group.getFirst()).ask("KEYS *"))
                .isEqualTo("[busy]");
        assertThat(wire.askAll(migrate(target.port, "busy 3 60000 COPY REPLACE"), "GET busy"))
                .containsExactly(OK, "here");
        assertThat(there.ask("GET busy")).isEqualTo("here");
    }

    @Test
    void writesToAKeyInFlightWaitForItToLeaveWhileAllElseGoesOn() throws IOException {
        TestNode source = start();
        TestNode target = start();
        source.ask("RPUSH k old");
        Wire migrating = stalled(source, target, "k");
        Wire writer = source.connect().send("RPUSH k new");
        source.assertHeld(writer, "rpush");
        Wire transaction = source.connect();
        transaction.askAll("MULTI", "LPUSHX other x", "RPUSH k newer");
        source.assertHeld(transaction.send("EXEC"), "exec");
        assertThat(source.connect().askAll("LRANGE k 0 -1", "SET free v")).containsExactly("[old]", OK);

        target.proxy.heal();

        assertThat(List.of(migrating.read(), writer.read(), transaction.read())).containsExactly(OK, "1", "[0, 2]");
        assertThat(source.ask("LRANGE k 0 -1")).isEqualTo("[new, newer]");
        assertThat(target.ask("LRANGE k 0 -1")).isEqualTo("[old]");
    }

    @Test
    void aWriteThatCouldNotBeHeldKeepsItsKey() throws IOException {
        TestNode source = start();
        TestNode target = start();
        Wire wire = source.connect();
        wire.askAll("RPUSH k old", migrate(target.proxy.port(), "k 0 60000 COPY"));
        target.ask("DEL k");
        Wire mover = source.connect().send("BLMOVE queue k LEFT RIGHT 0");
        source.assertHeld(mover, "blmove");
        // The connection is open and has its database, so the key is sent at once.
        Wire migrating = stalled(source, target, "k");
        wire.ask("RPUSH queue new");
        assertThat(mover.read()).isEqualTo("new");

        target.proxy.heal();

        assertThat(migrating.read()).startsWith("-ERR a key changed during MIGRATE");
        assertThat(source.ask("LRANGE k 0 -1")).isEqualTo("[old, new]");
    }

    @Test
    void theTargetIsNotShownAnUncommittedWrite() throws IOException {
        TestNode master = startGroup(2).getFirst();
        TestNode target = start();
        master.proxy.hold();
        master.assertHeld(master.connect().send("SET k v"), "set");
        Wire migrating = master.connect().send(migrate(target.port, "k 0 60000"));
        eventually(() -> assertThat(target.ask("CLIENT LIST")).contains("cmd=select"));
        master.assertHeld(migrating, "migrate");
        assertThat(target.ask("EXISTS k")).isEqualTo("0");

        master.proxy.heal();

        assertThat(migrating.read()).isEqualTo(OK);
        assertThat(target.ask("GET k")).isEqualTo("v");
    }

    @Test
    void aTargetThatFailsOrRefusesLeavesTheKeyHere() throws IOException {
        TestNode source = start();
        TestNode target = prepare().password("secret").start();
        Wire wire = source.connect();
        wire.ask("SET k v");
        target.proxy.hold();

        assertThat(wire.ask(migrate(target.proxy.port(), "k 0 20"))).startsWith("-IOERR error or timeout");
        assertThat(wire.ask(migrate(TestNode.freePort(), "k 0 60000"))).isEqualTo("-" + Migration.CANNOT_CONNECT);
        assertThat(wire.ask(migrate(target.port, "k 0 60000 AUTH wrong"))).contains("WRONGPASS");
        assertThat(wire.ask(migrate(target.port, "k 99 60000 AUTH secret"))).contains("DB index is out of range");
        // The connection that has just logged in is not lent to a caller without the password.
        assertThat(wire.ask(migrate(target.port, "k 0 60000"))).contains("NOAUTH");
        assertThat(wire.askAll("MULTI", migrate(target.port, "k 0 60000"), "EXEC")
                        .getLast())
                .contains("MIGRATE cannot wait for its target inside a transaction");

        assertThat(target.ask("DBSIZE")).isEqualTo("0");
        assertThat(wire.askAll(migrate(target.port, "k 0 60000 AUTH2 default secret"), "EXISTS k"))
                .containsExactly(OK, "0");
    }

    @Test
    void aNodeThatBecomesAReplicaMeanwhileDeletesNothing() throws IOException {
        TestNode source = start();
        TestNode target = start();
        source.ask("SET k v");
        Wire migrating = stalled(source, target, "k");
        source.ask("REPLICAOF " + TestNode.HOST + " " + TestNode.freePort());

        target.proxy.heal();

        assertThat(migrating.read()).isNotEqualTo(OK);
        source.ask("REPLICAOF NO ONE");
        assertThat(source.ask("GET k")).isEqualTo("v");
    }
}
