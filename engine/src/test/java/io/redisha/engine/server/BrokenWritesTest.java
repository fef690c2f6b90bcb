package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static io.redisha.engine.server.Wire.CLOSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.command.Flag;
import io.redisha.engine.store.Records;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokenWritesTest extends WithNodes {
    private static final String SCRIPT = "EVAL \"redis.call('set', 'first', 1) pcall(redis.call, 'halfdel', 'kept')"
            + " return redis.call('set', 'last', 1)\" 0";

    @ParameterizedTest
    @ValueSource(
            strings = {"HALFDEL kept", "HALFSET first", "MULTI;SET first 1;FAILSTORE kept;SET last 1;EXEC", SCRIPT})
    void theMasterOfAQuorumExitsAndTheGroupHasNoPartOfTheWrite(String commands) throws IOException {
        List<TestNode> group = startGroup(3);
        TestNode master = withFaultyCommands(group.getFirst());
        assertThat(master.ask("SET kept acknowledged")).isEqualTo(OK);

        master.connect().send(commands.split(";"));

        assertThat(master.awaitExit()).isEqualTo(BrokenWrites.EXIT_STATUS);
        elect(group.get(1));
        eventually(() -> assertThat(group.get(1).ask("MGET first kept last")).isEqualTo("[nil, acknowledged, nil]"));
    }

    @Test
    void aMasterThatWaitsForItsLogExitsAndStartsWithoutTheWrite() throws IOException {
        TestNode node = withFaultyCommands(start("appendonly yes", "appendfsync always"));
        assertThat(node.ask("SET kept acknowledged")).isEqualTo(OK);

        assertThat(node.ask("HALFDEL kept")).isEqualTo(CLOSED);

        assertThat(node.awaitExit()).isEqualTo(BrokenWrites.EXIT_STATUS);
        assertThat(node.start().ask("GET kept")).isEqualTo("acknowledged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"HALFDEL kept", SCRIPT})
    void anyOtherMasterKeepsItsDataAndItsReplicaAndLogComeToMatch(String command) throws IOException {
        TestNode master = withFaultyCommands(start("appendonly yes"));
        TestNode replica = start().follow(master);
        assertThat(master.ask("MSET kept 1 other 2")).isEqualTo(OK);

        assertThat(master.ask(command)).isEqualTo(CLOSED);

        assertThat(master.ask("SET later 3")).isEqualTo(OK);
        String read = "MGET kept other later first last";
        String data = master.ask(read);
        assertThat(data).startsWith("[nil, 2, 3,");
        assertThat(replica.awaitInStepWith(master).ask(read)).isEqualTo(data);
        master.stop();
        assertThat(master.start().ask(read)).isEqualTo(data);
    }

    @Test
    void aReadThatBreaksOffCostsOnlyItsConnection() throws IOException {
        TestNode master = withFaultyCommands(startGroup(2).getFirst());

        assertThat(master.ask("HALFREAD")).isEqualTo(CLOSED);

        assertThat(master.ask("SET k v")).isEqualTo(OK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"FAILSTORE kept", "MULTI;GET kept;FAILSTORE kept;SET last 1;EXEC"})
    void aWriteThatBreaksOffBeforeAnyChangeCostsOnlyItsConnection(String commands) throws IOException {
        TestNode master = withFaultyCommands(startGroup(2).getFirst());
        assertThat(master.ask("SET kept acknowledged")).isEqualTo(OK);

        assertThat(lastReply(master, commands)).isEqualTo(CLOSED);

        assertThat(master.ask("MGET kept last")).isEqualTo("[acknowledged, nil]");
        assertThat(master.ask("SET k v")).isEqualTo(OK);
    }

    @Test
    void aTransactionIsFinishedAfterAReadThatBreaksOff() throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode master = withFaultyCommands(group.getFirst());

        assertThat(lastReply(master, "MULTI;SET first 1;HALFREAD;SET last 1;EXEC"))
                .isEqualTo(CLOSED);

        assertThat(master.ask("MGET first last")).isEqualTo("[1, 1]");
        assertThat(group.get(1).awaitInStepWith(master).ask("MGET first last")).isEqualTo("[1, 1]");
    }

    @Test
    void aWriteThatBreaksOffAfterAPauseLeavesNobodyWaiting() throws IOException {
        TestNode node = withFaultyCommands(start());
        assertThat(node.ask("CLIENT PAUSE 600000 WRITE")).isEqualTo(OK);
        Wire failing = node.connect();
        failing.send("FAILSTORE k");
        eventually(() -> assertThat(node.ask("INFO clients")).contains("blocked_clients:1"));
        Wire behind = node.connect();
        behind.send("SET k v");
        eventually(() -> assertThat(node.ask("INFO clients")).contains("blocked_clients:2"));

        assertThat(node.ask("CLIENT UNPAUSE")).isEqualTo(OK);

        assertThat(failing.read()).isEqualTo(CLOSED);
        assertThat(behind.read()).isEqualTo(OK);
    }

    private static String lastReply(TestNode node, String commands) throws IOException {
        Wire wire = node.connect();
        String reply = "";
        for (String command : commands.split(";", -1)) {
            reply = wire.ask(command);
        }
        return reply;
    }

    /** The half writes leave a change that nobody is told of, and HALFDEL half a command in the stream too. */
    private static TestNode withFaultyCommands(TestNode node) throws IOException {
        node.inside(server -> server.commands
                .family("test")
                .add(
                        "halfdel",
                        2,
                        call -> {
                            call.db().delete(call.arg(1));
                            call.replicateAs("DEL", 1);
                            throw new OutOfMemoryError();
                        },
                        Flag.WRITE)
                .add(
                        "halfset",
                        2,
                        call -> {
                            call.db().putString(call.arg(1), call.arg(1), Records.NO_EXPIRY);
                            throw new OutOfMemoryError();
                        },
                        Flag.WRITE)
                .add(
                        "failstore",
                        2,
                        call -> {
                            call.db().find(call.arg(1));
                            throw new OutOfMemoryError();
                        },
                        Flag.WRITE)
                .add(
                        "halfread",
                        1,
                        _ -> {
                            throw new OutOfMemoryError();
                        },
                        Flag.READONLY));
        assertThat(node.ask("ACL SETUSER default +@all")).isEqualTo(OK);
        return node;
    }
}
