package io.redisha.engine.server;

import static io.redisha.engine.server.Wire.CLOSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectionTest extends WithNodes {
    @Test
    void aProtocolErrorClosesItsOwnConnectionAlone() throws IOException {
        TestNode node = start();
        Wire bystander = node.connect().sendRaw("*2\r\n$4\r\nECHO\r\n$2\r\nh");
        Map<String, String> errors = Map.of(
                "*x\r\n", "invalid multibulk length",
                "*1\r\n+PING\r\n", "expected '$', got '+'",
                "*1\r\n$536870913\r\n", "invalid bulk length",
                "ECHO \"open\r\n", "unbalanced quotes in request");
        for (Map.Entry<String, String> error : errors.entrySet()) {
            assertThat(node.connect().sendRaw("PING\r\n" + error.getKey()).read(3))
                    .containsExactly("PONG", "-ERR Protocol error: " + error.getValue(), CLOSED);
        }
        assertThat(bystander.sendRaw("i\r\n").read()).isEqualTo("hi");
    }

    @Test
    void inlineCommandsTakeQuotesBareNewlinesAndBlankLines() throws IOException {
        assertThat(start().connect()
                        .sendRaw("sEt k \"a b\\x21\"\n\r\n\nget 'k'\r\n")
                        .read(2))
                .containsExactly(OK, "a b!");
    }

    @Test
    void aClientThatClosesItsSendingSideStillGetsItsReplies() throws IOException {
        TestNode node = start();
        for (int i = 1; i <= 50; i++) {
            Wire wire = node.connect().send("INCR n");
            wire.endOutput();
            assertThat(wire.read(2)).containsExactly("" + i, CLOSED);
        }
    }

    @Test
    void aBrowsersRequestRunsNoCommand() throws IOException {
        TestNode node = start();
        assertThat(node.connect().send("POST / HTTP/1.1", "", "SET k v").read()).isEqualTo(CLOSED);
        assertThat(node.ask("DBSIZE")).isEqualTo("0");
    }

    @Test
    void nothingRunsBeforeAuthOrAfterReset() throws IOException {
        Wire wire = prepare().password("secret").start().connectAnonymously();
        assertThat(wire.askAll(
                        "GET k",
                        "AUTH wrong",
                        "AUTH other secret",
                        "HELLO 3",
                        "AUTH secret",
                        "GET k",
                        "RESET",
                        "GET k"))
                .map(reply -> reply.split(" ", 2)[0])
                .containsExactly("-NOAUTH", "-WRONGPASS", "-WRONGPASS", "-NOAUTH", OK, "nil", "RESET", "-NOAUTH");
    }

    @Test
    void helloAuthenticatesNamesAndSwitchesProtocolTogether() throws IOException {
        Wire wire = prepare().password("secret").start().connectAnonymously();
        assertThat(wire.ask("HELLO 4")).startsWith("-NOPROTO");
        assertThat(wire.ask("HELLO 3 AUTH default secret SETNAME me"))
                .startsWith("%[server, redis")
                .contains("proto, 3", "role, master");
        assertThat(wire.askAll("CLIENT GETNAME", "HSET h a b", "HGETALL h")).containsExactly("me", "1", "%[a, b]");
    }

    @Test
    void strangersMaySendLittleForAsLongAsThereIsAPassword() throws IOException {
        TestNode node = prepare().password("secret").start();
        Wire patient = node.connectAnonymously();
        assertThat(patient.ask("PING")).startsWith("-NOAUTH");
        assertThat(node.connectAnonymously().sendRaw("*11\r\n").read()).endsWith("unauthenticated multibulk length");
        node.set("requirepass ''");
        assertThat(patient.sendWords("SET", "k", "x".repeat(20_000)).read()).isEqualTo(OK);
    }

    @Test
    void clientsCanBeListedAndKilled() throws IOException {
        TestNode node = start();
        Wire victim = node.connect();
        String id = victim.askAll("CLIENT ID", "CLIENT SETNAME me", "CLIENT SETINFO lib-name it", "SELECT 3")
                .getFirst();
        assertThat(victim.ask("CLIENT SETNAME 'a b'")).contains("cannot contain spaces");
        assertThat(node.ask("CLIENT LIST ID " + id)).hasLineCount(1).contains("name=me ", "db=3 ", "lib-name=it ");
        assertThat(node.ask("CLIENT KILL TYPE pubsub")).isEqualTo("0");
        assertThat(node.ask("CLIENT KILL ID " + id)).isEqualTo("1");
        assertThat(victim.read()).isEqualTo(CLOSED);
    }

    @Test
    void repliesCanBeSkippedAndTurnedOff() throws IOException {
        Wire wire = start().connect();
        wire.send("CLIENT REPLY SKIP", "INCR n", "INCR n", "CLIENT REPLY OFF", "INCR n", "CLIENT REPLY ON", "GET n");
        assertThat(wire.read(3)).containsExactly("2", OK, "3");
    }

    @Test
    void aWritePauseHoldsWritesAndLetsReadsThrough() throws IOException {
        TestNode node = start();
        node.ask("CLIENT PAUSE 600000 WRITE");
        Wire writer = node.connect().send("SET k v", "GET k");
        node.assertHeld(writer, "set");
        assertThat(node.ask("GET k")).isEqualTo("nil");
        node.ask("CLIENT UNPAUSE");
        assertThat(writer.read(2)).containsExactly(OK, "v");
    }

    @Test
    void configSetChangesAllOfItsSettingsOrNone() throws IOException {
        Wire wire = start().connect();
        assertThat(wire.ask("CONFIG SET maxmemory 1mb timeout soon")).contains("'timeout'", "integer");
        assertThat(wire.ask("CONFIG SET maxmemory 1mb databases 1")).contains("immutable");
        assertThat(wire.ask("CONFIG SET shutdown-on-sigint nosave")).contains("only 'default' is supported");
        assertThat(wire.ask("CONFIG GET maxmemory")).isEqualTo("[maxmemory, 0]");
        assertThat(wire.askAll("CONFIG SET MaxMemory 1mb slave-priority 7", "CONFIG GET maxmemory replica-prio*"))
                .containsExactly(OK, "[maxmemory, 1048576, replica-priority, 7]");
    }

    @Test
    void infoGivesTheSectionsAskedFor() throws IOException {
        Wire wire = start().connect();
        wire.askAll("SELECT 2", "SET a 1", "SET b 1 EX 1000");
        assertThat(wire.ask("INFO Keyspace")).matches("# Keyspace\r\ndb2:keys=2,expires=1,avg_ttl=\\d+\r\n");
        assertThat(wire.ask("INFO")).contains("redis_version:7.2", "role:master", "rdb_changes_since_last_save:2");
    }

    @Test
    void commandListsOnlyWhatClientsMayUse() throws IOException {
        TestNode node = start();
        assertThat(node.ask("COMMAND"))
                .contains("[get, 2, [readonly, fast], 1, 1, 1")
                .doesNotContain("msetex", "delex", "host:");
        assertThat(node.ask("COMMAND INFO delex")).isEqualTo("[nil]");
        assertThat(node.ask("DELEX k")).startsWith("-ERR unknown command");
    }

    @Test
    void messagesReachChannelsAndPatternsInEitherProtocol() throws IOException {
        TestNode node = start();
        Wire plain = node.connect();
        Wire newer = node.connect();
        assertThat(plain.ask("SUBSCRIBE news")).isEqualTo("[subscribe, news, 1]");
        assertThat(newer.askAll("HELLO 3", "PSUBSCRIBE n*", "GET k")).endsWith(">[psubscribe, n*, 1]", "nil");
        assertThat(node.ask("PUBLISH news hi")).isEqualTo("2");
        assertThat(plain.read()).isEqualTo("[message, news, hi]");
        assertThat(newer.read()).isEqualTo(">[pmessage, n*, news, hi]");
        assertThat(plain.ask("GET k")).startsWith("-ERR Can't execute 'get'");
        assertThat(plain.askAll("UNSUBSCRIBE", "PUBSUB NUMSUB news"))
                .containsExactly("[unsubscribe, news, 0]", "[news, 0]");
        newer.close();
        node.awaitInfo("pubsub_patterns", "0");
    }
}
